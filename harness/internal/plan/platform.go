package plan

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/repair"
	"github.com/wedge-k8s/wedge/reports/record"
)

// DefaultPlatform is the name of the platform that runs unless --cluster names another.
const DefaultPlatform = "envtest"

// Platform is a kind of cluster.
type Platform interface {
	// Adapt returns the scenario as it runs on this platform, or why nothing can run on it.
	Adapt(ctx context.Context, s harness.Scenario) (harness.Scenario, error)
	// Kubernetes returns the version that the user has tied the platform to, or "".
	Kubernetes(ctx context.Context) (string, error)
	// Provides describes what the platform itself brings to a cluster of that version, or says why it cannot start one.
	Provides(ctx context.Context, kubernetes string) ([]record.Binary, error)
	// Needs lists the binaries of a cluster of that version.
	Needs(kubernetes string) []Need
	// Start starts a cluster for the scenario, given the binaries in the order of Needs.
	Start(ctx context.Context, s harness.Scenario, spec clusters.Spec, plane []clusters.Binary, dir string) (clusters.Cluster, error)
	// Repair is how the remediator runs on this platform.
	Repair() repair.Method
	Limits() Limits
}

// Need is a version of a program.
type Need struct {
	Program clusters.Program
	Version string
}

// Limits say how dear a platform's clusters are.
type Limits struct {
	// Lanes bounds the default of --parallel, and TrialsPerLane the trials that share a cluster.
	Lanes, TrialsPerLane int
	// Heavy says that no more clusters may stand than --parallel allows, even if the arms then cannot take turns.
	Heavy bool
	// Lifetime is how long a lane is used before it is replaced, unless it was slow to start.
	Lifetime time.Duration
	// Inotify is how many of the user's inotify instances a cluster takes.
	Inotify int
}

// Platforms returns every platform by its name in --cluster. nodeImage may be empty.
func Platforms(nodeImage string, note func(string)) map[string]Platform {
	return map[string]Platform{
		DefaultPlatform: envtestPlatform{},
		kindName:        &kindPlatform{image: cmp.Or(nodeImage, os.Getenv("KIND_NODE_IMAGE")), note: note, inspected: map[string]record.Binary{}},
	}
}

// PlatformNames lists the values of --cluster.
func PlatformNames() []string { return slices.Sorted(maps.Keys(Platforms("", nil))) }
