package objects

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// Snapshot is a View held in memory. It is not safe for concurrent use.
type Snapshot struct {
	wanted     func(*Pod) bool
	tables     map[Kind]*table
	bystanders map[key]bystander
	// What the pods of one owner have alike is kept once.
	texts      map[string]string
	placements map[Owner]*Placement
	owners     map[Owner][]Owner
}

type key struct{ namespace, name string }

// table holds one kind, with indexes that are built on first use.
type table struct {
	objects  map[key]Object
	complete bool
	indexes  *indexes
}

type indexes struct {
	all                 []Object
	byNamespace, byNode map[string][]Object
	providerIDs         map[string]bool
}

// bystander is all that is kept of a pod that no rule is about: enough to
// answer Get. Nearly every pod of a large cluster is one.
type bystander struct{ uid, resourceVersion, node, phase string }

// NewSnapshot returns an empty snapshot. Pods that wanted rejects are left out
// of its lists; nil keeps them all.
func NewSnapshot(wanted func(*Pod) bool) *Snapshot {
	return &Snapshot{
		wanted: wanted, tables: map[Kind]*table{}, bystanders: map[key]bystander{},
		texts: map[string]string{}, placements: map[Owner]*Placement{}, owners: map[Owner][]Owner{},
	}
}

func (s *Snapshot) table(kind Kind) *table {
	if s.tables[kind] == nil {
		s.tables[kind] = &table{objects: map[key]Object{}}
	}
	return s.tables[kind]
}

// Add stores an object. Of two with one name, the later resourceVersion stays,
// whichever came first.
func (s *Snapshot) Add(o Object) {
	m := o.Metadata()
	t := s.table(o.Kind())
	k := key{m.Namespace, m.Name}
	if old, presence := s.Get(o.Kind(), m.Namespace, m.Name); presence == Present {
		a, b := old.Metadata().ResourceVersion, m.ResourceVersion
		if cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) > 0 {
			return
		}
	}
	t.indexes = nil
	if pod, ok := o.(*Pod); ok && s.wanted != nil && !s.wanted(pod) {
		delete(t.objects, k)
		s.bystanders[k] = bystander{m.UID, m.ResourceVersion, pod.Spec.NodeName, pod.Status.Phase}
		return
	}
	if pod, ok := o.(*Pod); ok {
		s.share(pod)
	}
	t.objects[k] = o
}

// share points the pod at an earlier pod's copy of whatever the two have alike.
func (s *Snapshot) share(pod *Pod) {
	pod.Labels.packed = first(s.texts, pod.Labels.packed, pod.Labels.packed)
	for i, c := range pod.Status.Conditions {
		pod.Status.Conditions[i].Message = first(s.texts, c.Message, c.Message)
	}
	if len(pod.OwnerReferences) != 1 {
		return
	}
	owner := pod.OwnerReferences[0]
	pod.OwnerReferences = first(s.owners, owner, pod.OwnerReferences)
	if pod.Spec.Placement == nil {
		return
	}
	if sibling := first(s.placements, owner, pod.Spec.Placement); reflect.DeepEqual(sibling, pod.Spec.Placement) {
		pod.Spec.Placement = sibling
	}
}

// first returns the first value that was offered for the key.
func first[K comparable, V any](known map[K]V, key K, value V) V {
	if earlier, ok := known[key]; ok {
		return earlier
	}
	known[key] = value
	return value
}

// Kinds returns the kinds that have objects or are complete, in order.
func (s *Snapshot) Kinds() []Kind {
	var kinds []Kind
	for kind, t := range s.tables {
		if len(t.objects) > 0 || t.complete {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	return kinds
}

// Count returns how many objects of a kind its lists hold.
func (s *Snapshot) Count(kind Kind) int { return len(s.table(kind).objects) }

// Complete reports whether an object of the kind that was not added does not exist.
func (s *Snapshot) Complete(kind Kind) bool { return s.table(kind).complete }

// MarkComplete says that an object of these kinds that was not added does not exist.
func (s *Snapshot) MarkComplete(kinds ...Kind) {
	for _, kind := range kinds {
		s.table(kind).complete = true
	}
}

func (t *table) missing() Presence {
	if t.complete {
		return Absent
	}
	return Unknown
}

// Get implements View.
func (s *Snapshot) Get(kind Kind, namespace, name string) (Object, Presence) {
	t, k := s.table(kind), key{namespace, name}
	if o, ok := t.objects[k]; ok {
		return o, Present
	}
	if b, ok := s.bystanders[k]; ok && kind == KindPod {
		pod := &Pod{Meta: Meta{Namespace: namespace, Name: name, UID: b.uid, ResourceVersion: b.resourceVersion}}
		pod.Spec.NodeName = b.node
		pod.Status.Phase = b.phase
		return pod, Present
	}
	return nil, t.missing()
}

// List implements View.
func (s *Snapshot) List(kind Kind, namespace string) []Object {
	if namespace == "" {
		return s.table(kind).index().all
	}
	return s.table(kind).index().byNamespace[namespace]
}

// OnNode implements View.
func (s *Snapshot) OnNode(kind Kind, node string) []Object {
	return s.table(kind).index().byNode[node]
}

// Machine implements View.
func (s *Snapshot) Machine(name, providerID string) Presence {
	t := s.table(KindNode)
	if t.objects[key{name: name}] != nil || providerID != "" && t.index().providerIDs[providerID] {
		return Present
	}
	return t.missing()
}

func (t *table) index() *indexes {
	if t.indexes != nil {
		return t.indexes
	}
	ix := &indexes{byNamespace: map[string][]Object{}, byNode: map[string][]Object{}, providerIDs: map[string]bool{}}
	ix.all = slices.SortedFunc(maps.Values(t.objects), func(a, b Object) int {
		x, y := a.Metadata(), b.Metadata()
		return cmp.Or(cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Name, y.Name))
	})
	for _, o := range ix.all {
		namespace := o.Metadata().Namespace
		ix.byNamespace[namespace] = append(ix.byNamespace[namespace], o)
		switch o := o.(type) {
		case *Pod:
			ix.byNode[o.Spec.NodeName] = append(ix.byNode[o.Spec.NodeName], o)
		case *Slice:
			ix.byNode[o.Spec.NodeName] = append(ix.byNode[o.Spec.NodeName], o)
		case *Node:
			ix.providerIDs[o.Spec.ProviderID] = true
		}
	}
	t.indexes = ix
	return ix
}
