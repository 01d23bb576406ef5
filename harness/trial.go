package harness

import (
	"context"
	"math/rand/v2"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
)

// Trial is one exposure of a subject to a scenario, as its workload and oracle see it.
// Whatever a trial creates through the proxy is deleted after it.
type Trial stage.Stage

func (t *Trial) stage() *stage.Stage { return (*stage.Stage)(t) }

// Name is a DNS label that no other trial has, and the name of the trial's
// namespace. Every object of the trial must have it in its name, namespace or
// body: that is how trials are told apart. A per-node subject's node has this name too.
func (t *Trial) Name() string { return t.stage().Name() }

// Client returns a client that goes through the proxy under the actor's name,
// such as "user". So a schedule can hold its requests.
func (t *Trial) Client(actor string) client.Client { return t.stage().Client(actor) }

// Config returns the connection behind [Trial.Client].
func (t *Trial) Config(actor string) *rest.Config { return t.stage().Config(actor) }

// Reader reads straight from the API server, unseen by the schedule.
func (t *Trial) Reader() client.Reader { return t.stage().Admin() }

// Create creates the objects of a YAML manifest in order, as the actor "user".
// The manifest is a text/template over data, in which {{trial}} is the trial's
// name and {{apiVersion "GROUP" "KIND"}} the version that the cluster prefers.
// Namespaced objects go into the trial's namespace unless they name another.
func (t *Trial) Create(ctx context.Context, manifest string, data any) error {
	return t.stage().Create(ctx, manifest, data)
}

// Until asks done after every write that the proxy sees, until it says yes. An
// object that is not found counts as no. If the oracle's deadline passes first,
// the error names what was awaited and makes the trial stalled.
func (t *Trial) Until(ctx context.Context, what string, done func() (bool, error)) error {
	return t.stage().Until(ctx, what, done)
}

// Act does something outside the API server, such as a reboot. The timeline
// records it, and a schedule matches it as {client: ACTOR, verb: act, name: NAME}.
func (t *Trial) Act(ctx context.Context, actor, name string, do func() error) error {
	return t.stage().Act(ctx, actor, name, do)
}

// Go runs work in the background until the trial ends. An error makes the trial an error.
func (t *Trial) Go(work func(context.Context) error) { t.stage().Go(work) }

// Subject returns the subject. A per-node one is installed, and the workload starts it.
func (t *Trial) Subject() clusters.Instance { return t.stage().Subject() }

// Log returns what the subject has printed during this trial.
func (t *Trial) Log() []byte { return t.stage().Log() }

// Cluster describes the cluster.
func (t *Trial) Cluster() clusters.Spec { return t.stage().Cluster() }

// Rand is seeded for this trial, alike in every arm. Only one goroutine may use it.
func (t *Trial) Rand() *rand.Rand { return t.stage().Rand() }

// Values returns the trial's parameters, for [Param.In].
func (t *Trial) Values() Values { return t.stage().Values() }

// List reads the objects of a kind, in the version that the cluster prefers,
// into a type of the caller's own that has just the fields it needs. Of a
// namespaced kind it reads the trial's namespace.
func List[T any](ctx context.Context, t *Trial, kind schema.GroupKind) ([]T, error) {
	mapping, err := t.stage().Admin().RESTMapper().RESTMapping(kind)
	if err != nil {
		return nil, err
	}
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(mapping.GroupVersionKind)
	if err := t.Reader().List(ctx, &list, client.InNamespace(t.Name())); err != nil {
		return nil, err
	}
	items := make([]T, len(list.Items))
	for i := range items {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(list.Items[i].Object, &items[i]); err != nil {
			return nil, err
		}
	}
	return items, nil
}
