package objects

// Presence is the answer to "is there such an object?".
type Presence int

// "Could not look" is an answer of its own, so that no rule takes it for "gone".
const (
	Unknown Presence = iota
	Absent
	Present
)

// View is what a rule can see of a cluster. Lists are sorted by namespace and
// name, and must not be changed.
type View interface {
	Get(kind Kind, namespace, name string) (Object, Presence)
	// List returns the objects of one namespace, or of all for "".
	List(kind Kind, namespace string) []Object
	// OnNode returns the Pods or ResourceSlices of a node.
	OnNode(kind Kind, node string) []Object
	// Machine finds a Node by its name or its provider ID; either may be empty.
	Machine(name, providerID string) Presence
}

// Get is View.Get with a type.
func Get[T Object](v View, namespace, name string) (T, Presence) {
	var none T
	o, presence := v.Get(none.Kind(), namespace, name)
	if presence != Present {
		return none, presence
	}
	return o.(T), Present
}

// List is View.List with a type.
func List[T Object](v View, namespace string) []T {
	var none T
	return typed[T](v.List(none.Kind(), namespace))
}

// OnNode is View.OnNode with a type.
func OnNode[T Object](v View, node string) []T {
	var none T
	return typed[T](v.OnNode(none.Kind(), node))
}

func typed[T Object](list []Object) []T {
	out := make([]T, len(list))
	for i, o := range list {
		out[i] = o.(T)
	}
	return out
}

// Coverage says how much of a kind was read.
type Coverage int

// The degrees of coverage, from the least.
const (
	Unread Coverage = iota
	// Vouched is for a kind of which files hold nothing, though the user says
	// that they hold the whole cluster. It may as well have been forgotten.
	Vouched
	Partial
	Whole
)
