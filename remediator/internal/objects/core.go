package objects

import (
	"encoding/json"
	"time"
)

// Pod is a v1 Pod.
type Pod struct {
	Meta `json:"metadata"`
	Spec struct {
		NodeName       string
		ResourceClaims []struct{ ResourceClaimName string }
	}
	Status struct {
		Phase                 string
		Reason                string
		Message               string
		StartTime             time.Time
		ResourceClaimStatuses []struct{ ResourceClaimName string }
		ContainerStatuses     []struct {
			State struct {
				Running    struct{ StartedAt time.Time }
				Terminated struct{ FinishedAt time.Time }
			}
		}
	}
}

// Finished reports whether the pod will never run again.
func (p *Pod) Finished() bool { return p.Status.Phase == "Succeeded" || p.Status.Phase == "Failed" }

// Changed is when the pod, or any of its containers, last started or ended.
func (p *Pod) Changed() time.Time {
	last := Latest(p.Created, p.Status.StartTime)
	for _, c := range p.Status.ContainerStatuses {
		last = Latest(last, Latest(c.State.Running.StartedAt, c.State.Terminated.FinishedAt))
	}
	return last
}

// Claims names the pod's ResourceClaims, its own and those made from templates.
func (p *Pod) Claims() []string {
	var names []string
	for _, list := range [][]struct{ ResourceClaimName string }{p.Spec.ResourceClaims, p.Status.ResourceClaimStatuses} {
		for _, c := range list {
			if c.ResourceClaimName != "" {
				names = append(names, c.ResourceClaimName)
			}
		}
	}
	return names
}

// Node is a v1 Node.
type Node struct {
	Meta   `json:"metadata"`
	Spec   struct{ ProviderID string }
	Status struct {
		Capacity   map[string]json.RawMessage
		Conditions Conditions
	}
}

// Namespace is a v1 Namespace.
type Namespace struct {
	Meta `json:"metadata"`
}

// ReplicaSet is an apps/v1 ReplicaSet.
type ReplicaSet struct {
	Meta   `json:"metadata"`
	Spec   struct{ Replicas *int }
	Status struct{ ReadyReplicas int }
}

// Wanted is spec.replicas, with its default.
func (r *ReplicaSet) Wanted() int {
	if r.Spec.Replicas == nil {
		return 1
	}
	return *r.Spec.Replicas
}

// Kind implements Object.
func (*Pod) Kind() Kind { return KindPod }

// Kind implements Object.
func (*Node) Kind() Kind { return KindNode }

// Kind implements Object.
func (*Namespace) Kind() Kind { return KindNamespace }

// Kind implements Object.
func (*ReplicaSet) Kind() Kind { return KindReplicaSet }
