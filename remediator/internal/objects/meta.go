package objects

import (
	"slices"
	"strings"
	"time"
)

// SkipAnnotation opts an object, or a whole namespace, out of repairs.
const SkipAnnotation = "unwedge.wedge-k8s.github.io/skip"

// Object is a pointer to one of this package's types.
type Object interface {
	// Kind may be called on a nil pointer, of any type but Other.
	Kind() Kind
	Metadata() *Meta
}

// Meta is an object's metadata.
type Meta struct {
	Namespace       string    `json:"namespace"`
	Name            string    `json:"name"`
	UID             string    `json:"uid"`
	ResourceVersion string    `json:"resourceVersion"`
	Created         time.Time `json:"creationTimestamp"`
	// Deleted is when the grace period ends, which for a pod may be in the future.
	Deleted time.Time `json:"deletionTimestamp"`
	// GraceSeconds becomes 0 when the kubelet has done with a pod, or its deletion is forced.
	GraceSeconds    int            `json:"deletionGracePeriodSeconds"`
	Finalizers      []string       `json:"finalizers"`
	Labels          Map            `json:"labels"`
	Annotations     Annotations    `json:"annotations"`
	OwnerReferences []Owner        `json:"ownerReferences"`
	ManagedFields   []ManagedField `json:"managedFields"`
}

// ManagedField says who last changed some of an object's fields, and when.
type ManagedField struct {
	Manager     string    `json:"manager"`
	Subresource string    `json:"subresource"`
	Time        time.Time `json:"time"`
}

// Owner is an owner reference.
type Owner struct {
	APIVersion         string `json:"apiVersion"`
	Kind               string `json:"kind"`
	Name               string `json:"name"`
	UID                string `json:"uid"`
	Controller         bool   `json:"controller"`
	BlockOwnerDeletion bool   `json:"blockOwnerDeletion"`
}

// Resolve returns the owner's Kind.
func (o Owner) Resolve() Kind { return Type{o.APIVersion, o.Kind}.Resolve() }

// Is reports whether the owner has that API group and kind.
func (o Owner) Is(group, kind string) bool { return Group(o.APIVersion) == group && o.Kind == kind }

// Group returns the group of an apiVersion: "" for "v1".
func Group(apiVersion string) string {
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		return group
	}
	return ""
}

// Metadata makes every type that embeds Meta an Object.
func (m *Meta) Metadata() *Meta { return m }

// Path is "namespace/name", or the bare name of a cluster-scoped object.
func (m *Meta) Path() string { return strings.TrimPrefix(m.Namespace+"/"+m.Name, "/") }

// Deleting reports whether deletion has been asked for.
func (m *Meta) Deleting() bool { return !m.Deleted.IsZero() }

// Skipped reports whether the object opts out. Any value but "false" does, so
// that a typo errs towards doing nothing.
func (m *Meta) Skipped() bool {
	value, found := m.Annotations.Lookup(SkipAnnotation)
	return found && !strings.EqualFold(value, "false")
}

// Controller returns the controlling owner, or the zero Owner.
func (m *Meta) Controller() Owner {
	if i := slices.IndexFunc(m.OwnerReferences, func(o Owner) bool { return o.Controller }); i >= 0 {
		return m.OwnerReferences[i]
	}
	return Owner{}
}

// Written is the time of the last write that the object records. kubectl hides
// managed fields by default, and then it is the time of creation.
func (m *Meta) Written() time.Time {
	last := m.Created
	for _, f := range m.ManagedFields {
		last = Latest(last, f.Time)
	}
	return last
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Condition is one entry of status.conditions.
type Condition struct {
	Type               string    `json:"type"`
	Status             string    `json:"status"`
	Reason             string    `json:"reason"`
	Message            string    `json:"message"`
	LastTransitionTime time.Time `json:"lastTransitionTime"`
	HasGeneration      Written   `json:"observedGeneration"`
}

// Written says that a field is there, whatever its value.
type Written bool

// UnmarshalJSON implements json.Unmarshaler.
func (w *Written) UnmarshalJSON(value []byte) error {
	*w = string(value) != "null"
	return nil
}

// Conditions is status.conditions.
type Conditions []Condition

// Index returns the position of the condition of that type, or -1.
func (cs Conditions) Index(conditionType string) int {
	return slices.IndexFunc(cs, func(c Condition) bool { return c.Type == conditionType })
}

// Get returns the condition of that type, or the zero Condition.
func (cs Conditions) Get(conditionType string) Condition {
	if i := cs.Index(conditionType); i >= 0 {
		return cs[i]
	}
	return Condition{}
}

// True reports whether the condition of that type holds.
func (cs Conditions) True(conditionType string) bool { return cs.Get(conditionType).Status == "True" }

// False reports whether the condition of that type is there, and does not hold.
func (cs Conditions) False(conditionType string) bool { return cs.Get(conditionType).Status == "False" }

// ConditionsOf returns an object's status.conditions, if its type has them.
func ConditionsOf(o Object) Conditions {
	switch o := o.(type) {
	case *Other:
		return o.Conditions
	case *Pod:
		return o.Status.Conditions
	case *Node:
		return o.Status.Conditions
	case *Namespace:
		return o.Status.Conditions
	case *ReplicaSet:
		return o.Status.Conditions
	case *APIService:
		return o.Status.Conditions
	case *Definition:
		return o.Status.Conditions
	case *NodeClaim:
		return o.Status.Conditions
	case *NodePool:
		return o.Status.Conditions
	case *Workload:
		return o.Status.Conditions
	case *LocalQueue:
		return o.Status.Conditions
	case *ClusterQueue:
		return o.Status.Conditions
	case *Provisioning:
		return o.Status.Conditions
	}
	return nil
}
