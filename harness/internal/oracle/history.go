package oracle

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// maxChanges bounds the memory of a trial whose subject is in a hot loop.
const maxChanges = 50_000

// change is one watch event.
type change struct {
	revision uint64
	object   *unstructured.Unstructured
	deleted  bool
}

// history puts the events of several watches into the order in which they
// happened. One etcd stores every kind, so resource versions tell that order.
type history struct {
	mu sync.Mutex
	// changes are sorted by revision. The first few are the objects that were there at the start.
	changes []change
	// checked is how many changes the invariant has been checked after.
	checked int
}

func revisionOf(resourceVersion string) uint64 {
	revision, _ := strconv.ParseUint(resourceVersion, 10, 64)
	return revision
}

// addInitial adds objects that were there before the trial. They are not checked by themselves.
func (h *history) addInitial(objects []unstructured.Unstructured) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i := range objects {
		h.changes = slices.Insert(h.changes, 0, change{object: &objects[i]})
		h.checked++
	}
}

// add files a change. If it comes late, the states after it must be checked again.
func (h *history) add(c change) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.changes) >= maxChanges {
		return fmt.Errorf("its objects changed more than %d times", maxChanges)
	}
	at := sort.Search(len(h.changes), func(i int) bool { return h.changes[i].revision > c.revision })
	h.changes = slices.Insert(h.changes, at, c)
	h.checked = min(h.checked, at)
	return nil
}

// unchecked yields each state that has not been yielded since it last changed, with its revision.
func (h *history) unchecked() iter.Seq2[uint64, []unstructured.Unstructured] {
	h.mu.Lock()
	defer h.mu.Unlock()
	changes := slices.Clone(h.changes)
	first := h.checked
	h.checked = len(changes)
	return func(yield func(uint64, []unstructured.Unstructured) bool) {
		state := map[types.UID]unstructured.Unstructured{}
		for i, c := range changes {
			if c.deleted {
				delete(state, c.object.GetUID())
			} else {
				state[c.object.GetUID()] = *c.object
			}
			if i >= first && !yield(c.revision, slices.Collect(maps.Values(state))) {
				return
			}
		}
	}
}

// includes reports whether every change up to a list of one kind has come in.
func (h *history) includes(kind schema.GroupKind, list *unstructured.UnstructuredList) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	listed := revisionOf(list.GetResourceVersion())
	known := map[types.UID]string{}
	for _, c := range h.changes {
		switch {
		case c.object.GroupVersionKind().GroupKind() != kind:
		case c.revision > listed:
			// A watch keeps its order, so nothing older is still to come.
			return true
		case c.deleted:
			delete(known, c.object.GetUID())
		default:
			known[c.object.GetUID()] = c.object.GetResourceVersion()
		}
	}
	wanted := map[types.UID]string{}
	for _, object := range list.Items {
		wanted[object.GetUID()] = object.GetResourceVersion()
	}
	return maps.Equal(known, wanted)
}
