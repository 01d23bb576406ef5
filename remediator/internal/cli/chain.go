package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
)

// diagnoses shows each finding's chain. Of many that are alike, it shows the oldest and names the next few.
func (t *text) diagnoses(findings []diagnosis.Finding) {
	var groups [][]diagnosis.Finding
	index := map[string]int{}
	for _, f := range findings {
		key := fmt.Sprint(f.Rule, f.Confidence, f.Kind, f.Cause)
		i, ok := index[key]
		if !ok {
			i = len(groups)
			index[key] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	for _, group := range groups {
		t.line("%s: %s (%d %s)", group[0].Rule, group[0].Title, len(group), group[0].Confidence)
		t.line("")
		slices.SortStableFunc(group, func(a, b diagnosis.Finding) int { return a.Since.Compare(b.Since) })
		shown := group
		if !t.all && len(group) > inFull {
			shown = group[:1]
		}
		for _, f := range shown {
			t.chain(*f.Chain, "  ", "  ")
			t.line("")
			t.field("Waiting", andMore(f.Waiting, f.WaitingCount))
			t.advice(f.Do, f.DoNot, f.Fetch)
			t.line("")
		}
		t.likewise(group[len(shown):])
	}
}

func (t *text) likewise(rest []diagnosis.Finding) {
	if len(rest) == 0 {
		return
	}
	var others []string
	for _, f := range rest[:min(len(rest), byName-1)] {
		others = append(others, fmt.Sprintf("%s (%s)", f.Object(), t.age(f.Since)))
	}
	if more := len(rest) - len(others); more > 0 {
		others = append(others, fmt.Sprintf("and %d more; --all or -o json shows each", more))
	}
	t.list("Likewise", others)
	t.line("")
}

// chain draws a link after one margin, and its further lines and its causes after another.
func (t *text) chain(link diagnosis.Link, first, margin string) {
	below := margin + "   "
	if len(link.BlockedBy) > 0 {
		below = margin + "│  "
	}
	for _, line := range wrap(link.Sentence(), max(lineWidth-utf8.RuneCountInString(below), lineWidth/2)) {
		t.line("%s%s", first, line)
		first = below
	}
	for i, cause := range link.BlockedBy {
		if i == len(link.BlockedBy)-1 && link.More == 0 {
			t.chain(cause, margin+"└─ ", margin+"   ")
		} else {
			t.chain(cause, margin+"├─ ", margin+"│  ")
		}
	}
	if link.More > 0 {
		t.line("%s└─ and %d more", margin, link.More)
	}
}

func (t *text) advice(do, dont, fetch []string) {
	for _, advice := range do {
		// A command that ends the advice gets a line of its own, to be copied whole.
		words, command, found := strings.Cut(advice, ": kubectl ")
		if !found {
			t.field("Do", advice)
			continue
		}
		t.field("Do", words+":")
		t.list("", []string{"kubectl " + command})
	}
	for _, warning := range dont {
		t.field("Don't", warning)
	}
	t.list("Fetch", fetch)
}
