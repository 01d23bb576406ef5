package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/record"
)

// options are the flags of the commands that run trials.
type options struct {
	plan.Flags
	trials   int
	seed     int64
	out      string
	parallel int
	keep     bool
	duration time.Duration
	resume   bool
	shard    string
	expect   []string
	trust    bool

	flags *pflag.FlagSet
}

// addOptions gives a command the flags of run, but for those that make no sense for it.
func addOptions(cmd *cobra.Command, timing record.Timing, without ...string) *options {
	o := &options{flags: pflag.NewFlagSet("", pflag.ContinueOnError)}
	f := o.flags
	f.IntVarP(&o.trials, "trials", "n", 10, "trials for each arm")
	f.BoolVar(&o.All, "all", false, "with no scenario named, take every one and not only the core")
	f.StringSliceVar(&o.Arms, "arms", nil, "`arms` to run: unfixed, fixed, candidate, remediated, upgraded")
	f.StringVar(&o.Timing, "timing", string(timing), "forced, natural or jitter")
	f.StringVar(&o.Cluster, "cluster", plan.DefaultPlatform, "envtest, or kind for a full cluster in Docker")
	f.StringVar(&o.NodeImage, "node-image", "", "kind's node `image` (default KIND_NODE_IMAGE, or else that of the Kubernetes version)")
	f.StringArrayVar(&o.Use, "use", nil, "pick a subject as `[ARM:]SUBJECT=REF`; REF is a version, latest, a commit, a binary, a checkout or image://…")
	f.StringVar(&o.Kubernetes, "kubernetes", "", "the control plane's `version`")
	f.StringArrayVar(&o.Set, "set", nil, "fix a `PARAMETER=VALUE` (see wedge list SCENARIO)")
	f.StringArrayVar(&o.SubjectArgs, "subject-arg", nil, "add an `argument` to the subject's command line, in every arm")
	f.StringVar(&o.Schedule, "schedule", "", "a schedule of the scenario, or a file, by `name`")
	f.Int64Var(&o.seed, "seed", 0, "the seed of every draw (default random)")
	f.StringVar(&o.out, "out", "", "the `folder` for records and reports (default a new one in the cache)")
	f.IntVar(&o.parallel, "parallel", 0, "lanes side by side (default by cores and memory)")
	f.DurationVar(&o.Settle, "settle", 0, "how long the stuck shape must hold (default the scenario's)")
	f.BoolVar(&o.keep, "keep", false, "leave the first stuck cluster up until Ctrl-C, and print its kubeconfig")
	f.DurationVar(&o.duration, "for", 0, "run until this time is up")
	f.BoolVar(&o.resume, "resume", false, "go on with the run in --out")
	f.StringVar(&o.shard, "shard", "0/1", "run share `I/N` of the trials, counting from 0; needs --seed")
	f.StringArrayVar(&o.expect, "expect", nil, "accept a verdict, as `SCENARIO=VERDICT`")
	f.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(without, flag.Name) {
			cmd.Flags().AddFlag(flag)
		}
	})
	for name, words := range map[string][]string{
		"timing": {"forced", "natural", "jitter"}, "cluster": plan.PlatformNames(),
		"arms": {"unfixed", "fixed", "candidate", "remediated", "upgraded"},
	} {
		// It fails only for a flag that this command lacks.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	}
	return o
}

// addTrust is for the commands that take a scenario file out of a record.
func (o *options) addTrust(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.trust, "trust", false, "run the scenario file that the bundle or journal carries, with whatever programs it names")
}

func (o *options) given(name string) bool { return o.flags.Lookup(name).Changed }

// check checks the flags that concern no scenario, and fills in their defaults.
func (o *options) check() error {
	switch {
	case o.trials < 1:
		return fmt.Errorf("-n %d: an arm needs at least one trial", o.trials)
	case o.given("parallel") && o.parallel < 1:
		return fmt.Errorf("--parallel %d: at least one lane must run", o.parallel)
	case o.given("for") && o.duration <= 0:
		return fmt.Errorf("--for %s: give a time such as 30m", o.duration)
	case o.given("settle") && o.Settle <= 0:
		return fmt.Errorf("--settle %s: give a time such as 10s", o.Settle)
	case o.resume && o.out == "":
		return errors.New("--resume needs --out, the folder of the run")
	}
	if !o.given("seed") {
		o.seed = rand.Int64N(1_000_000_000)
	}
	o.TimingGiven = o.given("timing")
	return o.Check()
}

func parseShard(flag string) (shard, shards int, err error) {
	index, count, _ := strings.Cut(flag, "/")
	shard, indexErr := strconv.Atoi(index)
	shards, countErr := strconv.Atoi(count)
	if indexErr != nil || countErr != nil || shard < 0 || shard >= shards {
		return 0, 0, fmt.Errorf("--shard %s: the form is I/N, with I from 0 to N-1", flag)
	}
	return shard, shards, nil
}

func parseExpect(flags []string, cases []record.Case) (map[string]string, error) {
	if len(flags) == 0 {
		return nil, nil
	}
	expect := map[string]string{}
	for _, flag := range flags {
		scenario, word, ok := strings.Cut(flag, "=")
		if !ok {
			return nil, fmt.Errorf("--expect %s: the form is SCENARIO=VERDICT", flag)
		}
		if !slices.ContainsFunc(cases, func(c record.Case) bool { return c.Scenario == scenario }) {
			return nil, fmt.Errorf("--expect %s: this run has no scenario %q", flag, scenario)
		}
		if _, err := reports.ParseVerdict(word); err != nil {
			return nil, fmt.Errorf("--expect %s: %w", flag, err)
		}
		expect[scenario] = word
	}
	return expect, nil
}
