package remediator_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/wedge-k8s/wedge/internal/ports"
	"github.com/wedge-k8s/wedge/remediator/internal/rules/rulestest"
)

// replica is one `unwedge run`.
type replica struct {
	*child
	t               testing.TB
	metrics, probes string
}

func (w *world) run(args ...string) *replica {
	address := func() string {
		port, release, err := ports.Reserve()
		check(w.t, err)
		w.t.Cleanup(release)
		return fmt.Sprint("127.0.0.1:", port)
	}
	r := &replica{t: w.t, metrics: address(), probes: address()}
	r.child = w.start(append([]string{
		"run", "--interval", "50ms", "--leader-elect=false", "--metrics-bind-address", r.metrics, "--health-probe-bind-address", r.probes,
	}, args...)...)
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Log(r)
		}
	})
	for _, probe := range []string{"/healthz", "/readyz"} {
		eventually(w.t, probe+" is ok", func() bool { return fetch(r.probes+probe) == "ok" })
	}
	return r
}

func fetch(address string) string {
	response, err := http.Get("http://" + address)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func (r *replica) shows(metric string) {
	r.t.Helper()
	eventually(r.t, "the metrics show "+metric, func() bool { return strings.Contains(fetch(r.metrics+"/metrics"), "\n"+metric+"\n") })
}

func (r *replica) stop() {
	r.t.Helper()
	check(r.t, r.Process.Signal(syscall.SIGTERM))
	r.exits(r.t, 0)
}

func (w *world) plantNodeClaim(n int) {
	all, _ := rulestest.Named(w.t, "stuck-nodeclaim", "stuck").Objects(w.t, fmt.Sprint(w.id, "-", n))
	w.plant(w.t, all...)
}

func (b *bed) testLateCRDs(t *testing.T) {
	w := b.world(t, "stuck-nodeclaim", "stuck-nodeclaim")
	quiet := w.start("scan")
	if quiet.exits(t, 0); !strings.HasPrefix(quiet.String(), "Nothing is stuck in what was read.\n") || strings.Contains(quiet.String(), "Not read") {
		t.Errorf("an API that is not installed was not skipped quietly:\n%s", quiet)
	}
	r := w.run("--apply")
	r.shows(`unwedge_findings{confidence="confirmed",rule="stuck-nodeclaim"} 0`)
	b.installCRDs(t)
	// New objects that keep getting stuck are no reason to stop.
	for i := 1; i <= 5; i++ {
		w.plantNodeClaim(i)
		r.shows(fmt.Sprintf(`unwedge_repairs_total{outcome="repaired",rule="stuck-nodeclaim"} %d`, i))
	}
	r.shows(`unwedge_breaker_open{rule="stuck-nodeclaim"} 0`)
	r.stop()
}

func (b *bed) testController(t *testing.T) {
	t.Run("it reports until told to repair", func(t *testing.T) {
		w := b.stuck(t, "ghost-pod", "stuck")
		for _, args := range [][]string{{"--repair-rules", "ghost-pod"}, {"--apply", "--rules", "stale-retry", "--repair-rules", "stale-retry"}} {
			r := w.run(append(args, "-n", w.id)...)
			r.shows(`unwedge_findings{confidence="confirmed",rule="ghost-pod"} 1`)
			r.stop()
			if n := strings.Count(r.String(), "Pod/ghost"); n != 1 {
				t.Errorf("the finding was logged %d times, want once", n)
			}
		}
		w.expectNoWrite()
	})

	t.Run("rate", func(t *testing.T) {
		w := b.world(t, "stuck-nodeclaim", "stuck-nodeclaim")
		for i := range 5 {
			w.plantNodeClaim(i)
		}
		r := w.run("--apply", "--rate", "2", "--interval", "1h")
		r.shows(`unwedge_findings{confidence="confirmed",rule="stuck-nodeclaim"} 3`)
		r.shows(`unwedge_repairs_total{outcome="repaired",rule="stuck-nodeclaim"} 2`)
		r.stop()
	})

	t.Run("the breaker outlives the leader", func(t *testing.T) {
		b.grant(t, "stale-retry", []rbacv1.PolicyRule{{APIGroups: []string{"coordination.k8s.io"}, Resources: []string{"leases"}, Verbs: []string{"get", "create", "update"}}})
		w := b.stuck(t, "stale-retry", "stuck")
		// No Kueue runs here to answer a repair.
		const repaired = `unwedge_repairs_total{outcome="unverified",rule="stale-retry"} `
		args := []string{"--apply", "--leader-elect=true", "-n", w.id}
		leader := w.run(args...)
		leader.shows(repaired + "1")
		standby := w.run(args...)
		for i := 1; i <= 3; i++ {
			leader.shows(fmt.Sprint(repaired, i))
			w.patch("Workload/train", `{"status": {"admissionChecks": [{"name": "capacity", "state": "Retry"}]}}`)
		}
		leader.shows(`unwedge_breaker_open{rule="stale-retry"} 1`)
		if strings.Contains(standby.String(), "msg=leading") {
			t.Error("two replicas led at once")
		}
		leader.stop()
		standby.shows(`unwedge_breaker_open{rule="stale-retry"} 1`)
		standby.shows(repaired + "0")
		standby.stop()
		standby.exits(t, 0, "A person is needed")
	})
}
