package rules

import (
	"slices"
	"strings"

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
		Repair: "Delete the failed pod once its ReplicaSet has all its replicas ready. The ReplicaSet stays: it is the rollback history.",
		Undo:   "None, but the pod could never have run again. Its status is in the backup; logs from before the reboot are lost.",
		LeftAlone: []string{
			"bare pods",
			"pods of Jobs and operators, whose owners count failures",
			"pods whose replacements are not ready",
			"pods on a node that has refused a new pod within --min-age",
		},
		writes: []rbacv1.PolicyRule{right(objects.KindPod, "", "delete")},
		judge:  func(l *look, o objects.Object) *Finding { return judgePod(l, o.(*objects.Pod)) },
	}
}

// rejected reports whether the kubelet refused to admit the pod.
func rejected(p *objects.Pod) bool {
	reason := p.Status.Reason
	return p.Status.Phase == "Failed" && (strings.HasPrefix(reason, "OutOf") ||
		slices.Contains([]string{"UnexpectedAdmissionError", "NodeAffinity", "TopologyAffinityError"}, reason))
}

func judgePod(l *look, pod *objects.Pod) *Finding {
	owner := pod.Controller()
	if !rejected(pod) || pod.Deleting() || !owner.Is("apps", "ReplicaSet") {
		return nil
	}
	f := &Finding{Since: objects.Latest(pod.Changed(), pod.Written())}
	f.note("node %s refused it with %s: %s", pod.Spec.NodeName, pod.Status.Reason, pod.Status.Message)

	set, presence := objects.Get[*objects.ReplicaSet](l, pod.Namespace, owner.Name)
	switch {
	case presence == objects.Unknown:
		f.note("its ReplicaSet %s was not seen", owner.Name)
		return f.suspect(toProve("that its replacements are ready", objects.KindReplicaSet))
	case presence == objects.Absent || set.UID != owner.UID:
		f.note("its ReplicaSet %s is gone", owner.Name)
		return f.suspect("The garbage collector should delete it. Check that kube-controller-manager is healthy.")
	}
	f.note("its ReplicaSet %s has %d of %d replicas ready", set.Name, set.Status.ReadyReplicas, set.Wanted())

	if last := l.newestRejected(pod.Spec.NodeName); last != nil && l.young(last.Created) {
		f.note("the node also refused %s, made at %s, with %s: %s", last.Path(), stamp(last.Created), last.Status.Reason, last.Status.Message)
		return f.withhold("The node is still refusing new pods, and these are the evidence. Mend the cause, or cordon the node.")
	}
	if set.Status.ReadyReplicas < set.Wanted() {
		return f.withhold("The replacements are not ready yet, and this pod may tell why. It can go once they are.")
	}
	return f.repair("Delete the failed pod.", pod, Write{})
}

func (l *look) newestRejected(node string) *objects.Pod {
	newest, done := l.lastRejected[node]
	if done {
		return newest
	}
	for _, pod := range objects.OnNode[*objects.Pod](l, node) {
		if rejected(pod) && (newest == nil || pod.Created.After(newest.Created)) {
			newest = pod
		}
	}
	l.lastRejected[node] = newest
	return newest
}
