package oracle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
)

// catchUpLimit is how long the watches may take to deliver what a list has shown.
const catchUpLimit = time.Minute

// invariantWatch checks an invariant against every state of its objects.
type invariantWatch struct {
	stage     *stage.Stage
	invariant harness.Invariant
	resources map[schema.GroupKind]dynamic.ResourceInterface
	history   history
	// harm is the first breach that finish has not yet returned.
	harm string
	// broken says that the last state to be checked was a breach.
	broken bool
}

func watchInvariant(ctx context.Context, s *stage.Stage, invariant harness.Invariant) (*invariantWatch, error) {
	w := &invariantWatch{stage: s, invariant: invariant, resources: map[schema.GroupKind]dynamic.ResourceInterface{}}
	for _, kind := range invariant.Kinds {
		if err := w.watch(ctx, kind); err != nil {
			return nil, fmt.Errorf("watching %s for the oracle: %w", kind, err)
		}
	}
	return w, nil
}

func (w *invariantWatch) watch(ctx context.Context, kind schema.GroupKind) error {
	mapping, err := w.stage.Mapping(kind)
	if err != nil {
		return err
	}
	kind = mapping.GroupVersionKind.GroupKind()
	if w.resources[kind] != nil {
		return nil
	}
	namespace := metav1.NamespaceAll
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		namespace = w.stage.Name()
	}
	resource := w.stage.Dynamic().Resource(mapping.Resource).Namespace(namespace)
	w.resources[kind] = resource
	list, err := resource.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	w.history.addInitial(list.Items)
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{WatchFuncWithContext: resource.Watch})
	if err != nil {
		return err
	}
	w.stage.Go(func(context.Context) error {
		defer watcher.Stop()
		if err := w.record(watcher); err != nil {
			return fmt.Errorf("the oracle lost track of %s: %w", kind, err)
		}
		return nil
	})
	return nil
}

func (w *invariantWatch) record(watcher watch.Interface) error {
	for event := range watcher.ResultChan() {
		object, ok := event.Object.(*unstructured.Unstructured)
		if !ok || event.Type == watch.Error {
			return apierrors.FromObject(event.Object)
		}
		if err := w.history.add(change{revisionOf(object.GetResourceVersion()), object, event.Type == watch.Deleted}); err != nil {
			return err
		}
	}
	return nil
}

// check returns the first breach among the changes that have come in.
func (w *invariantWatch) check(ctx context.Context) (string, error) {
	for revision, objects := range w.history.unchecked() {
		harm, err := w.evaluate(objects)
		isNews := w.harm == "" && (err != nil || harm != "" && !w.broken)
		if isNews {
			if harm, err = w.evaluateAt(ctx, revision, objects); err != nil {
				return "", err
			}
			w.harm = harm
		}
		w.broken = harm != ""
	}
	return w.harm, nil
}

// evaluateAt lets etcd have the last word, since a watch that lags can make up a state that never was.
func (w *invariantWatch) evaluateAt(ctx context.Context, revision uint64, watched []unstructured.Unstructured) (string, error) {
	exact, err := w.listAt(ctx, revision)
	switch {
	case apierrors.IsResourceExpired(err):
		// That is minutes ago, and every watch has caught up since.
		return w.evaluate(watched)
	case err != nil:
		return "", fmt.Errorf("the oracle could not read revision %d: %w", revision, err)
	}
	return w.evaluate(exact)
}

func (w *invariantWatch) evaluate(objects []unstructured.Unstructured) (string, error) {
	slices.SortFunc(objects, func(a, b unstructured.Unstructured) int {
		return cmp.Or(cmp.Compare(a.GetKind(), b.GetKind()), cmp.Compare(a.GetName(), b.GetName()))
	})
	harm, err := w.invariant.Check((*harness.Trial)(w.stage), objects)
	if err != nil {
		return "", fmt.Errorf("the oracle could not check its invariant: %w", err)
	}
	return harm, nil
}

func (w *invariantWatch) listAt(ctx context.Context, revision uint64) ([]unstructured.Unstructured, error) {
	options := metav1.ListOptions{ResourceVersion: strconv.FormatUint(revision, 10), ResourceVersionMatch: metav1.ResourceVersionMatchExact}
	var objects []unstructured.Unstructured
	for _, resource := range w.resources {
		list, err := resource.List(ctx, options)
		if err != nil {
			return nil, err
		}
		objects = append(objects, list.Items...)
	}
	return objects, nil
}

// finish checks every change up to now. A later call speaks only of breaches that begin later.
func (w *invariantWatch) finish(ctx context.Context) (string, error) {
	for kind, resource := range w.resources {
		if err := w.catchUp(ctx, kind, resource); err != nil {
			return "", fmt.Errorf("the oracle could not catch up with %s: %w", kind, err)
		}
	}
	harm, err := w.check(ctx)
	w.harm = ""
	return harm, err
}

func (w *invariantWatch) catchUp(ctx context.Context, kind schema.GroupKind, resource dynamic.ResourceInterface) error {
	list, err := resource.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, catchUpLimit, true, func(context.Context) (bool, error) {
		return w.history.includes(kind, list), nil
	})
}
