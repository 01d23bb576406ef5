// Package objects holds the few fields of each Kubernetes kind that the rules
// read, and a snapshot of a cluster made of them. The types accept every API
// version that their Kind lists, and ignore all other fields.
package objects

import (
	"encoding/json"
	"strings"
)

// Kind is a kind of object that some rule reads.
type Kind string

// The kinds, spelled as Kubernetes spells them.
const (
	KindPod          Kind = "Pod"
	KindNode         Kind = "Node"
	KindNamespace    Kind = "Namespace"
	KindReplicaSet   Kind = "ReplicaSet"
	KindClaim        Kind = "ResourceClaim"
	KindSlice        Kind = "ResourceSlice"
	KindNodeClaim    Kind = "NodeClaim"
	KindWorkload     Kind = "Workload"
	KindLocalQueue   Kind = "LocalQueue"
	KindClusterQueue Kind = "ClusterQueue"
	KindProvisioning Kind = "ProvisioningRequest"
)

// API says where a kind is served.
type API struct {
	Group    string
	Resource string
	// Versions are those that the kind's type understands, best first.
	Versions   []string
	Namespaced bool
	new        func() Object
	page       func([]byte) ([]Object, string, error)
}

// API returns where the kind is served, or the zero API if no rule reads it.
func (k Kind) API() API {
	const namespaced, global = true, false
	switch k {
	case KindPod:
		return api[Pod]("", "pods", namespaced, "v1")
	case KindNode:
		return api[Node]("", "nodes", global, "v1")
	case KindNamespace:
		return api[Namespace]("", "namespaces", global, "v1")
	case KindReplicaSet:
		return api[ReplicaSet]("apps", "replicasets", namespaced, "v1")
	case KindClaim:
		return api[Claim]("resource.k8s.io", "resourceclaims", namespaced, "v1", "v1beta2", "v1beta1")
	case KindSlice:
		return api[Slice]("resource.k8s.io", "resourceslices", global, "v1", "v1beta2", "v1beta1")
	case KindNodeClaim:
		return api[NodeClaim]("karpenter.sh", "nodeclaims", global, "v1", "v1beta1")
	case KindWorkload:
		return api[Workload]("kueue.x-k8s.io", "workloads", namespaced, "v1beta2", "v1beta1")
	case KindLocalQueue:
		return api[LocalQueue]("kueue.x-k8s.io", "localqueues", namespaced, "v1beta2", "v1beta1")
	case KindClusterQueue:
		return api[ClusterQueue]("kueue.x-k8s.io", "clusterqueues", global, "v1beta2", "v1beta1")
	case KindProvisioning:
		return api[Provisioning]("autoscaling.x-k8s.io", "provisioningrequests", namespaced, "v1", "v1beta1")
	}
	return API{}
}

func api[T any, P interface {
	*T
	Object
}](group, resource string, namespaced bool, versions ...string) API {
	return API{
		Group: group, Resource: resource, Versions: versions, Namespaced: namespaced,
		new: func() Object { return P(new(T)) },
		page: func(data []byte) ([]Object, string, error) {
			var page struct {
				Metadata struct{ Continue string }
				Items    []P
			}
			err := json.Unmarshal(data, &page)
			items := make([]Object, 0, len(page.Items))
			for _, item := range page.Items {
				if item != nil {
					items = append(items, item)
				}
			}
			return items, page.Metadata.Continue, err
		},
	}
}

// Known reports whether some rule reads this kind.
func (a API) Known() bool { return a.Resource != "" }

// String is the name that kubectl accepts, such as "workloads.kueue.x-k8s.io".
func (a API) String() string { return strings.TrimSuffix(a.Resource+"."+a.Group, ".") }

// Decode reads one object from JSON.
func (a API) Decode(data []byte) (Object, error) {
	o := a.new()
	return o, json.Unmarshal(data, o)
}

// DecodePage reads one page of a list, and returns the token for the next.
func (a API) DecodePage(data []byte) (items []Object, next string, err error) {
	return a.page(data)
}
