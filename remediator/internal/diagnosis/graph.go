package diagnosis

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// Source is a cluster, or files. A namespace of "" stands for all.
type Source interface {
	objects.View
	// Kinds returns every kind that may have objects in the namespace.
	Kinds(namespace string) []objects.Kind
	Coverage(kind objects.Kind, namespace string) objects.Coverage
	// Judge runs rules. Its errors are failed reads of the kinds that they need.
	Judge(selected []rules.Rule, namespace string, o rules.Options) ([]rules.Finding, []error)
}

// cached computes a value once for each key. Keys of different types never
// collide, so each file declares its own. A computation that comes back to
// its own key gets the zero value.
func cached[V any](w *walk, key any, compute func() V) V {
	if value, ok := w.cache[key]; ok {
		return value.(V)
	}
	var value V
	w.cache[key] = value
	value = compute()
	w.cache[key] = value
	return value
}

// grouped returns the objects of one type in a namespace by the keys that each has. index names the grouping.
func grouped[T objects.Object](w *walk, index, namespace string, keys func(T) []string) map[string][]T {
	type key struct{ index, namespace string }
	return cached(w, key{index, namespace}, func() map[string][]T {
		groups := map[string][]T{}
		for _, o := range objects.List[T](w, namespace) {
			for _, k := range keys(o) {
				groups[k] = append(groups[k], o)
			}
		}
		return groups
	})
}

// whole reports whether an object of the kind that was not read does not exist.
func (w *walk) whole(kind objects.Kind, namespace string) bool {
	return w.Coverage(kind, namespace) == objects.Whole
}

// seen reports whether the kind was read at all, if perhaps only in part.
func (w *walk) seen(kind objects.Kind, namespace string) bool {
	return w.Coverage(kind, namespace) >= objects.Partial
}

// unseen returns those of the kinds that were not read at all.
func (w *walk) unseen(namespace string, kinds ...objects.Kind) []objects.Kind {
	return slices.DeleteFunc(kinds, func(kind objects.Kind) bool { return w.seen(kind, namespace) })
}

// other returns an object of a kind that has no type of its own.
func (w *walk) other(kind objects.Kind, namespace, name string) (*objects.Other, objects.Presence) {
	o, presence := w.Get(kind, namespace, name)
	other, _ := o.(*objects.Other)
	return other, presence
}

// owner returns the object that a reference names. A namesake with another UID is not it.
func (w *walk) owner(of objects.Object, ref objects.Owner) (objects.Object, objects.Presence) {
	o, presence := w.Get(ref.Resolve(), of.Metadata().Namespace, ref.Name)
	if presence != objects.Present && !ref.Resolve().API().Namespaced {
		if global, found := w.Get(ref.Resolve(), "", ref.Name); found == objects.Present {
			o, presence = global, found
		}
	}
	if presence == objects.Present && !sameUID(o.Metadata().UID, ref.UID) {
		return nil, objects.Absent
	}
	return o, presence
}

// sameUID gives the benefit of the doubt where a UID has been cut out of a dump.
func sameUID(a, b string) bool { return a == b || a == "" || b == "" }

// dependents returns the objects that have this one as an owner.
func (w *walk) dependents(o objects.Object) []objects.Object {
	type ownerKey struct {
		kind            objects.Kind
		namespace, name string
	}
	type indexKey struct{ namespace string }
	m := o.Metadata()
	index := cached(w, indexKey{m.Namespace}, func() map[ownerKey][]objects.Object {
		index := map[ownerKey][]objects.Object{}
		for _, kind := range w.Kinds(m.Namespace) {
			// An owner in no namespace may have dependents in any. Pods are left
			// out for their number: few such owners have any.
			if m.Namespace == "" && kind == objects.KindPod {
				continue
			}
			for _, dependent := range w.List(kind, m.Namespace) {
				for _, ref := range dependent.Metadata().OwnerReferences {
					key := ownerKey{ref.Resolve(), m.Namespace, ref.Name}
					index[key] = append(index[key], dependent)
				}
			}
		}
		return index
	})
	return slices.DeleteFunc(slices.Clone(index[ownerKey{o.Kind(), m.Namespace, m.Name}]), func(dependent objects.Object) bool {
		return !slices.ContainsFunc(dependent.Metadata().OwnerReferences, func(ref objects.Owner) bool { return ref.Name == m.Name && sameUID(ref.UID, m.UID) })
	})
}

// podsOf returns the pods that an object owns, through any number of other
// owners, or the object itself if it is a pod.
func (w *walk) podsOf(o objects.Object) []*objects.Pod {
	type key struct{ objects.Object }
	if pod, ok := o.(*objects.Pod); ok {
		return []*objects.Pod{pod}
	}
	return cached(w, key{o}, func() []*objects.Pod {
		pods := w.unlinkedPods(o)
		for _, dependent := range w.dependents(o) {
			// A pod has one controller, so it is counted once.
			if ref := dependent.Metadata().Controller(); ref.Name == o.Metadata().Name || len(dependent.Metadata().OwnerReferences) == 1 {
				pods = append(pods, w.podsOf(dependent)...)
			}
		}
		return pods
	})
}

func (w *walk) podsOn(node string) []*objects.Pod {
	type key struct{ node string }
	return cached(w, key{node}, func() []*objects.Pod { return objects.OnNode[*objects.Pod](w, node) })
}

// events returns the Events about an object, the latest first.
func (w *walk) events(o objects.Object) []*objects.Event {
	m := o.Metadata()
	// The Events of an object that has no namespace are kept in the default one.
	all := grouped(w, "events", cmp.Or(m.Namespace, "default"), func(e *objects.Event) []string {
		return []string{e.About.Kind + "/" + e.About.Name}
	})
	events := slices.DeleteFunc(slices.Clone(all[o.Kind().Name()+"/"+m.Name]), func(e *objects.Event) bool {
		// The kubelet gives a Node's name as its UID.
		return !sameUID(e.About.UID, m.UID) && e.About.UID != m.Name
	})
	slices.SortStableFunc(events, func(a, b *objects.Event) int { return b.Last.Compare(a.Last) })
	return events
}

// warning returns the latest warning about an object, unless it was last given before that time.
func (w *walk) warning(o objects.Object, after time.Time) *objects.Event {
	for _, e := range w.events(o) {
		if e.Warning && !e.Last.Before(after) && e.Reason != "FailedScheduling" {
			return e
		}
	}
	return nil
}

// selects reports whether a selector matches the labels. One that is nil or not valid matches none.
func (w *walk) selects(s *metav1.LabelSelector, l labels.Labels) bool {
	return cached(w, s, func() labels.Selector {
		parsed, err := metav1.LabelSelectorAsSelector(s)
		if err != nil {
			return labels.Nothing()
		}
		return parsed
	}).Matches(l)
}
