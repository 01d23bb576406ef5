package objects

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Node is a v1 Node.
type Node struct {
	Meta `json:"metadata"`
	Spec struct {
		ProviderID    string
		Unschedulable bool
		Taints        []Taint
	}
	Status struct {
		Capacity, Allocatable Map
		Conditions            Conditions
	}
}

// Taint is a taint of a node or of a device.
type Taint struct {
	Key, Value, Effect string
	TimeAdded          time.Time
}

// Namespace is a v1 Namespace.
type Namespace struct {
	Meta   `json:"metadata"`
	Spec   struct{ Finalizers []string }
	Status struct{ Conditions Conditions }
}

// ReplicaSet is an apps/v1 ReplicaSet.
type ReplicaSet struct {
	Meta   `json:"metadata"`
	Spec   struct{ Replicas *int }
	Status struct {
		Replicas, ReadyReplicas int
		Conditions              Conditions
	}
}

// Wanted is spec.replicas, with its default.
func (r *ReplicaSet) Wanted() int {
	if r.Spec.Replicas == nil {
		return 1
	}
	return *r.Spec.Replicas
}

// Budget is a PodDisruptionBudget.
type Budget struct {
	Meta `json:"metadata"`
	Spec struct {
		Selector                   *metav1.LabelSelector
		UnhealthyPodEvictionPolicy string
	}
	Status *struct {
		CurrentHealthy, DesiredHealthy, ExpectedPods, DisruptionsAllowed int
		Conditions                                                       Conditions
	}
}

// Reference names another object.
type Reference struct{ APIVersion, Kind, Namespace, Name, UID string }

// Event is an Event of either of its two API groups.
type Event struct {
	Meta
	About           Reference
	Warning         bool
	Reason, Message string
	First, Last     time.Time
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (e *Event) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var written struct {
		Metadata                                          Meta
		InvolvedObject, Regarding                         Reference
		Type, Reason, Message, Note                       string
		FirstTimestamp, LastTimestamp, EventTime          time.Time
		DeprecatedFirstTimestamp, DeprecatedLastTimestamp time.Time
		Series                                            struct{ LastObservedTime time.Time }
	}
	err := json.UnmarshalDecode(d, &written)
	e.Meta = written.Metadata
	e.ManagedFields = nil
	e.About = cmp.Or(written.InvolvedObject, written.Regarding)
	e.Warning = written.Type == "Warning"
	e.Reason = written.Reason
	e.Message = cmp.Or(written.Message, written.Note)
	e.First = cmp.Or(written.FirstTimestamp, written.DeprecatedFirstTimestamp, written.EventTime, e.Created)
	e.Last = cmp.Or(written.Series.LastObservedTime, written.LastTimestamp, written.DeprecatedLastTimestamp, e.First)
	return err
}

// Kind implements Object.
func (*Node) Kind() Kind { return KindNode }

// Kind implements Object.
func (*Namespace) Kind() Kind { return KindNamespace }

// Kind implements Object.
func (*ReplicaSet) Kind() Kind { return KindReplicaSet }

// Kind implements Object.
func (*Budget) Kind() Kind { return KindBudget }

// Kind implements Object.
func (*Event) Kind() Kind { return KindEvent }
