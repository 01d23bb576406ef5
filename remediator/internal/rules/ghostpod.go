package rules

import (
	"slices"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func ghostPod() Rule {
	return Rule{
		Name:    "ghost-pod",
		Title:   "Pod that the kubelet refused stays behind for good",
		Subject: objects.KindPod,
		Reads:   []objects.Kind{objects.KindReplicaSet, objects.KindNamespace},
		Upstream: Upstream{
			URL:       "https://github.com/kubernetes/kubernetes/issues/125579",
			FixedIn:   "no release; drain a node before rebooting it",
			Reproduce: "wedge run ghost-pod",
		},
		Cause: "After a reboot the kubelet admits its pods before the device plugin has registered, and refuses those that need a device. " +
			"Their ReplicaSet replaces them but never deletes them. The same goes for OutOf<resource>, NodeAffinity and TopologyAffinityError.",
		Repair:       "Delete the failed pod once its ReplicaSet has all its replicas ready. The ReplicaSet stays: it is the rollback history.",
		Irreversible: true,
		Undo:         "The pod could never have run again. Its status is in the backup; logs from before the reboot are lost.",
		LeftAlone: []string{
			"bare pods",
			"pods of Jobs and operators, whose owners count failures",
			"pods whose replacements are not ready",
			"pods on a node that has refused a new pod within --min-age",
		},
		writes:   []rbacv1.PolicyRule{right(objects.KindPod, "", "delete")},
		judge:    func(in *inspection, o objects.Object) *Finding { return judgePod(in, o.(*objects.Pod)) },
		recovery: func(in *inspection, f *Finding) Recovery { return objectWent(in, f, "The pod") },
	}
}

// rejected reports whether the kubelet refused to admit the pod.
func rejected(p *objects.Pod) bool {
	reason := p.Status.Reason
	return p.Status.Phase == "Failed" && (strings.HasPrefix(reason, "OutOf") ||
		slices.Contains([]string{"UnexpectedAdmissionError", "NodeAffinity", "TopologyAffinityError"}, reason))
}

func judgePod(in *inspection, pod *objects.Pod) *Finding {
	owner := pod.Controller()
	if !rejected(pod) || pod.Deleting() || !owner.Is("apps", "ReplicaSet") {
		return nil
	}
	f := &Finding{Since: in.refusedBy(pod)}
	f.note("node %s refused it with %s: %s", pod.Spec.NodeName, pod.Status.Reason, pod.Status.Message)

	set, presence := objects.Get[*objects.ReplicaSet](in, pod.Namespace, owner.Name)
	switch {
	case presence == objects.Unknown:
		f.note("its ReplicaSet %s was not seen", owner.Name)
		return f.suspect(toProve("that its replacements are ready", objects.KindReplicaSet))
	case presence == objects.Absent || set.UID != owner.UID:
		f.note("its ReplicaSet %s is gone", owner.Name)
		return f.suspect("The garbage collector should delete it. Check that kube-controller-manager is healthy.")
	}
	f.note("its ReplicaSet %s has %d of %d replicas ready", set.Name, set.Status.ReadyReplicas, set.Wanted())

	if last := in.newestRejected(pod.Spec.NodeName); last != nil && in.young(last.Created) {
		f.note("the node also refused %s, made at %s, with %s: %s", last.Path(), stamp(last.Created), last.Status.Reason, last.Status.Message)
		return f.withhold("The node is still refusing new pods, and these are the evidence. Mend the cause, or cordon the node.")
	}
	if set.Status.ReadyReplicas < set.Wanted() {
		return f.withhold("The replacements are not ready yet, and this pod may tell why. It can go once they are.")
	}
	return f.repair("Delete the failed pod.", pod, Write{})
}

// refusedBy returns the latest time at which the kubelet can have refused a pod.
// The kubelet keeps an old pod's startTime and often writes no condition, so
// only the managed fields date its write, and kubectl hides those. The next
// best is the newest pod of the same owner: a replacement is made at once.
func (in *inspection) refusedBy(pod *objects.Pod) time.Time {
	since := objects.Latest(pod.Changed(), pod.Written())
	if len(pod.ManagedFields) > 0 || pod.Status.Conditions.Get("Ready").Reason == "PodFailed" {
		return since
	}
	if in.newestPods[pod.Namespace] == nil {
		byOwner := map[string]time.Time{}
		for _, sibling := range objects.List[*objects.Pod](in, pod.Namespace) {
			if owner := sibling.Controller().UID; !rejected(sibling) {
				byOwner[owner] = objects.Latest(byOwner[owner], sibling.Created)
			}
		}
		in.newestPods[pod.Namespace] = byOwner
	}
	return objects.Latest(since, in.newestPods[pod.Namespace][pod.Controller().UID])
}

func (in *inspection) newestRejected(node string) *objects.Pod {
	newest, done := in.lastRejected[node]
	if done {
		return newest
	}
	for _, pod := range objects.OnNode[*objects.Pod](in, node) {
		if rejected(pod) && (newest == nil || pod.Created.After(newest.Created)) {
			newest = pod
		}
	}
	in.lastRejected[node] = newest
	return newest
}
