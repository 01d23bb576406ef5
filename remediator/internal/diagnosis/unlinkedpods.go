package diagnosis

import (
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// unlinkedPods returns the pods whose labels say that they are this owner's,
// though an owner between the two was not read, as in a dump of JobSets and pods.
func (w *walk) unlinkedPods(owner objects.Object) []*objects.Pod {
	kind := owner.Kind().Name()
	if kind != "Deployment" && kind != "JobSet" && kind != "LeaderWorkerSet" {
		return nil
	}
	m := owner.Metadata()
	var pods []*objects.Pod
	for _, pod := range grouped(w, "pods by distant owner", m.Namespace, distantOwners)[kind+"/"+m.Name] {
		if w.unreadBetween(pod, owner) {
			pods = append(pods, pod)
		}
	}
	return pods
}

// distantOwners returns, as Kind/name, the owners of its owners that a pod's labels name.
func distantOwners(pod *objects.Pod) []string {
	var owners []string
	if name := pod.Labels.Get("jobset.sigs.k8s.io/jobset-name"); name != "" {
		owners = append(owners, "JobSet/"+name)
	}
	if name := pod.Labels.Get("leaderworkerset.sigs.k8s.io/name"); name != "" {
		owners = append(owners, "LeaderWorkerSet/"+name)
	}
	if ref := pod.Controller(); ref.Is("apps", "ReplicaSet") {
		if name, ok := strings.CutSuffix(ref.Name, "-"+pod.Labels.Get("pod-template-hash")); ok {
			owners = append(owners, "Deployment/"+name)
		}
	}
	return owners
}

// unreadBetween reports whether the controllers above an object lead to one that was not read before they lead to top.
func (w *walk) unreadBetween(o, top objects.Object) bool {
	for range maxDepth {
		ref := o.Metadata().Controller()
		if ref.Name == "" {
			break
		}
		owner, presence := w.owner(o, ref)
		if presence != objects.Present || refOf(owner) == refOf(top) {
			return presence == objects.Unknown
		}
		o = owner
	}
	return false
}
