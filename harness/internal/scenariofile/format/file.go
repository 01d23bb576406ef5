// Package format declares the keys of a scenario file. The reference page and
// the JSON Schema are generated from these types and their comments.
package format

import (
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// Version is the newest version of the format.
const Version = 1

type (
	// Expression is CEL.
	Expression string
	// Template is text with expressions between {{ and }}.
	Template string
	// Duration is a duration, or a template that gives one.
	Duration string
	// Kind is a kind with or without its group, such as Pod or JobSet.jobset.x-k8s.io.
	Kind string
)

// File is one scenario.
type File struct {
	document.Place
	// Version is 1.
	Version int `yaml:"version" is:"required"`
	// Name is a DNS label, such as stale-retry.
	Name string `yaml:"name" is:"required"`
	// Summary says in one line what gets stuck.
	Summary string `yaml:"summary"`
	// Victim says what a user then waits for, such as "the Job to be unsuspended".
	Victim string `yaml:"victim"`
	// Links lead to upstream's report and fix.
	Links document.OneOrMany[string] `yaml:"links"`

	// Subjects are the real programs. The first is the one under test.
	Subjects []Subject `yaml:"subjects" is:"required"`
	// Cluster says what the cluster must offer. Of several entries, the later add to the earlier.
	Cluster document.OneOrMany[Cluster] `yaml:"cluster"`
	// Manifests are objects that each new cluster gets before any subject starts,
	// such as another project's CRDs. They are not templates.
	Manifests []*yaml.Node `yaml:"manifests"`
	// Requires lists what an arm needs. One that lacks any of it is not applicable.
	Requires document.OneOrMany[Requirement] `yaml:"requires"`
	// Parameters are what users can set and sweep, by name. Expressions know head-start as headStart.
	Parameters map[string]Parameter `yaml:"parameters"`
	// Fakes stand in for the world around the subjects.
	Fakes Fakes `yaml:"fakes"`
	// Observe names what expressions can read of the cluster. An entry can use those above it.
	Observe map[string]Observation `yaml:"observe"`
	// Workload is what users and the world do, step by step, until the victim waits.
	Workload []Step `yaml:"workload" is:"required"`
	// Oracle decides whether a trial is stuck.
	Oracle Oracle `yaml:"oracle" is:"required"`
	// Schedules force the race. The first is the default, and a file with none runs under natural timing.
	// Each needs a name and a witness, and no version.
	Schedules []schedule.Schedule `yaml:"schedules"`
	// Mitigation is what the fixed arm does where no release has a fix.
	Mitigation *Mitigation `yaml:"mitigation"`
	// Repair names the rule of unwedge that the remediated arm runs.
	Repair string `yaml:"repair"`
	// Objects holds, by name, an object or a list of them for the workload to create.
	Objects map[string]document.OneOrMany[*yaml.Node] `yaml:"objects"`
}

// Subject is a real program: one that wedge knows, named by use, or any controller, named by name.
type Subject struct {
	document.Place
	// Use is kueue, karpenter, kube-controller-manager or kube-scheduler.
	Use string `yaml:"use"`
	// Unfixed is the first subject's version in the control: a release, a commit,
	// a checkout or binary such as ./bin/manager, or image://REFERENCE. A path starts at the file's folder.
	Unfixed string `yaml:"unfixed"`
	// Version is any other subject's, in the same forms. A part of Kubernetes that has none runs at the control plane's.
	Version string `yaml:"version"`
	// Fixed is the version in the fixed arm.
	Fixed string `yaml:"fixed"`
	// Args go on the command line.
	Args []string `yaml:"args"`
	// Replicas is 1, the default, or 2 for a leader and a standby, which can fail over.
	Replicas int `yaml:"replicas"`

	subjects.Settings
	subjects.Description
}

// Cluster is what the control plane must offer.
type Cluster struct {
	document.Place
	// If is a condition on the parameters, under which the entry counts.
	If Expression `yaml:"if"`
	// Kubernetes is the control plane's version, for a scenario that cannot run on the default.
	Kubernetes string `yaml:"kubernetes"`
	// DRA turns on dynamic resource allocation.
	DRA bool `yaml:"dra"`
	// FeatureGates are set on the API server.
	FeatureGates map[string]bool `yaml:"featureGates"`
}

// Requirement is one thing without which the scenario cannot happen. Versions
// are checked before a cluster starts. A build of unknown version meets them.
type Requirement struct {
	document.Place
	// Kubernetes bounds the control plane's version, as in ">=1.32" or ">=1.30 <1.35".
	Kubernetes string `yaml:"kubernetes"`
	// Subject bounds the first subject's version in the same way.
	Subject string `yaml:"subject"`
	// API is an apiVersion and a kind that must be served once the subjects run, as in "karpenter.sh/v1beta1 NodeClaim".
	API string `yaml:"api"`
	// Otherwise is the reason that the report gives.
	Otherwise string `yaml:"otherwise" is:"required"`
}

// Parameter is something about the workload or the fakes that users can set and sweep.
type Parameter struct {
	document.Place
	// Doc says what it is, for `wedge list`.
	Doc string `yaml:"doc"`
	// Default is the value under forced timing. It also gives the type: a
	// duration, a whole number, true or false, or else text.
	Default *yaml.Node `yaml:"default" is:"required,short"`
	// Draw gives the value under natural and jitter timing: a range such as
	// 0ms..200ms or 1..8, a list to pick from, or a template, which can call
	// random.pick(list) and random.shuffle(list).
	Draw document.OneOrMany[Template] `yaml:"draw"`
	// Check is a condition on value, which refuses values that make no sense.
	Check Expression `yaml:"check"`
	// MustBe says what check wants, such as "nodeclaim or node".
	MustBe string `yaml:"mustBe"`
}

// Oracle decides whether a trial is stuck. Once the workload has ended it asks
// stuck, through and waiting, in that order, after every change. An expression
// that fails makes the trial an error.
type Oracle struct {
	document.Place
	// Never lists harms, which are checked on every event from the start of the
	// trial. One of them makes the trial stuck, however briefly it held. They
	// can read parameters and observed objects of the trial's namespace or of none.
	Never document.OneOrMany[Sight] `yaml:"never"`
	// Stuck lists the known stuck shapes. One of them must hold for the whole settling time.
	Stuck document.OneOrMany[Sight] `yaml:"stuck"`
	// Through is the victim getting what it waited for.
	Through Sight `yaml:"through" is:"required"`
	// Waiting only puts other states into words, for the timeline and for a trial that stalls.
	Waiting document.OneOrMany[Sight] `yaml:"waiting"`
	// Settle is how long a stuck shape must hold, with nothing held back. The default is 2s.
	Settle time.Duration `yaml:"settle"`
	// Probe gives the subject unrelated work after the settling time, and waits
	// for it, so that a slow subject is not called stuck. It may run more than
	// once, so it names its objects with {{probe}}.
	Probe []Step `yaml:"probe"`
	// Deadline bounds each wait, and the wait for the victim. The default is 30s.
	Deadline time.Duration `yaml:"deadline"`
	// Heal bounds the wait for the victim after a repair. The default is the deadline.
	Heal time.Duration `yaml:"heal"`
	// WhyFinal says why no retry could rescue the victim after the settling time.
	WhyFinal string `yaml:"whyFinal"`
}

// Sight is a state of the cluster.
type Sight struct {
	document.Place
	// Says is the state in plain words. The default is the condition itself.
	Says Template `yaml:"says"`
	// When is the condition.
	When Expression `yaml:"when" is:"required,short"`
}

// Mitigation is what an operator can do about the bug.
type Mitigation struct {
	document.Place
	// Description says it in a few words, such as "drain before the reboot".
	Description string `yaml:"description" is:"required"`
	// Args are added to the first subject's command line.
	Args []string `yaml:"args"`
	// Act names an act of the workload, around which the steps below are taken.
	Act string `yaml:"act"`
	// Before lists the steps to take before each such act.
	Before []Step `yaml:"before"`
	// After lists the steps to take after it.
	After []Step `yaml:"after"`
}
