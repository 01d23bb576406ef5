package remediator_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/testbed"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/remediator/internal/cli"
	"github.com/wedge-k8s/wedge/remediator/internal/rules/rulestest"
)

func (b *bed) testFix(t *testing.T) {
	for _, s := range stories() {
		t.Run(s.rule, func(t *testing.T) {
			t.Parallel()
			w := b.stuck(t, s.rule, "stuck")
			subject, target := w.get(s.subject), w.get(s.target)
			plan := w.fix("--apply=false")
			plan.exits(t, 1, "Plan       Repair 1.", "nothing was changed")
			if warns := strings.Contains(plan.String(), "cannot be undone"); warns == (s.rule == "stale-retry" || s.rule == "stuck-clusterqueue") {
				t.Errorf("the plan is wrong about undoing:\n%s", plan)
			}
			w.expectNoWrite()
			if exists(w.dir) {
				t.Error("a dry run made the folder for backups")
			}

			written := w.tap.Await(proxy.Match{Resource: "events"})
			unwedge := w.fix("--wait", patience.String())
			await(t, written)
			switch s.rule {
			case "empty-slice":
				w.publish()
			case "stale-retry":
				w.admit()
			case "stuck-clusterqueue":
				w.patch(s.target, `{"metadata": {"finalizers": null}}`)
			}
			recovered := "recovered? " + s.rule + ": "
			if s.rule != "empty-slice" { // any other test's pod may be waiting for a GPU
				recovered += "yes"
			}
			unwedge.exits(t, 0, "1 repaired, 0 left stuck", recovered)
			if requested, _ := w.writes(); !slices.Equal(requested, append(s.writes, "create events")) || !w.repaired() {
				t.Errorf("sent %q, want %q and an Event, and left %v", requested, s.writes, w.get(s.target))
			}
			w.expectBackup(target)
			w.expectEvent(subject, "Unwedged", s.rule+": ")
			w.fix().exits(t, 0, "Nothing to repair")
		})
	}

	t.Run("an optional rule is off unless named", func(t *testing.T) {
		w := b.stuck(t, "stuck-clusterqueue", "stuck")
		var out bytes.Buffer
		args := []string{"unwedge", "fix", "--kubeconfig", testbed.Kubeconfig(t, b.admin), "--min-age", "0", "--backup", w.dir, "--all"}
		if cli.Run(t.Context(), args, nil, &out, &out) > 1 || strings.Contains(out.String(), "ClusterQueue/") {
			t.Errorf("the default plan is:\n%s", &out)
		}
	})

	t.Run("it says what it read", func(t *testing.T) {
		w := b.stuck(t, "ghost-pod", "stuck")
		w.start("fix", "-n", w.id, "--min-age", "1h").exits(t, 0, "Nothing to repair", "2 objects of 2 kinds from the cluster at", "Too young  1 state")
		w.start("fix", "-n", "typo").exits(t, 2, `the namespace "typo" does not exist`)
	})

	t.Run("the failed attempt is counted", func(t *testing.T) {
		w := b.stuck(t, "stale-retry", "stuck at the second failure")
		// No Kueue runs here, and unwedge's own patch is no proof.
		w.fix().exits(t, 1, "unverified", "nothing shows that Kueue has tried")
		if status := fmt.Sprint(w.get("Workload/train").Object["status"]); !strings.Contains(status, "count:2") {
			t.Errorf("requeueState.count is not 2: %s", status)
		}
	})

	t.Run("--max", func(t *testing.T) {
		w := b.stuck(t, "ghost-pod", "stuck")
		w.copyGhost(104) // enough for the second run to check its work by listing
		w.start("fix", "--apply", "-n", w.id, "--max", "2").exits(t, 1, "Leave 103. Over the limit of 2", "2 repaired, 103 left stuck")
		unwedge := w.start("fix", "--apply", "-n", w.id, "--max", "200", "-o", "json")
		unwedge.exits(t, 0)
		var document struct {
			Schema   string
			Findings []struct{ Outcome, Backup string }
		}
		check(t, json.Unmarshal([]byte(unwedge.String()), &document))
		if f := document.Findings; document.Schema != "unwedge.repairs/v1" || len(f) != 103 || f[0].Outcome != "repaired" || !exists(f[0].Backup) {
			t.Errorf("the second run printed %s", unwedge)
		}
	})

	t.Run("failed repairs do not use up --max", func(t *testing.T) {
		w := b.stuck(t, "ghost-pod", "stuck")
		w.copyGhost(4)
		w.tap.Fail(proxy.Match{Verb: "delete", Name: "ghost"}, 403)
		w.tap.Fail(proxy.Match{Verb: "delete", Name: "ghost-0"}, 500)
		w.start("fix", "--apply", "-n", w.id, "--max", "2").exits(t, 2, "2 repairs failed", "2 repaired, 3 left stuck")
		// The one that has not been tried goes before those that failed.
		w.start("fix", "--apply", "-n", w.id, "--max", "1").exits(t, 1, "repaired   Pod/ghost-3 ")
	})

	t.Run("two at once keep every backup", func(t *testing.T) {
		w := b.stuck(t, "ghost-pod", "stuck")
		w.copyGhost(3)
		// The first has saved its backup when the second overtakes it.
		held := w.tap.Hold(proxy.Match{Verb: "delete", Name: "ghost"})
		ghost := w.get("Pod/ghost")
		first := w.start("fix", "--apply", "-n", w.id)
		await(t, held)
		_ = w.start("fix", "--apply", "-n", w.id).Wait() // either may win the other pods
		held.Release()
		first.exits(t, 0, "resolved   Pod/ghost ")
		w.expectBackup(ghost)
		if names, _ := filepath.Glob(filepath.Join(w.dir, "*")); len(names) != 4 {
			t.Errorf("the backups are %q, want one for each of 4 pods", names)
		}
	})

	t.Run("the breaker counts what another run did meanwhile", func(t *testing.T) {
		w := b.stuck(t, "stale-retry", "stuck")
		held := w.tap.Hold(proxy.Match{Verb: "get", Resource: "workloads"})
		slow := w.fix()
		await(t, held)
		for range 3 {
			w.fix().exits(t, 1, "unverified")
			w.patch("Workload/train", `{"status": {"admissionChecks": [{"name": "capacity", "state": "Retry"}]}}`)
		}
		held.Release()
		slow.exits(t, 1, "A person is needed")
	})

	t.Run("half a repair leaves an Event", func(t *testing.T) {
		w := b.stuck(t, "zombie-claim", "stuck")
		w.tap.Fail(proxy.Match{Verb: "write", Skip: 1}, 403)
		w.fix().exits(t, 2, "write 2 of 2", "the device is free")
		w.expectEvent(w.get("ResourceClaim/gpu"), "UnwedgeIncomplete", "zombie-claim: The reservation and the allocation were cleared")
	})

	t.Run("a namespace that is being deleted", func(t *testing.T) {
		w := b.stuck(t, "ghost-pod", "stuck")
		ghost := w.get("Pod/ghost")
		check(t, b.client.Delete(t.Context(), w.object("Namespace/$ID")))
		eventually(t, "the namespace refuses new objects", func() bool {
			probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: w.id, Name: "probe"}}
			return b.client.Create(t.Context(), probe, client.DryRunAll) != nil
		})
		w.fix().exits(t, 0, "1 repaired")
		w.expectEvent(ghost, "Unwedged", "ghost-pod: ")
	})

	t.Run("a pod that still waits has not recovered", func(t *testing.T) {
		for _, scheduled := range []bool{false, true} {
			w := b.stuck(t, "zombie-claim", "another pod waits")
			held := w.tap.Hold(proxy.Match{Resource: "events"})
			unwedge := w.fix()
			await(t, held)
			if scheduled {
				binding := &corev1.Binding{Target: corev1.ObjectReference{Name: w.id}}
				pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: w.id, Name: "next"}}
				check(t, b.client.SubResource("binding").Create(t.Context(), pod, binding))
			}
			held.Release()
			unwedge.exits(t, 0, map[bool]string{false: "zombie-claim: not yet", true: "zombie-claim: yes. A pod that was waiting"}[scheduled])
		}
	})

	t.Run("Karpenter's version counts where it may be read", func(t *testing.T) {
		b.grant(t, "reads-pods", slices.Concat([]rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}}}, shipped(t, "stuck-nodeclaim")))
		w := b.world(t, "stuck-nodeclaim", "reads-pods")
		all, _ := rulestest.Named(t, w.rule, "stuck").Objects(t, w.id)
		b.plant(t, all...)
		karpenter := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: w.id, Labels: map[string]string{"app.kubernetes.io/name": "karpenter"}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "controller", Image: "example.com/karpenter/controller:1.0.8"}}},
		}
		check(t, b.client.Create(t.Context(), karpenter))
		w.fix().exits(t, 0, "Nothing to repair")
		check(t, b.client.Delete(t.Context(), karpenter))
		w.fix().exits(t, 0, "1 repaired")
	})

	t.Run("a name in two namespaces", func(t *testing.T) {
		w, _ := b.stuck(t, "ghost-pod", "stuck"), b.stuck(t, "ghost-pod", "stuck")
		w.start("fix", "--apply", "po/ghost").exits(t, 2, "choose one with -n")
		w.expectNoWrite()
	})

	t.Run("restarts of a node's plugin are spaced and capped", func(t *testing.T) {
		w := b.stuck(t, "empty-slice", "stuck")
		for range 3 {
			w.fix().exits(t, 1, "unverified", "the state is still there")
			w.replace("Pod/plugin", "stuck")
			w.ageBackups(-time.Hour) // as if only just written, however slow this test
			w.fix().exits(t, 1, "0 repaired")
			w.ageBackups(time.Hour)
		}
		w.fix().exits(t, 1, "This Node has been repaired 3 times", "A person is needed")
		if _, wrote := w.writes(); len(wrote) != 6 {
			t.Errorf("wrote %q, want three deletions and their Events", wrote)
		}
		w.ageBackups(25 * time.Hour)
		w.fix().exits(t, 1, "unverified")
	})

	t.Run("Repairer", func(t *testing.T) {
		w, other := b.stuck(t, "zombie-claim", "stuck"), b.stuck(t, "zombie-claim", "stuck")
		for _, want := range []int{1, 0} {
			done, err := remediator.Repairer{}.Repair(t.Context(), w.config, w.rule, w.dir, func(_, namespace, _ string) bool { return namespace == w.id })
			if err != nil || len(done) != want {
				t.Errorf("Repair = %q, %v; want %d repairs", done, err, want)
			}
		}
		if !w.repaired() || other.repaired() {
			t.Error("Repair did not keep to the findings that it was given")
		}
	})

	t.Run("a claim that its controller is about to release", func(t *testing.T) {
		w := b.stuck(t, "zombie-claim", "never deleted")
		second := w.tap.Hold(proxy.Match{Verb: "list", Resource: "resourceclaims", Skip: 1})
		unwedge := w.start("scan", "-n", w.id, "--min-age", "1ms")
		await(t, second)
		w.patch("ResourceClaim/gpu", `{"status": {"reservedFor": null, "allocation": null}}`)
		second.Release()
		unwedge.exits(t, 0, "Nothing is stuck")
	})
}

// copyGhost adds pods named ghost-0, ghost-1 and so on.
func (w *world) copyGhost(n int) {
	ghost := w.get("Pod/ghost")
	ghost.SetResourceVersion("")
	ghost.SetManagedFields(nil)
	for i := range n {
		ghost.SetName(fmt.Sprint("ghost-", i))
		w.plant(w.t, ghost)
	}
}

// admit does what Kueue would once the check has been reset, and has passed.
func (w *world) admit() {
	patch := `[{"op": "replace", "path": "/status/conditions/0/status", "value": "True"},
		{"op": "add", "path": "/status/conditions/-", "value": {"type": "Admitted", "status": "True"}}]`
	check(w.t, w.client.Status().Patch(w.t.Context(), w.object("Workload/train"), client.RawPatch(types.JSONPatchType, []byte(patch))))
}

func (w *world) expectEvent(about client.Object, reason, start string) {
	w.t.Helper()
	var events corev1.EventList
	check(w.t, w.client.List(w.t.Context(), &events, client.MatchingFields{"involvedObject.uid": string(about.GetUID())}))
	if e := events.Items; len(e) != 1 || e[0].Reason != reason || e[0].ReportingController != "unwedge" || !strings.HasPrefix(e[0].Message, start) {
		w.t.Errorf("the object's Events are %v, want one %s that starts with %q", e, reason, start)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (w *world) ageBackups(age time.Duration) {
	names, err := filepath.Glob(filepath.Join(w.dir, "*"))
	check(w.t, err)
	for _, name := range names {
		check(w.t, os.Chtimes(name, time.Time{}, time.Now().Add(-age)))
	}
}

// testBlindness checks that "could not look" is never "nothing found", nor "the pod is gone".
func (b *bed) testBlindness(t *testing.T) {
	t.Run("pods are forbidden", func(t *testing.T) {
		b.grant(t, "half-blind", []rbacv1.PolicyRule{{APIGroups: []string{"resource.k8s.io"}, Resources: []string{"*"}, Verbs: []string{"*"}}})
		w := b.world(t, "zombie-claim", "half-blind")
		all, _ := rulestest.Named(t, w.rule, "the pod is running").Objects(t, w.id)
		b.plant(t, all...)
		w.start("scan", "-n", w.id).exits(t, 2, "could not read pods", "forbidden", "0 confirmed, 1 suspected")
		w.fix().exits(t, 2, "could not read pods")
		w.expectNoWrite()
	})
	for _, status := range []int{404, 500} {
		t.Run(fmt.Sprint("a list answers ", status), func(t *testing.T) {
			w := b.stuck(t, "ghost-pod", "a running pod")
			w.tap.Fail(proxy.Match{Verb: "list", Resource: "pods"}, status)
			unwedge := w.start("scan", "-n", w.id)
			unwedge.exits(t, 2, "Could not look everywhere")
			if strings.Contains(unwedge.String(), "Nothing is stuck") {
				t.Errorf("it claims that all is well:\n%s", unwedge)
			}
		})
	}
	t.Run("the evidence cannot be read again", func(t *testing.T) {
		w := b.stuck(t, "zombie-claim", "stuck")
		w.tap.Fail(proxy.Match{Verb: "get", Resource: "pods"}, 503)
		w.fix().exits(t, 2, "could not read pods")
		w.expectNoWrite()
	})
}
