package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// chapter is one part of a qualification, in words that every format shares.
type chapter struct {
	Title   string
	Entries []entry
}

// entry is a line of a chapter, with any lines below it.
type entry struct {
	Text  string
	Below []string
}

// chapters gives the stack, the exposures, what was not covered, and any upgrade. It is empty for any run but a qualification.
func chapters(rep *verdict.Report) []chapter {
	q := rep.Qualification
	if q == nil {
		return nil
	}
	all := []chapter{stackChapter(rep), exposuresChapter(q), omissionsChapter(q)}
	if rep.Upgrade != nil {
		all = append(all, upgradeChapter(rep.Upgrade))
	}
	return all
}

func stackChapter(rep *verdict.Report) chapter {
	q := rep.Qualification
	c := chapter{Title: "The stack"}
	var planes []string
	for _, r := range rep.Results {
		if plane := r.Deciding().Kubernetes; plane != "" && !slices.Contains(planes, plane) {
			planes = append(planes, plane)
		}
	}
	if q.Stack.Kubernetes.Version == "" && planes != nil {
		c.Entries = append(c.Entries, entry{Text: "Kubernetes is not named, and the candidates ran on " + strings.Join(planes, ", ")})
	}
	for _, part := range q.Stack.Parts() {
		c.Entries = append(c.Entries, entry{Text: part})
	}
	if q.Stack.File != "" {
		c.Entries = append(c.Entries, entry{Text: fmt.Sprintf("From %s, SHA-256 %s", q.Stack.File, q.Stack.SHA256)})
	}
	if len(q.Differences) > 0 {
		c.Entries = append(c.Entries, entry{"What ran is not quite this stack:", q.Differences})
	}
	return c
}

func exposuresChapter(q *verdict.Qualification) chapter {
	c := chapter{Title: "Exposures"}
	for _, e := range q.Exposures {
		text := e.Case + ", in " + e.Runs
		if e.Accepted {
			text += ", accepted with --expect"
		}
		c.Entries = append(c.Entries, entry{text, slices.Concat([]string{harm(e)}, waysOut(e))})
	}
	switch {
	case len(q.Exposures) > 0:
	case len(q.NotExposed) > 0:
		c.Entries = append(c.Entries, entry{Text: "None in what was covered."})
	default:
		c.Entries = append(c.Entries, entry{Text: "Unknown, since nothing was covered."})
	}
	if len(q.NotExposed) > 0 {
		c.Entries = append(c.Entries, entry{Text: "Not exposed to " + strings.Join(q.NotExposed, ", ") + "."})
	}
	return c
}

func harm(e verdict.Exposure) string {
	text := "Harm: " + strings.TrimSuffix(cmp.Or(e.Harm, "the scenario does not say"), ".") + "."
	if e.Victim != "" {
		text += " Users wait for " + strings.TrimSuffix(e.Victim, ".") + "."
	}
	return text
}

func waysOut(e verdict.Exposure) []string {
	var versions []string
	first := true
	for _, fix := range e.Fixes {
		versions = append(versions, fix.Subject+" "+fix.Version)
		first = first && fix.First
	}
	fixed := strings.Join(versions, " with ")
	var all []string
	switch {
	case fixed == "":
		all = append(all, "Fix: no release is known to have one.")
	case e.FixIsNoNewer:
		all = append(all, "Fix: "+fixed+" has one, but this stack is no older and still got stuck. Look at its settings, its release branch, or for a regression.")
	case first:
		all = append(all, "Fix: first fixed in "+fixed+".")
	default:
		all = append(all, "Fix: "+fixed+" has it. An earlier release may too, which `wedge bisect` can tell.")
	}
	if e.Mitigation != "" {
		all = append(all, "Mitigation: "+strings.TrimSuffix(e.Mitigation, ".")+".")
	}
	if e.Rule == "" {
		return append(all, "Repair: unwedge has none.")
	}
	return append(all, "Repair: unwedge repairs it, with its rule "+e.Rule+".")
}

func omissionsChapter(q *verdict.Qualification) chapter {
	c := chapter{Title: "Not covered"}
	rest := slices.Clone(q.NotCovered)
	for len(rest) > 0 {
		why := rest[0].Why
		var names []string
		for _, o := range rest {
			if o.Why == why {
				names = append(names, cmp.Or(o.Scenario, o.Subject))
			}
		}
		rest = slices.DeleteFunc(rest, func(o record.Omission) bool { return o.Why == why })
		c.Entries = append(c.Entries, entry{Text: strings.Join(names, ", ") + ": " + strings.TrimSuffix(why, ".") + "."})
	}
	c.Entries = append(c.Entries, entry{Text: "Any bug for which wedge has no scenario."})
	return c
}

func upgradeChapter(u *verdict.Upgrade) chapter {
	c := chapter{Title: "The upgrade from the stack of " + u.From.UTC().Format("2006-01-02 15:04 MST")}
	if len(u.Changes) > 0 {
		c.Entries = append(c.Entries, entry{"It changes:", u.Changes})
	}
	for _, group := range []struct {
		effect        verdict.Effect
		heading, none string
	}{
		{verdict.Fixes, "It fixes:", "It fixes nothing that both runs judged."},
		{verdict.Brings, "It brings:", "It brings no exposure that both runs judged."},
		{verdict.Leaves, "It leaves as they are:", ""},
		{verdict.Unknown, "The runs cannot tell what it does about:", ""},
	} {
		var lines []string
		for _, t := range u.Cases {
			if t.Effect == group.effect {
				lines = append(lines, transition(t))
			}
		}
		if lines != nil {
			c.Entries = append(c.Entries, entry{group.heading, lines})
		} else if group.none != "" {
			c.Entries = append(c.Entries, entry{Text: group.none})
		}
	}
	return c
}

func transition(t verdict.Transition) string {
	if t.Effect != verdict.Unknown {
		return t.Case + ": " + t.Harm
	}
	text := fmt.Sprintf("%s: %s before, and %s after", t.Case, cmp.Or(t.Before, "not run"), cmp.Or(t.After, "not run"))
	if t.OtherFault {
		text += ", with another schedule, timing, cluster or parameters"
	}
	return text
}

func (t terminal) chapters(all []chapter) {
	for _, c := range all {
		t.say(0, bold, c.Title)
		for _, e := range c.Entries {
			t.say(2, plain, oneLine(e.Text))
			for _, line := range e.Below {
				t.say(4, plain, oneLine(line))
			}
		}
		fmt.Fprintln(t.w)
	}
}
