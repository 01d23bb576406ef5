package remediator_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/repair"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
	"github.com/wedge-k8s/wedge/remediator/internal/rules/rulestest"
)

// story is what a repair of a rule's plain case should look like from outside.
type story struct {
	rule string
	// subject is the finding's object, and target the one that is written to.
	subject, target string
	writes          []string
	// healthy is a case in which a namesake of the target is healthy.
	healthy string
}

func stories() []story {
	return []story{
		{"stale-retry", "Workload/train", "Workload/train", []string{"patch workloads/status"}, "Retry while quota is reserved"},
		{"zombie-claim", "ResourceClaim/gpu", "ResourceClaim/gpu", []string{"patch resourceclaims/status", "patch resourceclaims"}, "a user's claim that nobody deleted"},
		{"stuck-nodeclaim", "NodeClaim/$ID", "NodeClaim/$ID", []string{"patch nodeclaims"}, "not being deleted"},
		{"empty-slice", "ResourceSlice/$ID", "Pod/plugin", []string{"delete pods"}, "stuck"},
		{"ghost-pod", "Pod/ghost", "Pod/ghost", []string{"delete pods"}, "a running pod"},
		{"stuck-clusterqueue", "ClusterQueue/$ID", "ClusterQueue/$ID", []string{"patch clusterqueues"}, "not being deleted"},
	}
}

func storyOf(rule string) story {
	all := stories()
	return all[slices.IndexFunc(all, func(s story) bool { return s.rule == rule })]
}

// fix starts `unwedge fix --apply` on the world's own object.
func (w *world) fix(args ...string) *child {
	return w.start(append([]string{"fix", "--apply", "-n", w.id, strings.ReplaceAll(storyOf(w.rule).subject, "$ID", w.id)}, args...)...)
}

// repaired reports whether the target shows the whole of its repair.
func (w *world) repaired() bool {
	switch o := w.get(storyOf(w.rule).target); {
	case o == nil:
		return true
	case o.GetKind() == "Pod":
		return o.GetDeletionTimestamp() != nil // there is no kubelet to finish a running one
	case o.GetKind() == "ClusterQueue":
		return o.GetAnnotations()["unwedge.wedge-k8s.github.io/look-again"] != "" && len(o.GetFinalizers()) > 0
	case o.GetKind() == "Workload":
		status := fmt.Sprint(o.Object["status"])
		return !strings.Contains(status, "state:Retry") && strings.Contains(status, "unwedge reset a stale Retry")
	default:
		_, allocated, _ := unstructured.NestedMap(o.Object, "status", "allocation")
		return !allocated && (len(o.GetFinalizers()) == 0 || slices.Equal(o.GetFinalizers(), []string{"example.com/audit"}))
	}
}

// publish does what a restarted plugin would.
func (w *world) publish() {
	w.patch("ResourceSlice/$ID", `{"spec": {"devices": [{"name": "gpu-0"}, {"name": "gpu-1"}]}}`)
}

// testCases builds every case of every rule, and runs the repair on it under the rule's shipped rights.
func (b *bed) testCases(t *testing.T) {
	for _, rule := range rules.Known() {
		for _, c := range rulestest.Cases(t, rule.Name) {
			t.Run(rule.Name+"/"+c.Name, func(t *testing.T) {
				t.Parallel()
				w := b.world(t, rule.Name, rule.Name)
				old, late := c.Objects(t, w.id)
				b.plant(t, old...)
				var o rules.Options
				if len(late) > 0 {
					// The server stamps whole seconds. Judged at the start of the next, only what comes now is young.
					o = rules.Options{Now: time.Now().Truncate(time.Second).Add(time.Second), MinAge: time.Millisecond}
					time.Sleep(time.Until(o.Now.Add(50 * time.Millisecond)))
					b.plant(t, late...)
				}
				cluster, err := live.Connect(t.Context(), w.config)
				check(t, err)
				findings, errs := cluster.Scan(t.Context(), []rules.Rule{rule}, "", o)
				if len(errs) > 0 {
					t.Fatal(errs)
				}
				findings = slices.DeleteFunc(findings, func(f rules.Finding) bool { return !strings.Contains(f.Object(), w.id) })
				c.Check(t, findings)
				results, err := repair.Run(t.Context(), cluster, findings, repair.Options{Rules: o, Apply: true, Backups: w.dir})
				check(t, err)
				if c.Want != rulestest.Repair {
					w.expectNoWrite()
				} else if !w.repaired() {
					t.Errorf("not repaired: %+v\n%v", results, w.get(storyOf(rule.Name).target))
				}
				if c.Name == "a second finalizer" && w.get(storyOf(rule.Name).target) == nil {
					t.Error("another controller's finalizer was removed")
				}
			})
		}
	}
}

// testRaces holds each write of each repair while the world changes.
func (b *bed) testRaces(t *testing.T) {
	race := func(name, rule, fromCase string, write int, change func(*world)) {
		t.Run(fmt.Sprintf("%s/write %d/%s", rule, write+1, name), func(t *testing.T) {
			t.Parallel()
			w := b.stuck(t, rule, fromCase)
			held := w.tap.Hold(proxy.Match{Verb: "write", Skip: write})
			unwedge := w.fix()
			await(t, held)
			change(w)
			before := w.get(storyOf(rule).target).GetResourceVersion()
			held.Release()
			_ = unwedge.Wait()
			if status := unwedge.ProcessState.ExitCode(); status != 0 && status != 1 {
				t.Errorf("exit status %d: a lost race is not an error\n%s", status, unwedge)
			}
			if after := w.get(storyOf(rule).target); after == nil || after.GetResourceVersion() != before {
				t.Errorf("the write went through:\n%s", unwedge)
			}
		})
	}
	for _, s := range stories() {
		for i := range s.writes {
			race("a healthy namesake replaces it", s.rule, "stuck", i, func(w *world) { w.replace(s.target, s.healthy) })
			race("it opts out", s.rule, "stuck", i, func(w *world) {
				w.patch(s.target, `{"metadata": {"annotations": {"unwedge.wedge-k8s.github.io/skip": "true"}}}`)
			})
		}
	}
	for i := range 2 {
		race("the claim is reserved anew", "zombie-claim", "never deleted", i, func(w *world) {
			w.patch("ResourceClaim/gpu", `{"status": {"reservedFor": [{"resource": "pods", "name": "b", "uid": "b"}], "allocation": {"devices":
				{"results": [{"request": "gpu", "driver": "gpu.example.com", "pool": "`+w.id+`", "device": "gpu-0"}]}}}}`)
		})
		race("another finalizer comes first", "zombie-claim", "never deleted", i, func(w *world) {
			w.patch("ResourceClaim/gpu", `{"metadata": {"finalizers": ["example.com/audit", "resource.kubernetes.io/delete-protection"]}}`)
		})
	}
	race("quota is reserved", "stale-retry", "stuck", 0, func(w *world) {
		w.patch("Workload/train", `{"status": {"conditions": [{"type": "QuotaReserved", "status": "True"}, {"type": "Evicted"}, {"type": "Requeued"}]}}`)
	})
	race("the claim changes before the second API version is tried", "stuck-nodeclaim", "legacy", 1, func(w *world) {
		w.replace("NodeClaim/$ID", "not being deleted")
	})

	// Evidence in another object: no precondition covers it, so it is read again just before the write.
	for _, c := range []struct {
		rule, name string
		change     func(*world)
	}{
		{"stuck-nodeclaim", "the Node comes back", func(w *world) { w.replace("Node/$ID", "its Node still exists") }},
		{"ghost-pod", "a replacement fails", func(w *world) { w.patch("ReplicaSet/serve", `{"status": {"readyReplicas": 1}}`) }},
		{"empty-slice", "the devices appear", (*world).publish},
		{"stale-retry", "its namespace opts out", func(w *world) {
			w.patch("Namespace/$ID", `{"metadata": {"annotations": {"unwedge.wedge-k8s.github.io/skip": "true"}}}`)
		}},
	} {
		t.Run(c.rule+"/after the scan/"+c.name, func(t *testing.T) {
			t.Parallel()
			w := b.stuck(t, c.rule, "stuck")
			subject := w.object(storyOf(c.rule).subject)
			held := w.tap.Hold(proxy.Match{Verb: "get", Resource: strings.ToLower(subject.GetKind()) + "s", Name: subject.GetName()})
			unwedge := w.fix()
			await(t, held)
			c.change(w)
			held.Release()
			_ = unwedge.Wait()
			w.expectNoWrite()
		})
	}

	// Once the write is on its way it goes through, and must leave the newcomer as it is.
	for _, c := range []struct{ rule, newcomer, fromCase string }{
		{"zombie-claim", "Pod/a", "the pod is running"},
		{"stuck-nodeclaim", "Node/$ID", "its Node still exists"},
	} {
		t.Run(c.rule+"/write 1/"+c.newcomer+" comes back", func(t *testing.T) {
			t.Parallel()
			w := b.stuck(t, c.rule, "stuck")
			held := w.tap.Hold(proxy.Match{Verb: "write"})
			unwedge := w.fix()
			await(t, held)
			w.replace(c.newcomer, c.fromCase)
			before := w.get(c.newcomer).GetResourceVersion()
			held.Release()
			unwedge.exits(t, 0)
			if after := w.get(c.newcomer); after == nil || after.GetResourceVersion() != before || !w.repaired() {
				t.Errorf("the newcomer is now %v, and the target %v", after, w.get(storyOf(c.rule).target))
			}
		})
	}
}

// testFaults breaks each write of each repair in each way. A second run must then finish the job, and do nothing twice.
func (b *bed) testFaults(t *testing.T) {
	faults := map[string]func(*testing.T, *world, proxy.Match){
		"refused": func(t *testing.T, w *world, write proxy.Match) {
			w.tap.Fail(write, 500)
			w.fix().exits(t, 2, "1 repair failed")
		},
		"its answer is lost": func(t *testing.T, w *world, write proxy.Match) {
			w.tap.LoseResponse(write)
			w.fix().exits(t, 2, "1 repair failed")
		},
		"killed after it": func(t *testing.T, w *world, write proxy.Match) {
			held := w.tap.HoldResponse(write)
			unwedge := w.fix()
			await(t, held)
			check(t, unwedge.Process.Kill())
			unwedge.exits(t, -1)
			held.Release()
			<-held.Done()
		},
	}
	for _, s := range stories() {
		for i := range s.writes {
			for name, fault := range faults {
				t.Run(fmt.Sprintf("%s/write %d/%s", s.rule, i+1, name), func(t *testing.T) {
					t.Parallel()
					w := b.stuck(t, s.rule, "stuck")
					before := w.get(s.target)
					fault(t, w, proxy.Match{Verb: "write", Skip: i})
					w.expectBackup(before)
					again := w.fix()
					_ = again.Wait()
					if !w.repaired() {
						t.Errorf("left half repaired: %v\n%s", w.get(s.target), again)
					}
					// With no Kueue to answer it, a ClusterQueue is still stuck, and is rightly annotated again.
					_, wrote := w.writes()
					if len(slices.DeleteFunc(wrote, func(s string) bool { return s == "create events" })) > len(s.writes) && s.rule != "stuck-clusterqueue" {
						t.Errorf("wrote %q, want each of %q at most once", wrote, s.writes)
					}
				})
			}
		}
	}

	t.Run("interrupted between two writes", func(t *testing.T) {
		w := b.stuck(t, "zombie-claim", "stuck")
		held := w.tap.HoldResponse(proxy.Match{Verb: "write"})
		unwedge := w.fix()
		await(t, held)
		check(t, unwedge.Process.Signal(syscall.SIGTERM))
		held.Release()
		_ = unwedge.Wait()
		if !w.repaired() {
			t.Errorf("left half repaired:\n%s", unwedge)
		}
	})
	t.Run("the Event is refused", func(t *testing.T) {
		w := b.stuck(t, "ghost-pod", "stuck")
		w.tap.Fail(proxy.Match{Resource: "events"}, 403)
		w.fix().exits(t, 0, "No Event could be left", "1 repaired")
	})
	t.Run("no backup can be made", func(t *testing.T) {
		w := b.stuck(t, "ghost-pod", "stuck")
		held := w.tap.Hold(proxy.Match{Verb: "get", Resource: "pods"})
		unwedge := w.fix()
		await(t, held)
		check(t, os.WriteFile(w.dir, nil, 0o600))
		held.Release()
		unwedge.exits(t, 2, "for lack of a backup")
		w.expectNoWrite()
	})
}

// expectBackup checks that some backup is the object as it was.
func (w *world) expectBackup(want *unstructured.Unstructured) {
	w.t.Helper()
	entries, err := os.ReadDir(w.dir)
	check(w.t, err)
	for _, entry := range entries {
		data, err := os.ReadFile(w.dir + "/" + entry.Name())
		check(w.t, err)
		got := &unstructured.Unstructured{}
		check(w.t, got.UnmarshalJSON(data))
		got.SetAPIVersion(want.GetAPIVersion())
		if info, err := entry.Info(); err == nil && info.Mode().Perm() == 0o600 && fmt.Sprint(got) == fmt.Sprint(want) {
			return
		}
	}
	w.t.Errorf("none of %v is a private backup of %v", entries, want)
}
