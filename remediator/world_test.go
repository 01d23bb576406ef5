package remediator_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/remediator/internal/rules/rulestest"
)

// world is one test's share of the bed: its objects, and its own way in for unwedge.
type world struct {
	*bed
	t                testing.TB
	id, rule         string
	config           *rest.Config
	kubeconfig, dir  string
	tap              *proxy.Tap
	mu               sync.Mutex
	requested, wrote []string
}

// world connects as a user, who is usually named for the rule.
func (b *bed) world(t testing.TB, rule, user string) *world {
	w := &world{bed: b, t: t, id: fmt.Sprintf("w%04d", b.ids.Add(1)), rule: rule, dir: filepath.Join(t.TempDir(), "backups")}
	as := rest.CopyConfig(b.admin)
	as.Impersonate.UserName = user
	var err error
	w.config, err = b.proxy.Connect(proxy.Client{Name: "unwedge-" + w.id, Scope: w.id, As: as})
	check(t, err)
	w.tap = b.proxy.Tap(proxy.TapOptions{Scope: w.id, Record: func(m *proxy.Message) {
		w.mu.Lock()
		defer w.mu.Unlock()
		switch what := strings.TrimSuffix(m.Verb+" "+m.Resource+"/"+m.Subresource, "/"); {
		case !m.IsWrite() || m.Resource == "leases":
		case m.Kind == proxy.Request:
			w.requested = append(w.requested, what)
		case m.Status/100 == 2:
			w.wrote = append(w.wrote, what)
		}
	}})
	t.Cleanup(w.tap.Close)
	data, err := proxy.Kubeconfig(w.config)
	check(t, err)
	w.kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	check(t, os.WriteFile(w.kubeconfig, data, 0o600))
	return w
}

// stuck returns a world that holds one of a rule's cases.
func (b *bed) stuck(t testing.TB, rule, name string) *world {
	w := b.world(t, rule, rule)
	old, _ := rulestest.Named(t, rule, name).Objects(t, w.id)
	b.plant(t, old...)
	return w
}

// writes returns the writes that unwedge has asked for, and those that went through.
func (w *world) writes() (requested, wrote []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requested), slices.Clone(w.wrote)
}

func (w *world) expectNoWrite() {
	w.t.Helper()
	if requested, _ := w.writes(); len(requested) > 0 {
		w.t.Errorf("unwedge sent %q, want no write", requested)
	}
}

var placeholderUID = regexp.MustCompile(`uid-[\w-]+`)

// plant takes objects through the API server to the state that they describe:
// created, given their status, and deleted if they have a deletionTimestamp.
func (b *bed) plant(t testing.TB, all ...*unstructured.Unstructured) {
	t.Helper()
	ctx, uids := t.Context(), map[string]string{}
	made := make([]*unstructured.Unstructured, len(all))
	for i, want := range all {
		o := want.DeepCopy()
		if o.GetKind() == "NodeClaim" {
			o.SetAPIVersion("karpenter.sh/v1beta1") // v1 refuses to update a legacy claim
		}
		o.SetUID("")
		o.SetDeletionTimestamp(nil)
		o.SetDeletionGracePeriodSeconds(nil)
		check(t, b.client.Create(ctx, o))
		made[i] = o
		uids[string(want.GetUID())] = string(o.GetUID())
	}
	for i, o := range made {
		data, err := all[i].MarshalJSON()
		check(t, err)
		want := &unstructured.Unstructured{}
		check(t, want.UnmarshalJSON(placeholderUID.ReplaceAllFunc(data, func(uid []byte) []byte {
			if actual, ok := uids[string(uid)]; ok {
				return []byte(actual)
			}
			return uid
		})))
		if owners := want.GetOwnerReferences(); len(owners) > 0 {
			o.SetOwnerReferences(owners)
			check(t, b.client.Update(ctx, o))
		}
		if status := want.Object["status"]; status != nil {
			o.Object["status"] = status
			check(t, b.client.Status().Update(ctx, o))
		}
		if want.GetDeletionTimestamp() != nil {
			grace, _, _ := unstructured.NestedInt64(want.Object, "metadata", "deletionGracePeriodSeconds")
			check(t, b.client.Delete(ctx, o, client.GracePeriodSeconds(grace)))
		}
	}
}

// object is a reference to one of the world's objects, named as in a case.
func (w *world) object(key string) *unstructured.Unstructured {
	kind, name, _ := strings.Cut(strings.ReplaceAll(key, "$ID", w.id), "/")
	o := &unstructured.Unstructured{}
	o.SetAPIVersion(map[string]string{
		"Pod": "v1", "Node": "v1", "Namespace": "v1", "ReplicaSet": "apps/v1", "NodeClaim": "karpenter.sh/v1beta1",
		"ResourceClaim": "resource.k8s.io/v1", "ResourceSlice": "resource.k8s.io/v1", "Workload": "kueue.x-k8s.io/v1beta1", "ClusterQueue": "kueue.x-k8s.io/v1beta1",
	}[kind])
	o.SetKind(kind)
	o.SetName(name)
	if name != w.id {
		o.SetNamespace(w.id)
	}
	return o
}

// get returns nil if the object does not exist.
func (w *world) get(key string) *unstructured.Unstructured {
	w.t.Helper()
	o := w.object(key)
	if err := w.client.Get(w.t.Context(), client.ObjectKeyFromObject(o), o); err != nil {
		check(w.t, client.IgnoreNotFound(err))
		return nil
	}
	return o
}

// patch merges into an object, or into its status if that is what the patch is of.
func (w *world) patch(key, patch string) {
	w.t.Helper()
	merge := client.RawPatch(types.MergePatchType, []byte(patch))
	if strings.HasPrefix(patch, `{"status"`) {
		check(w.t, w.client.Status().Patch(w.t.Context(), w.object(key), merge))
	} else {
		check(w.t, w.client.Patch(w.t.Context(), w.object(key), merge))
	}
}

// replace removes an object, if it exists, and plants its namesake from a case.
func (w *world) replace(key, fromCase string) {
	w.t.Helper()
	if o := w.get(key); o != nil {
		w.patch(key, `{"metadata": {"finalizers": null}}`)
		check(w.t, client.IgnoreNotFound(w.client.Delete(w.t.Context(), o, client.GracePeriodSeconds(0))))
	}
	all, _ := rulestest.Named(w.t, w.rule, fromCase).Objects(w.t, w.id)
	w.plant(w.t, all[slices.IndexFunc(all, func(o *unstructured.Unstructured) bool { return rulestest.Key(o) == rulestest.Key(w.object(key)) })])
}

// child is a running unwedge.
type child struct {
	*exec.Cmd
	mu     sync.Mutex
	output bytes.Buffer
}

func (c *child) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.output.Write(p)
}

func (c *child) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.output.String()
}

// start runs unwedge as a process of its own, for the world's rule.
func (w *world) start(args ...string) *child {
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*patience)
	args = slices.Concat(args[:1], []string{"--kubeconfig", w.kubeconfig, "--rules", w.rule, "--min-age", "0"}, args[1:])
	if args[0] != "scan" {
		args = slices.Insert(args, 1, "--backup", w.dir, "--wait", "0")
	}
	c := &child{Cmd: exec.CommandContext(ctx, "unwedge", args...)}
	c.Stdout, c.Stderr = c, c
	check(w.t, c.Start())
	w.t.Cleanup(func() {
		cancel()
		_ = c.Wait() // it may have been waited for already
	})
	return c
}

// exits waits for the process, and checks its status and what it printed.
func (c *child) exits(t testing.TB, status int, says ...string) {
	t.Helper()
	_ = c.Wait() // the status tells
	if got := c.ProcessState.ExitCode(); got != status {
		t.Fatalf("exit status %d, want %d:\n%s", got, status, c)
	}
	for _, text := range says {
		if !strings.Contains(c.String(), text) {
			t.Errorf("the output lacks %q:\n%s", text, c)
		}
	}
}
