package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/wedge-k8s/wedge/remediator/internal/repair"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// Alike findings are each shown in full up to inFull of them. Beyond that one is, and up to byName are named.
const (
	inFull = 3
	byName = 10
)

// alike groups results that call for the same thing, in order of first appearance.
func alike(results []repair.Result) [][]repair.Result {
	var groups [][]repair.Result
	index := map[[5]string]int{}
	for _, r := range results {
		key := [5]string{r.Rule, string(r.Confidence), r.Remedy, r.Advice, string(r.Outcome)}
		if r.Outcome == repair.Deferred || r.Outcome == repair.Tripped {
			key[3] = r.Detail
		}
		i, ok := index[key]
		if !ok {
			i, index[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}

func (t *text) scan(findings []rules.Finding, sawAll, isLive bool) {
	var results []repair.Result
	confirmed, repairable := 0, 0
	for _, f := range findings {
		results = append(results, repair.Result{Finding: f})
		if f.Confidence == rules.Confirmed {
			confirmed++
		}
		if f.Remedy != "" {
			repairable++
		}
	}
	for _, group := range alike(results) {
		t.group(group)
		t.upstream(group[0].Upstream)
		t.line("")
	}
	switch {
	case len(findings) > 0:
		t.line("%s: %d confirmed, %d suspected.", count(len(findings), "finding"), confirmed, len(findings)-confirmed)
	case sawAll:
		t.line("Nothing is stuck.")
	}
	if repairable > 0 && isLive {
		t.line("`%s fix` plans the repair of %d.", t.program, repairable)
	} else if repairable > 0 {
		t.line("`%s fix`, on the live cluster, plans the repair of %d.", t.program, repairable)
	}
	if !sawAll {
		t.line("Could not look everywhere, so anything else may be stuck too.")
	}
}

func (t *text) group(group []repair.Result) {
	first := group[0]
	t.line("%s: %s (%d %s)", first.Rule, first.Title(), len(group), first.Confidence)
	if t.all || len(group) <= inFull {
		for _, r := range group {
			t.finding(r.Finding)
		}
	} else {
		t.summary(group)
	}
	t.line("")
	t.field("Remedy", cmp.Or(first.Remedy, "None is safe."))
	t.field("Next", first.Advice)
}

func (t *text) finding(f rules.Finding) {
	t.line("")
	t.line("  %s", f.Object())
	if !f.Since.IsZero() {
		t.field("Since", fmt.Sprintf("%s (%s)", f.Since.Format(time.RFC3339), t.age(f.Since)))
	}
	t.list("Evidence", f.Evidence)
	if more := f.WaitingCount - len(f.Waiting); more > 0 {
		t.field("Waiting", fmt.Sprintf("%s and %d more", strings.Join(f.Waiting, ", "), more))
	} else {
		t.field("Waiting", strings.Join(f.Waiting, ", "))
	}
}

// summary shows the oldest finding in full, and names the next few.
func (t *text) summary(group []repair.Result) {
	group = slices.Clone(group)
	slices.SortStableFunc(group, func(a, b repair.Result) int { return a.Since.Compare(b.Since) })
	t.finding(group[0].Finding)
	t.line("")
	var others []string
	for _, r := range group[1:min(len(group), byName)] {
		others = append(others, fmt.Sprintf("%s (%s)", r.Object(), t.age(r.Since)))
	}
	if more := len(group) - byName; more > 0 {
		others = append(others, fmt.Sprintf("and %d more, the newest from %s; --all or -o json shows each", more, t.age(group[len(group)-1].Since)))
	}
	t.list("Likewise", others)
}

func (t *text) age(since time.Time) string {
	if since.IsZero() {
		return "an unknown time"
	}
	return duration.HumanDuration(max(t.now.Sub(since), 0)) + " ago"
}

func (t *text) upstream(u rules.Upstream) {
	t.field("Bug", u.URL)
	t.field("Fixed in", u.FixedIn)
	t.field("Reproduce", u.Reproduce)
}
