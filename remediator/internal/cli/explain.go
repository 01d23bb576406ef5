package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// topic is something that explain can describe.
type topic struct {
	// heading is the list that it is in. The rules come first, with none.
	heading     string
	name, title string
	describe    func(*text)
}

func topics() []topic {
	var all []topic
	for _, r := range rules.All() {
		all = append(all, topic{"", r.Name, r.Title, func(t *text) { t.explainRule(r) }})
	}
	for _, r := range rules.Optional() {
		all = append(all, topic{"Rules that run only when --rules names them:", r.Name, r.Title, func(t *text) { t.explainRule(r) }})
	}
	for _, d := range diagnosis.All() {
		all = append(all, topic{"Diagnoses, which only advise:", d.Name, d.Title, func(t *text) { t.explainDiagnosis(d) }})
	}
	for _, bug := range knownBugs() {
		all = append(all, topic{"Other scenarios of wedge:", bug.name, bug.title, func(t *text) { t.explainBug(bug) }})
	}
	return all
}

func (a *app) explainCommand() *cobra.Command {
	all := topics()
	var names []string
	for _, topic := range all {
		names = append(names, topic.name)
	}
	return &cobra.Command{
		Use:       "explain [RULE|DIAGNOSIS|SCENARIO]",
		Short:     "Describe a rule or a scenario: the bug, the repair, and what is left alone",
		Example:   fmt.Sprintf("  %[1]s explain\n  %[1]s explain zombie-claim", a.program),
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(_ *cobra.Command, args []string) error {
			t := a.text(time.Time{}, true)
			if len(args) == 0 {
				t.listTopics(all)
				return t.flush()
			}
			i := slices.Index(names, args[0])
			if i < 0 {
				return fmt.Errorf("unknown rule %q: the rules are %s, and `%s explain` lists the other names", args[0], strings.Join(rules.Names(), ", "), a.program)
			}
			t.line("%s: %s", all[i].name, all[i].title)
			t.line("")
			all[i].describe(t)
			return t.flush()
		},
	}
}

func (t *text) listTopics(all []topic) {
	for i, topic := range all {
		if topic.heading == "" {
			t.line("%-23s %s", topic.name, topic.title)
			continue
		}
		if topic.heading != all[i-1].heading {
			t.line("")
			t.line("%s", topic.heading)
		}
		t.line("  %-21s %s", topic.name, topic.title)
	}
}

func (t *text) explainRule(r rules.Rule) {
	t.field("Cause", r.Cause)
	t.field("Repair", r.Repair)
	t.field("Undo", undo(r.Irreversible, r.Undo))
	t.list("Left alone", r.LeftAlone)
	t.upstream(r.Upstream)
	var rights []string
	for _, right := range r.Rights(true) {
		rights = append(rights, strings.Join(right.Verbs, ", ")+" "+right.Resources[0])
	}
	t.list("Rights", rights)
	t.dumpCommand(rules.Kinds(r))
}

func (t *text) explainDiagnosis(d diagnosis.Diagnosis) {
	t.field("Finds", d.Finds)
	t.list("Left alone", d.LeftAlone)
	t.list("Dump", diagnosis.GetCommands(d.Kinds()))
}

func (t *text) dumpCommand(kinds []objects.Kind) {
	var resources []string
	for _, kind := range kinds {
		resources = append(resources, kind.Resource())
	}
	t.line(label+"kubectl get %s -A -o yaml", "Dump", strings.Join(resources, ","))
}

func (t *text) explainBug(bug knownBug) {
	for _, r := range rules.All() {
		if r.Name == bug.rule {
			t.field("Rule", r.Name+" finds and repairs it.")
			t.explainRule(r)
			return
		}
	}
	t.field("Cause", bug.cause)
	t.field("unwedge", bug.seen)
	t.field("Do", bug.advice)
	t.upstream(bug.upstream)
}
