package remediator_test

import (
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
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/remediator/internal/rules/rulestest"
)

func (b *bed) testFix(t *testing.T) {
	for _, s := range stories() {
		t.Run(s.rule, func(t *testing.T) {
			t.Parallel()
			w := b.stuck(t, s.rule, "stuck")
			subject, target := w.get(s.subject), w.get(s.target)
			w.fix("--apply=false").exits(t, 1, "Plan       Repair 1.", "nothing was changed")
			if w.expectNoWrite(); exists(w.dir) {
				t.Error("a dry run made the folder for backups")
			}

			written := w.tap.Await(proxy.Match{Resource: "events"})
			unwedge := w.fix("--wait", patience.String())
			if await(t, written); s.rule == "empty-slice" {
				w.publish()
			}
			unwedge.exits(t, 0, "1 repaired, 0 left stuck")
			if requested, _ := w.writes(); !slices.Equal(requested, append(s.writes, "create events")) || !w.repaired() {
				t.Errorf("sent %q, want %q and an Event, and left %v", requested, s.writes, w.get(s.target))
			}
			w.expectBackup(target)
			var events corev1.EventList
			check(t, b.client.List(t.Context(), &events, client.MatchingFields{"involvedObject.uid": string(subject.GetUID())}))
			if len(events.Items) != 1 || !strings.HasPrefix(events.Items[0].Message, s.rule) {
				t.Errorf("the object's Events are %v", events.Items)
			}
			w.fix().exits(t, 0, "Nothing is stuck")
		})
	}

	t.Run("the failed attempt is counted", func(t *testing.T) {
		w := b.stuck(t, "stale-retry", "stuck at the second failure")
		w.fix().exits(t, 0)
		if status := fmt.Sprint(w.get("Workload/train").Object["status"]); !strings.Contains(status, "count:2") {
			t.Errorf("requeueState.count is not 2: %s", status)
		}
	})

	t.Run("--max", func(t *testing.T) {
		w := b.stuck(t, "ghost-pod", "stuck")
		for i := range 104 { // enough for the second run to check its work by listing
			ghost := w.get("Pod/ghost")
			ghost.SetName(fmt.Sprint("ghost-", i))
			ghost.SetResourceVersion("")
			b.plant(t, ghost)
		}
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
			if unwedge.exits(t, 2, "Could not look everywhere"); strings.Contains(unwedge.String(), "Nothing is stuck") {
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
