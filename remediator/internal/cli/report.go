package cli

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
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
			i = len(groups)
			index[key] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}

func (t *text) scan(findings []diagnosis.Finding, e *examined, sawAll bool) {
	var ofRules []repair.Result
	var diagnosed []diagnosis.Finding
	confirmed, repairable := 0, 0
	for _, f := range findings {
		if f.Chain == nil {
			ofRules = append(ofRules, repair.Result{Finding: f.Finding})
		} else {
			diagnosed = append(diagnosed, f)
		}
		if f.Confidence == rules.Confirmed {
			confirmed++
		}
		if f.Remedy != "" {
			repairable++
		}
	}
	for _, group := range alike(ofRules) {
		t.group(group)
		t.upstream(group[0].Upstream)
		t.line("")
	}
	t.diagnoses(diagnosed)

	switch {
	case len(findings) > 0:
		t.line("%s: %d confirmed, %d suspected.", count(len(findings), "finding"), confirmed, len(findings)-confirmed)
	case !sawAll:
	case e.TooYoung.Count > 0:
		t.line("No finding yet: %s too young to judge.", count(e.TooYoung.Count, "state"))
	case e.NoStatus.Count > 0:
		t.line("No finding, but %s could not be judged.", count(e.NoStatus.Count, "object"))
	default:
		t.line("Nothing is stuck in what was read.")
	}
	if repairable > 0 && e.Cluster != "" {
		t.line("`%s fix` plans the repair of %d.", t.program, repairable)
	} else if repairable > 0 {
		t.line("`%s fix`, on the live cluster, plans the repair of %d.", t.program, repairable)
	}
	if !sawAll {
		t.line("Could not look everywhere, so anything else may be stuck too.")
	}
	t.examined(e)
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
	t.field("Waiting", andMore(f.Waiting, f.WaitingCount))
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
