package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
)

// Object is a pointer to an API object.
type Object interface {
	runtime.Object
	metav1.Object
}

// Watch keeps a cache of a resource, whose objects have the type of example.
// The returned function lists them, oldest first. The caller must not change them.
func Watch[T Object](l *Loop, resource string, source cache.ListerWatcher, example T) func() []T {
	informer := cache.NewSharedInformer(source, example, 0)
	wake := func() {
		select {
		case l.changed <- struct{}{}:
		default:
		}
	}
	// These two fail only on an informer that has started.
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(any) { wake() },
		UpdateFunc: func(any, any) { wake() },
		DeleteFunc: func(any) { wake() },
	})
	_ = informer.SetWatchErrorHandlerWithContext(func(_ context.Context, _ *cache.Reflector, err error) {
		if !informer.HasSynced() && (rejected(err) || apierrors.IsNotFound(err)) {
			l.cancel(failure{fmt.Errorf("listing %s: %w", resource, err)})
		}
	})
	l.synced = append(l.synced, informer.HasSyncedChecker().Done())
	l.work.Go(func() { informer.RunWithContext(l.ctx) })

	return func() []T {
		var objects []T
		for _, item := range informer.GetStore().List() {
			objects = append(objects, item.(T))
		}
		slices.SortFunc(objects, func(a, b T) int {
			return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
		})
		return objects
	}
}

// BelongsTo reports whether a cluster-scoped object has a namespace's name in
// its own name or in a label's value, as the objects of a trial do.
func BelongsTo(object metav1.Object, namespace string) bool {
	for _, value := range object.GetLabels() {
		if strings.Contains(value, namespace) {
			return true
		}
	}
	return strings.Contains(object.GetName(), namespace)
}

// Ask returns what a selector says of an object, or otherwise if there is no selector.
func Ask[T metav1.Object](selector func(T) (bool, error), object T, otherwise bool) (bool, error) {
	if selector == nil {
		return otherwise, nil
	}
	selected, err := selector(object)
	if err != nil {
		return false, fmt.Errorf("selecting %s: %w", object.GetName(), err)
	}
	return selected, nil
}
