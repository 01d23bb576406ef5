// Package objects turns a Kubernetes object of any kind into the few fields
// that rules and diagnoses read, and holds a snapshot of a cluster made of
// them. A kind has a type of its own only where more is needed than Other has.
package objects

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a kind of object. Those below are spelled as Kubernetes spells them.
// Any other also has its group, as in "Job.batch.volcano.sh", since kinds of
// different groups share names.
type Kind string

// The kinds that some rule or diagnosis asks for by name.
const (
	KindPod               Kind = "Pod"
	KindNode              Kind = "Node"
	KindNamespace         Kind = "Namespace"
	KindEvent             Kind = "Event"
	KindSecret            Kind = "Secret"
	KindService           Kind = "Service"
	KindEndpointSlice     Kind = "EndpointSlice"
	KindReplicaSet        Kind = "ReplicaSet"
	KindDeployment        Kind = "Deployment"
	KindStatefulSet       Kind = "StatefulSet"
	KindDaemonSet         Kind = "DaemonSet"
	KindJob               Kind = "Job"
	KindBudget            Kind = "PodDisruptionBudget"
	KindVolumeClaim       Kind = "PersistentVolumeClaim"
	KindVolume            Kind = "PersistentVolume"
	KindAttachment        Kind = "VolumeAttachment"
	KindSnapshot          Kind = "VolumeSnapshot"
	KindStorageClass      Kind = "StorageClass"
	KindAPIService        Kind = "APIService"
	KindDefinition        Kind = "CustomResourceDefinition"
	KindValidatingWebhook Kind = "ValidatingWebhookConfiguration"
	KindMutatingWebhook   Kind = "MutatingWebhookConfiguration"
	KindClaim             Kind = "ResourceClaim"
	KindClaimTemplate     Kind = "ResourceClaimTemplate"
	KindSlice             Kind = "ResourceSlice"
	KindDeviceClass       Kind = "DeviceClass"
	KindComputeDomain     Kind = "ComputeDomain"
	KindNodeClaim         Kind = "NodeClaim"
	KindNodePool          Kind = "NodePool"
	KindWorkload          Kind = "Workload"
	KindLocalQueue        Kind = "LocalQueue"
	KindClusterQueue      Kind = "ClusterQueue"
	KindFlavor            Kind = "ResourceFlavor"
	KindCheck             Kind = "AdmissionCheck"
	KindProvisioning      Kind = "ProvisioningRequest"
	KindCoschedulingGroup Kind = "PodGroup.scheduling.x-k8s.io"
	KindVolcanoGroup      Kind = "PodGroup.scheduling.volcano.sh"
	KindVolcanoQueue      Kind = "Queue.scheduling.volcano.sh"
)

// API says where a kind is served.
type API struct {
	Group    string
	Resource string
	// Versions are those that the kind's type understands, best first. None
	// means any: only a kind that a repair rests on must be of a known version.
	Versions   []string
	Namespaced bool
	// new is nil for a kind that is read as an Other.
	new func() Object
}

// API returns where the kind is served, or the zero API if it is not one of the constants.
func (k Kind) API() API {
	const namespaced, global = true, false
	const kueue, dra, storage = "kueue.x-k8s.io", "resource.k8s.io", "storage.k8s.io"
	switch k {
	case KindPod:
		return typedAPI[Pod]("", "pods", namespaced, "v1")
	case KindNode:
		return typedAPI[Node]("", "nodes", global, "v1")
	case KindNamespace:
		return typedAPI[Namespace]("", "namespaces", global, "v1")
	case KindEvent:
		return typedAPI[Event]("", "events", namespaced)
	case KindSecret:
		return API{Resource: "secrets", Namespaced: true}
	case KindService:
		return typedAPI[Service]("", "services", namespaced)
	case KindEndpointSlice:
		return typedAPI[EndpointSlice]("discovery.k8s.io", "endpointslices", namespaced)
	case KindReplicaSet:
		return typedAPI[ReplicaSet]("apps", "replicasets", namespaced, "v1")
	case KindDeployment:
		return API{Group: "apps", Resource: "deployments", Namespaced: true}
	case KindStatefulSet:
		return API{Group: "apps", Resource: "statefulsets", Namespaced: true}
	case KindDaemonSet:
		return API{Group: "apps", Resource: "daemonsets", Namespaced: true}
	case KindJob:
		return API{Group: "batch", Resource: "jobs", Namespaced: true}
	case KindBudget:
		return typedAPI[Budget]("policy", "poddisruptionbudgets", namespaced)
	case KindVolumeClaim:
		return typedAPI[VolumeClaim]("", "persistentvolumeclaims", namespaced)
	case KindVolume:
		return typedAPI[Volume]("", "persistentvolumes", global)
	case KindAttachment:
		return typedAPI[Attachment](storage, "volumeattachments", global)
	case KindSnapshot:
		return API{Group: "snapshot.storage.k8s.io", Resource: "volumesnapshots", Namespaced: true}
	case KindStorageClass:
		return API{Group: storage, Resource: "storageclasses"}
	case KindAPIService:
		return typedAPI[APIService]("apiregistration.k8s.io", "apiservices", global)
	case KindDefinition:
		return typedAPI[Definition]("apiextensions.k8s.io", "customresourcedefinitions", global)
	case KindValidatingWebhook:
		return typedAPI[ValidatingWebhooks]("admissionregistration.k8s.io", "validatingwebhookconfigurations", global)
	case KindMutatingWebhook:
		return typedAPI[MutatingWebhooks]("admissionregistration.k8s.io", "mutatingwebhookconfigurations", global)
	case KindClaim:
		return typedAPI[Claim](dra, "resourceclaims", namespaced, "v1", "v1beta2", "v1beta1")
	case KindClaimTemplate:
		return API{Group: dra, Resource: "resourceclaimtemplates", Namespaced: true}
	case KindSlice:
		return typedAPI[Slice](dra, "resourceslices", global, "v1", "v1beta2", "v1beta1")
	case KindDeviceClass:
		return typedAPI[DeviceClass](dra, "deviceclasses", global)
	case KindComputeDomain:
		return API{Group: "resource.nvidia.com", Resource: "computedomains", Namespaced: true}
	case KindNodeClaim:
		return typedAPI[NodeClaim]("karpenter.sh", "nodeclaims", global, "v1", "v1beta1")
	case KindNodePool:
		return typedAPI[NodePool]("karpenter.sh", "nodepools", global)
	case KindWorkload:
		return typedAPI[Workload](kueue, "workloads", namespaced, "v1beta2", "v1beta1")
	case KindLocalQueue:
		return typedAPI[LocalQueue](kueue, "localqueues", namespaced, "v1beta2", "v1beta1")
	case KindClusterQueue:
		return typedAPI[ClusterQueue](kueue, "clusterqueues", global, "v1beta2", "v1beta1")
	case KindFlavor:
		return API{Group: kueue, Resource: "resourceflavors"}
	case KindCheck:
		return API{Group: kueue, Resource: "admissionchecks"}
	case KindProvisioning:
		return typedAPI[Provisioning]("autoscaling.x-k8s.io", "provisioningrequests", namespaced, "v1", "v1beta1")
	case KindCoschedulingGroup:
		return API{Group: "scheduling.x-k8s.io", Resource: "podgroups", Namespaced: true}
	case KindVolcanoGroup:
		return API{Group: "scheduling.volcano.sh", Resource: "podgroups", Namespaced: true}
	case KindVolcanoQueue:
		return API{Group: "scheduling.volcano.sh", Resource: "queues"}
	}
	return API{}
}

func typedAPI[T any, P interface {
	*T
	Object
}](group, resource string, namespaced bool, versions ...string) API {
	return API{
		Group: group, Resource: resource, Versions: versions, Namespaced: namespaced,
		new: func() Object { return P(new(T)) },
	}
}

// KindOf returns the kind that has this name in this API group.
func KindOf(group, name string) Kind {
	api := Kind(name).API()
	switch {
	case api.Known() && api.Group == group, !api.Known() && group == "":
		return Kind(name)
	case name == "Event" && group == "events.k8s.io": // the same objects, under other field names
		return KindEvent
	}
	return Kind(name + "." + group)
}

// Name is the kind without its group.
func (k Kind) Name() string {
	name, _, _ := strings.Cut(string(k), ".")
	return name
}

// Group is the kind's API group.
func (k Kind) Group() string {
	if _, group, qualified := strings.Cut(string(k), "."); qualified {
		return group
	}
	return k.API().Group
}

// Resource is the kind's name for kubectl. For a kind that is not one of the
// constants, it is the usual plural.
func (k Kind) Resource() string {
	if api := k.API(); api.Known() {
		return api.String()
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: k.Name()})
	return API{Group: k.Group(), Resource: plural.Resource}.String()
}

// Known reports whether the kind is one of the constants.
func (a API) Known() bool { return a.Resource != "" }

// Reads reports whether the kind's type understands that version.
func (a API) Reads(version string) bool {
	return len(a.Versions) == 0 || slices.Contains(a.Versions, version)
}

// String is the name that kubectl accepts, such as "workloads.kueue.x-k8s.io".
func (a API) String() string { return strings.TrimSuffix(a.Resource+"."+a.Group, ".") }
