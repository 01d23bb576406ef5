package kind

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/internal/filelock"
)

func TestControllers(t *testing.T) {
	for without, want := range map[string]string{
		"kube-scheduler": "*,bootstrapsigner,tokencleaner",
		"resourceclaim-controller kube-scheduler": "*,bootstrapsigner,tokencleaner,-resourceclaim-controller",
		"* -job-controller":                       "bootstrapsigner,tokencleaner,job-controller",
	} {
		if got := controllers(strings.Fields(without)); got != want {
			t.Errorf("without %s the cluster runs %s, not %s", without, got, want)
		}
	}
}

func TestDRAFollowsTheVersion(t *testing.T) {
	for version, gate := range map[string]bool{"1.33.4": true, "1.34.3": false} {
		config, err := configure(Options{Spec: clusters.Spec{Kubernetes: version, DRA: true}}, "")
		if err != nil || config.FeatureGates["DynamicResourceAllocation"] != gate || config.RuntimeConfig["resource.k8s.io/v1beta1"] != "true" {
			t.Errorf("%s: %+v, %v", version, config, err)
		}
	}
	if _, err := configure(Options{Spec: clusters.Spec{Kubernetes: "1.31.4", DRA: true}}, ""); err == nil {
		t.Error("1.31 was taken to have DRA")
	}
}

func TestOnlyADeadRunsClusterIsAbandoned(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	if !abandoned(path) || abandoned("") {
		t.Error("a lock that is gone is abandoned, and a network that names none is not ours")
	}
	lock, err := filelock.Open(path, os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		t.Fatalf("locking %s: %v", path, err)
	}
	if abandoned(path) {
		t.Error("a lock that is held counts as abandoned")
	}
	_ = lock.Close()
	if !abandoned(path) {
		t.Error("a lock that was let go counts as held")
	}
}

func TestNoEngine(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := Check(t.Context()); err == nil || !strings.Contains(err.Error(), "need") {
		t.Errorf("with no docker, Check says %v", err)
	}
	if removed, err := Clean(t.Context()); removed != nil || err != nil {
		t.Errorf("with no docker, Clean says %q, %v", removed, err)
	}
}
