package repair

import (
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/live"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// recent holds a listing that every repair needs, and that grows with their
// number. Reading it for each would be quadratic, so it is reused for twenty
// times as long as it took to read: milliseconds for a short one.
type recent[T any] struct {
	mu    sync.Mutex
	value T
	until time.Time
}

const longestReuse = 10 * time.Second

func (r *recent[T]) get(read func() (T, error)) (T, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	start := time.Now()
	if start.Before(r.until) {
		return r.value, nil
	}
	value, err := read()
	if err == nil {
		r.value = value
		r.until = time.Now().Add(min(20*time.Since(start), longestReuse))
	}
	return value, err
}

// nodePods has the pods of each node, for all the repairs of a pass.
type nodePods struct {
	mu     sync.Mutex
	byNode map[string]*recent[[]objects.Object]
}

func (n *nodePods) of(node string) *recent[[]objects.Object] {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byNode[node] == nil {
		n.byNode[node] = &recent[[]objects.Object]{}
	}
	return n.byNode[node]
}

// recheckView reads everything afresh but a node's pods.
type recheckView struct {
	*live.View
	pods *nodePods
}

// OnNode implements objects.View.
func (v recheckView) OnNode(kind objects.Kind, node string) []objects.Object {
	if kind != objects.KindPod {
		return v.View.OnNode(kind, node)
	}
	// The view that fails to read them keeps the error.
	pods, _ := v.pods.of(node).get(func() ([]objects.Object, error) {
		pods := v.View.OnNode(kind, node)
		return pods, v.Err()
	})
	return pods
}
