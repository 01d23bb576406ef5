// Package reactor stands in for a small actor, such as an autoscaler or a
// cloud's controller: it selects objects, waits, and patches or deletes them.
package reactor

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/wedge-k8s/wedge/fakes/internal/control"
)

// Reactor acts on the objects of one resource. Its rules' functions are called
// one at a time, and must not change the object. An error of theirs ends the run.
type Reactor struct {
	Resource  schema.GroupVersionResource
	Namespace string
	// ClusterScoped says that the resource has no namespaces. The reactor then
	// keeps to the objects that have Namespace in their name or in a label's value.
	ClusterScoped bool
	// Rules say what to do. An object follows the first that selects it at the time.
	Rules []Rule
	// Wake, if set, has the rules asked again although no object has changed.
	Wake <-chan struct{}
}

// Rule acts once each time an object comes to follow it. It has either Patch or Delete.
type Rule struct {
	// When selects objects. Without it the rule selects all.
	When func(Object) (bool, error)
	// Delay is asked once, when the object comes to follow the rule. If the
	// object leaves the rule before that time has passed, nothing is done.
	Delay func(Object) time.Duration
	// Patch returns a JSON merge patch. It is asked whenever When is.
	Patch func(Object) ([]byte, error)
	// Subresource is what Patch is sent to, such as "status".
	Subresource string
	Delete      bool
}

// Object is an object as the rules see it.
type Object struct {
	*unstructured.Unstructured
	// Nth counts the objects from 1, in the order in which they appeared.
	Nth int
}

// Run works until ctx ends, and then returns nil. A write that fails is tried
// again, unless the API server keeps rejecting it, which ends the run with that error.
func (r Reactor) Run(ctx context.Context, config *rest.Config) error {
	if err := r.check(); err != nil {
		return err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	p := &planner{Reactor: r, api: client.Resource(r.Resource)}
	if !r.ClusterScoped {
		p.api = client.Resource(r.Resource).Namespace(r.Namespace)
	}
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return p.api.List(ctx, options)
		},
		WatchFuncWithContext: p.api.Watch,
	}
	loop := control.NewLoop(ctx)
	objects := control.Watch(loop, r.Resource.GroupResource().String(), source, &unstructured.Unstructured{})
	return loop.Run(r.Wake, func() ([]control.Write, error) { return p.plan(objects()) })
}

func (r Reactor) check() error {
	if r.Namespace == "" || r.Resource.Resource == "" || r.Resource.Version == "" {
		return errors.New("a reactor needs a namespace, and a resource with its version")
	}
	for i, rule := range r.Rules {
		if rule.Delete == (rule.Patch != nil) || rule.Delete && rule.Subresource != "" {
			return fmt.Errorf("the reactor's rule %d must either patch or delete", i+1)
		}
	}
	return nil
}

// planner is a running reactor.
type planner struct {
	Reactor
	api      dynamic.ResourceInterface
	appeared int
	known    map[types.UID]*history
}

// history is what the reactor remembers of an object.
type history struct {
	nth int
	// rule is the number, from 1, of the rule that the object follows, and delay is that rule's.
	rule  int
	delay time.Duration
}

func (p *planner) plan(objects []*unstructured.Unstructured) ([]control.Write, error) {
	var writes []control.Write
	before := p.known
	p.known = map[types.UID]*history{}
	for _, object := range objects {
		if p.ClusterScoped && !control.BelongsTo(object, p.Namespace) {
			continue
		}
		h := before[object.GetUID()]
		if h == nil {
			p.appeared++
			h = &history{nth: p.appeared}
		}
		p.known[object.GetUID()] = h
		next, err := p.next(Object{object, h.nth}, h)
		if err != nil {
			return nil, err
		}
		writes = append(writes, next...)
	}
	return writes, nil
}

// next returns the write of the first rule that selects the object, if there is one.
func (p *planner) next(object Object, h *history) ([]control.Write, error) {
	for i, rule := range p.Rules {
		name := fmt.Sprintf("rule %d of the reactor for %s", i+1, p.Resource.Resource)
		selected, err := control.Ask(rule.When, object, true)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if !selected {
			continue
		}
		if h.rule != i+1 {
			h.rule = i + 1
			h.delay = rule.delay(object)
		}
		what := name + ", on " + object.GetName()
		do, err := rule.action(p.api, object)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", what, err)
		}
		return []control.Write{{Object: object.GetUID(), What: what, Delay: h.delay, Do: do}}, nil
	}
	h.rule = 0
	return nil, nil
}

func (r Rule) delay(object Object) time.Duration {
	if r.Delay == nil {
		return 0
	}
	return r.Delay(object)
}

func (r Rule) action(api dynamic.ResourceInterface, object Object) (func(context.Context) error, error) {
	if r.Delete {
		return func(ctx context.Context) error {
			return api.Delete(ctx, object.GetName(), *metav1.NewPreconditionDeleteOptions(string(object.GetUID())))
		}, nil
	}
	patch, err := r.Patch(object)
	if err != nil {
		return nil, err
	}
	var subresources []string
	if r.Subresource != "" {
		subresources = []string{r.Subresource}
	}
	return func(ctx context.Context) error {
		_, err := api.Patch(ctx, object.GetName(), types.MergePatchType, patch, metav1.PatchOptions{}, subresources...)
		if !apierrors.IsNotFound(err) {
			return err
		}
		// The answer is the same for an object that is gone and for a subresource that does not exist.
		if _, err := api.Get(ctx, object.GetName(), metav1.GetOptions{}); err == nil && r.Subresource != "" {
			return apierrors.NewBadRequest(fmt.Sprintf("a %s has no subresource %q", object.GetKind(), r.Subresource))
		}
		return err
	}, nil
}
