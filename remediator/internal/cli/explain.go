package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "explain [RULE]",
		Short:     "Describe a rule: the bug, the repair, and what it leaves alone",
		Example:   fmt.Sprintf("  %[1]s explain\n  %[1]s explain zombie-claim", a.program),
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: rules.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			t := a.text(time.Time{}, true)
			selected, err := rules.Select(args...)
			switch {
			case err != nil:
				return err
			case len(selected) == 1:
				t.explain(selected[0])
			default:
				for _, r := range rules.All() {
					t.line("%-16s %s", r.Name, r.Title)
				}
			}
			return t.flush()
		},
	}
}

func (t *text) explain(r rules.Rule) {
	t.line("%s: %s", r.Name, r.Title)
	t.line("")
	t.field("Cause", r.Cause)
	t.field("Repair", r.Repair)
	t.field("Undo", r.Undo)
	t.list("Left alone", r.LeftAlone)
	t.upstream(r.Upstream)
	var resources, rights []string
	for _, kind := range rules.Kinds(r) {
		resources = append(resources, kind.API().String())
	}
	for _, right := range r.Rights(true) {
		rights = append(rights, strings.Join(right.Verbs, ", ")+" "+right.Resources[0])
	}
	t.list("Rights", rights)
	t.line(label+"kubectl get %s -A -o yaml", "Dump", strings.Join(resources, ","))
}
