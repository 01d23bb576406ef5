package harness

import (
	"context"
	"fmt"
	"io/fs"

	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
)

// Scenario is one stuck state: a subject, a workload, a schedule and an oracle.
type Scenario struct {
	// Name is a DNS label, such as "stale-retry".
	Name string
	// Summary says in one line what gets stuck, and Victim what a user then waits for.
	Summary, Victim string
	// Links lead to upstream's report and fix.
	Links []string

	Subject clusters.Subject
	// Unfixed is the version of the control, and Fixed one that has the fix.
	// Where no release has one, Fixed is empty or a stand-in, and Mitigation is set.
	Unfixed, Fixed string
	Mitigation     *Mitigation
	// Companions are further subjects, each with versions of its own. A schedule can
	// hold or restart each by its program's name. They start before Subject, but for parts of Kubernetes.
	Companions []Companion
	// Support are parts of Kubernetes that run beside the subject, through the
	// proxy and at the control plane's version.
	Support []clusters.Subject
	// Cluster, if set, says what the cluster must offer. It sees the parameters
	// that the user set, and the defaults of the others.
	Cluster func(Values) clusters.Spec
	// Applies, if set, is asked about each arm before anything starts. An error
	// makes the arm not applicable, and says why.
	Applies func(Situation) error
	// Manifests is YAML that is applied to each new cluster before the subject starts, such as other projects' CRDs.
	Manifests string
	// Setup, if set, runs once in each new cluster, after a subject that is not
	// per-node has started. It may return an error made by [NotApplicable].
	Setup func(ctx context.Context, admin *rest.Config) error

	Parameters []Parameter
	// Workload does what ordinary users and the world do, and returns once the
	// victim is waiting. It cannot tell which arm or timing it is in.
	Workload func(ctx context.Context, t *Trial) error
	// Schedules holds the file NAME.yaml for each schedule, and Schedule names the default one.
	Schedules fs.FS
	Schedule  string
	Oracle    Oracle
	// Rule names the remediator's rule that repairs this state. Without one
	// there is no remediated arm.
	Rule string

	// Extra leaves the scenario out unless it is named, or --all is given.
	Extra bool
	// File is the scenario file that this was read from, if any.
	File *File
}

// Companion is a subject that runs beside the scenario's main one.
type Companion struct {
	Subject clusters.Subject
	// Version runs in every arm, but for the fixed arm if Fixed is set.
	Version, Fixed string
}

// Situation is what an arm is about to run.
type Situation struct {
	// Version is the subject's, and Kubernetes the control plane's, such as "1.34.3".
	// A local build's version may be empty.
	Version, Kubernetes string
	// Values are the parameters that the user set.
	Values Values
}

// File is the source of a scenario. A run's journal and its bundles keep it.
type File struct {
	// Name is the file's name without its folder.
	Name string
	Text string
}

// Mitigation is what an operator can do where no release has a fix.
type Mitigation struct {
	// Description says it in a few words, such as "drain before the reboot".
	Description string
	// SubjectArgs are added to the subject's command line.
	SubjectArgs []string
	// Around, if set, runs in place of each act named Act, and calls do to let it happen.
	Act    string
	Around func(ctx context.Context, t *Trial, do func() error) error
}

// NotApplicable is the error for a subject that cannot be in the scenario's
// situation at all, as when it no longer serves an old API.
func NotApplicable(format string, args ...any) error {
	return stage.NotApplicable(fmt.Sprintf(format, args...))
}
