//go:build kind

package incluster

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"
	"sigs.k8s.io/e2e-framework/pkg/envfuncs"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/e2eprovider"
	"github.com/wedge-k8s/wedge/clusters/internal/kind"
	"github.com/wedge-k8s/wedge/clusters/internal/unwedgechart"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/remediator"
)

const patience = 5 * time.Minute

var (
	environment = env.New()
	// The controller for claims is off, or it would make the repair that is under test.
	provider = &e2eprovider.Provider{Options: kind.Options{Spec: clusters.Spec{DRA: true}, Without: []string{"resourceclaim-controller"}}}
)

func TestMain(m *testing.M) {
	environment.Setup(envfuncs.CreateCluster(provider, "incluster"))
	environment.Finish(func(ctx context.Context, _ *envconf.Config) (context.Context, error) {
		return ctx, provider.Destroy(ctx)
	})
	os.Exit(environment.Run(m))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, what string, done func(context.Context) (bool, error)) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	must(t, kind.Await(ctx, what, done))
}

// apply applies a manifest, after replacing each old text with its new one.
func apply(t *testing.T, manifest string, oldnew ...string) {
	t.Helper()
	objects, err := manifests.Decode([]byte(strings.NewReplacer(oldnew...).Replace(manifest)))
	must(t, err)
	must(t, manifests.Apply(t.Context(), provider.Cluster.Config(), objects...))
}

// install installs the chart until the test ends, and returns its leader.
func install(t *testing.T, settings ...string) (release *unwedgechart.Release, leader string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	release, err := unwedgechart.Install(ctx, provider.Cluster, remediator.Repairer{}.Chart(), settings...)
	must(t, err)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		must(t, release.Close(ctx))
	})
	leader, err = release.AwaitLeader(ctx)
	must(t, err)
	return release, leader
}
