package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/bundle"
	"github.com/wedge-k8s/wedge/reports/record"
)

func (a App) replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay BUNDLE",
		Short: "Run a bundle's trial again, here or on another version",
		Long: `Run the bundle's own arm with its schedule and parameters. With --use SUBJECT=REF, the
bundle's version is the control and REF the candidate.

A bundle can name only released versions of the scenario's own subject. Anything else
must be given with --use.`,
		Example: `  wedge replay kueue-5129.tar.gz --keep
  wedge replay kueue-5129.tar.gz --use kueue=./my-fix`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("replay takes one bundle")
			}
			return nil
		},
	}
	o := addOptions(cmd, record.Forced, "arms", "timing", "schedule", "set", "for", "resume", "shard")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		j, err := a.newJob(cmd, o)
		if err != nil {
			return err
		}
		packed, err := bundle.Read(args[0])
		if err != nil {
			return err
		}
		for _, warning := range packed.Warnings {
			j.progress.Say("warning: " + warning)
		}
		request, err := j.replayRequest(packed)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		run, err := o.header("replay", []plan.Request{request})
		if err != nil {
			return err
		}
		return j.runAll(cmd.Context(), run, []plan.Request{request})
	}
	return cmd
}

const maxBundleSettle = 5 * time.Minute

func (j *job) replayRequest(packed *bundle.Bundle) (plan.Request, error) {
	// The trial's own draws are what made it go as it did.
	packed.Case.Set, packed.Case.Varied = packed.Trial.Parameters, ""
	r, err := plan.Recorded(j.app.Scenarios, packed.Case, []record.Setup{packed.Setup})
	if err != nil {
		return r, err
	}
	uses, err := plan.ParseUses(j.Use, []harness.Scenario{r.Scenario})
	if err != nil {
		return r, err
	}
	own, picked := packed.Trial.Arm, uses.For(r.Scenario)
	if _, ok := picked[record.Candidate]; ok && own != record.Upgraded {
		if ref, known := r.Refs[own]; known && own != record.Fixed && packed.Trial.Outcome != record.Clean {
			r.Refs[record.Unfixed] = ref
		}
		r.Arms, r.Kubernetes = []record.Arm{record.Unfixed, record.Candidate}, ""
	}
	for _, need := range packed.Needs {
		if need.Of == "kubernetes" && j.Kubernetes == "" || need.Of != "kubernetes" && len(picked) == 0 {
			return r, errors.New(need.String())
		}
	}
	maps.Copy(r.Refs, picked)
	if _, known := r.Refs[record.Candidate]; !known && slices.Contains(r.Arms, record.Candidate) {
		return r, fmt.Errorf("name the candidate with --use %s=REF", r.Scenario.Subject.Program.Name)
	}
	// A stranger may ask for more patience than the scenario's, but not for less, nor for hours.
	r.Settle = min(max(r.Settle, r.Scenario.Oracle.Settle), maxBundleSettle)
	r.Cluster, r.SubjectArgs = j.Cluster, j.SubjectArgs
	if j.given("settle") {
		r.Settle = j.Settle
	}
	if j.given("kubernetes") {
		r.Kubernetes = j.Kubernetes
	}
	return r, nil
}
