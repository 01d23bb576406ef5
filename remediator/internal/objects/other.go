package objects

import (
	"cmp"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Other is an object of any kind that has no type of its own. Its fields are
// those that Kubernetes' conventions and the common batch operators share.
// One that a kind lacks, or gives another shape, is left empty.
type Other struct {
	Meta
	kind Kind

	// Suspended is spec.suspend, spec.runPolicy.suspend or spec.paused.
	Suspended bool
	// Paused is spec.paused alone.
	Paused bool
	// Queue is the queue of a Volcano Job or PodGroup.
	Queue string
	// Node is the node of a Cluster API Machine.
	Node string
	// Source is the PersistentVolumeClaim of a VolumeSnapshot that is not ready to use.
	Source string
	// Content is the VolumeSnapshotContent of a VolumeSnapshot.
	Content string
	// HasAddresses says that an Endpoints object lists a ready address.
	HasAddresses bool
	// Resources are the least that a PodGroup needs, or the most that a Volcano Queue gives.
	Resources Map
	// ManagedBy is spec.managedBy or spec.controllerName.
	ManagedBy string
	// Wanted is how many pods there should be, and Have and Ready how many
	// there are. Wanted is 0 if the object does not say.
	Wanted, Have, Ready int
	// ScaledToZero says that the spec asks for no pod.
	ScaledToZero bool

	// HasStatus is false for a manifest, and until a controller has written one.
	HasStatus bool
	// Phase is the one word in which the kind gives its state, if it has one.
	Phase           string
	Reason, Message string
	// Started is status.startTime, or when the phase began.
	Started    time.Time
	Conditions Conditions
}

// Kind implements Object.
func (o *Other) Kind() Kind { return o.kind }

type writtenSpec struct {
	Source                    looseObject[struct{ PersistentVolumeClaimName looseText }]
	Suspend, Paused           looseText
	RunPolicy                 looseObject[struct{ Suspend looseText }]
	Queue                     looseText
	ControllerName, ManagedBy looseText
	Replicas, MinMember       looseText
	MinResources, Capability  looseObject[Map]
	Parallelism               looseText
}

type writtenStatus struct {
	NodeRef                             looseObject[struct{ Name looseText }]
	Error                               looseObject[struct{ Message looseText }]
	ReadyToUse                          looseText
	Phase, Status, JobDeploymentStatus  looseText
	State                               looseState
	ApplicationState                    looseObject[struct{ State, ErrorMessage looseText }]
	BoundVolumeSnapshotContentName      looseText
	FailureMessage, ErrorMessage        looseText
	Reason, Message                     looseText
	StartTime                           looseText
	Conditions                          looseConditions
	Replicas, ReadyReplicas             looseText
	Active, Ready                       looseText
	DesiredNumberScheduled              looseText
	CurrentNumberScheduled, NumberReady looseText
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *Other) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var written struct {
		Metadata Meta
		Spec     looseObject[writtenSpec]
		Status   looseObject[writtenStatus]
		Subsets  looseList[struct{ Addresses looseList[struct{}] }]
	}
	err := json.UnmarshalDecode(d, &written)
	spec := &written.Spec.fields
	status := &written.Status.fields

	o.Meta = written.Metadata
	o.Suspended = spec.Suspend == "true" || spec.Paused == "true" || spec.RunPolicy.fields.Suspend == "true"
	o.Paused = spec.Paused == "true"
	o.Queue = string(spec.Queue)
	o.Resources = cmp.Or(spec.MinResources.fields, spec.Capability.fields)
	o.ManagedBy = string(cmp.Or(spec.ControllerName, spec.ManagedBy))
	o.Wanted = cmp.Or(spec.Replicas, spec.Parallelism, spec.MinMember, status.DesiredNumberScheduled).number()
	o.ScaledToZero = cmp.Or(spec.Replicas, spec.Parallelism) == "0"
	o.Have = cmp.Or(status.Replicas, status.Active, status.CurrentNumberScheduled).number()
	o.Ready = cmp.Or(status.ReadyReplicas, status.NumberReady, status.Ready).number()
	o.HasStatus = written.Status.present
	o.Phase = string(cmp.Or(status.Phase, status.JobDeploymentStatus, status.State.Phase, status.ApplicationState.fields.State, status.Status))
	o.Reason = string(cmp.Or(status.Reason, status.State.Reason))
	o.Message = string(cmp.Or(status.Message, status.State.Message, status.Error.fields.Message,
		status.ApplicationState.fields.ErrorMessage, status.FailureMessage, status.ErrorMessage))
	o.Content = string(status.BoundVolumeSnapshotContentName)
	for _, subset := range written.Subsets {
		o.HasAddresses = o.HasAddresses || len(subset.fields.Addresses) > 0
	}
	o.Node = string(status.NodeRef.fields.Name)
	if status.ReadyToUse != "true" {
		o.Source = string(spec.Source.fields.PersistentVolumeClaimName)
	}
	o.Started = cmp.Or(status.State.LastTransitionTime, status.StartTime).time()
	o.Conditions = Conditions(status.Conditions)
	return err
}

// looseText is a scalar as text. Any other value leaves it empty.
type looseText string

func (t *looseText) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	text, err := readText(d)
	*t = looseText(text)
	return err
}

func (t looseText) number() int {
	n, _ := strconv.Atoi(string(t))
	return n
}

func (t looseText) time() time.Time {
	parsed, _ := time.Parse(time.RFC3339, string(t))
	return parsed
}

// looseObject is a JSON object. Any other value leaves it empty.
type looseObject[T any] struct {
	fields  T
	present bool
}

func (o *looseObject[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	o.present = true
	return json.UnmarshalDecode(d, &o.fields)
}

// looseList is a JSON array of objects. Any other value leaves it empty.
type looseList[T any] []looseObject[T]

func (l *looseList[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '[' {
		return d.SkipValue()
	}
	return json.UnmarshalDecode(d, (*[]looseObject[T])(l))
}

// looseState is status.state, which is a word in some kinds and an object in others.
type looseState struct{ Phase, Reason, Message, LastTransitionTime looseText }

func (s *looseState) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return s.Phase.UnmarshalJSONFrom(d)
	}
	type plain looseState
	return json.UnmarshalDecode(d, (*plain)(s))
}

// looseConditions keeps the entries of status.conditions that have a type.
type looseConditions Conditions

func (cs *looseConditions) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var entries looseList[struct{ Type, Status, Reason, Message, LastTransitionTime looseText }]
	err := json.UnmarshalDecode(d, &entries)
	for _, entry := range entries {
		if c := entry.fields; c.Type != "" {
			*cs = append(*cs, Condition{
				Type: string(c.Type), Status: string(c.Status), Reason: string(c.Reason), Message: string(c.Message), LastTransitionTime: c.LastTransitionTime.time(),
			})
		}
	}
	return err
}
