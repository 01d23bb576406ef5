package format

import "github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"

// Observation is a variable that is read from the cluster when an expression
// needs it. It has one of kind, writes and value.
type Observation struct {
	document.Place
	// Kind selects a list of objects, sorted by name. Of a kind that has no
	// namespace, those are the objects that have the trial's name somewhere in them.
	Kind Kind `yaml:"kind"`
	// Name selects the one object of that name, or null.
	Name Template `yaml:"name"`
	// Namespace is where to look. The default is the trial's.
	Namespace Template `yaml:"namespace"`
	// Labels keeps the objects that have these labels.
	Labels map[string]Template `yaml:"labels"`
	// Owner keeps the objects that have an owner of this name.
	Owner Template `yaml:"owner"`
	// Writes selects the list of the trial's answered writes so far, oldest first.
	// Each has client, verb, resource, subresource, name, status, object and response.
	Writes *Writes `yaml:"writes"`
	// Where keeps the objects or writes for which this condition on object or write holds.
	Where Expression `yaml:"where"`
	// One gives the only item, or null, in place of a list. More than one is a failure.
	One bool `yaml:"one"`
	// Value is an expression, to which the observation gives a name.
	Value Expression `yaml:"value" is:"short"`
}

// Writes selects requests that passed the proxy.
type Writes struct {
	document.Place
	// Client is a subject, a fake or an actor.
	Client string `yaml:"client"`
	// Verb is the kind of write.
	Verb string `yaml:"verb" oneOf:"create,update,patch,apply,delete,deletecollection"`
	// Resource is a lower-case plural, such as pods.
	Resource string `yaml:"resource"`
	// Subresource is one such as status.
	Subresource string `yaml:"subresource"`
	// Status is the HTTP status of the answer.
	Status int `yaml:"status"`
}
