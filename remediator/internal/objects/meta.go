package objects

import (
	"slices"
	"strings"
	"time"
)

// SkipAnnotation opts an object, or a whole namespace, out of repairs.
const SkipAnnotation = "unwedge.wedge-k8s.github.io/skip"

// Object is a pointer to one of this package's kinds.
type Object interface {
	// Kind may be called on a nil pointer.
	Kind() Kind
	Metadata() *Meta
}

// Meta is an object's metadata.
type Meta struct {
	Namespace       string
	Name            string
	UID             string
	ResourceVersion string
	Created         time.Time `json:"creationTimestamp"`
	Deleted         time.Time `json:"deletionTimestamp"`
	Finalizers      []string
	Labels          map[string]string
	Annotations     struct {
		Skip *string `json:"unwedge.wedge-k8s.github.io/skip"`
	}
	OwnerReferences []Owner
	ManagedFields   []struct{ Time time.Time }
}

// Owner is an owner reference.
type Owner struct {
	APIVersion string
	Kind       string
	Name       string
	UID        string
	Controller bool
}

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
	return m.Annotations.Skip != nil && !strings.EqualFold(*m.Annotations.Skip, "false")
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
	Type               string
	Status             string
	Reason             string
	LastTransitionTime time.Time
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
