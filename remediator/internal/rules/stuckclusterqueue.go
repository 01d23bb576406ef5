package rules

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

const (
	resourceInUse = "kueue.x-k8s.io/resource-in-use"
	// lookAgain is the annotation whose change makes a controller look at an object again.
	lookAgain = "unwedge.wedge-k8s.github.io/look-again"
)

func stuckClusterQueue() Rule {
	return Rule{
		Name:    "stuck-clusterqueue",
		Title:   "Empty ClusterQueue keeps Kueue's finalizer",
		Subject: objects.KindClusterQueue,
		Reads:   []objects.Kind{objects.KindWorkload},
		Upstream: Upstream{
			URL:       "https://github.com/kubernetes-sigs/kueue/pull/10821",
			FixedIn:   "Kueue v0.17.2",
			Reproduce: "wedge run stuck-clusterqueue",
		},
		Cause: "Kueue counts a Workload in its ClusterQueue before it writes the admission. If the queue is deleted meanwhile and the write fails, " +
			"nothing tells the controller of ClusterQueues to look again.",
		Repair: "Set the annotation " + lookAgain + ", so that Kueue looks at the queue again. " +
			"Kueue removes the finalizer itself, and only if it finds the queue empty.",
		Undo: "Not needed: only an annotation is written, and Kueue decides whether the queue goes.",
		LeftAlone: []string{
			"a queue that is not being deleted",
			"a queue in which an unfinished Workload has quota",
			"other controllers' finalizers",
		},
		Transient: true,
		writes:    []rbacv1.PolicyRule{right(objects.KindClusterQueue, "", "patch")},
		judge: func(in *inspection, o objects.Object) *Finding {
			return judgeClusterQueue(in, o.(*objects.ClusterQueue))
		},
		recovery: func(in *inspection, f *Finding) Recovery { return objectWent(in, f, "The ClusterQueue") },
	}
}

func judgeClusterQueue(in *inspection, queue *objects.ClusterQueue) *Finding {
	if !queue.Deleting() || !slices.Contains(queue.Finalizers, resourceInUse) || in.queueInUse(queue.Name) {
		return nil
	}
	// Kueue writes the queue's status as its last Workload ends.
	f := &Finding{Since: objects.Latest(queue.Deleted, queue.Written())}
	f.note("deleted at %s, and still has the finalizer %s", stamp(queue.Deleted), resourceInUse)
	// No object has the empty name, so this asks whether a Workload that was not seen does not exist.
	if _, presence := in.Get(objects.KindWorkload, "", ""); presence == objects.Unknown {
		f.note("not all Workloads were seen")
		return f.suspect(toProve("that no Workload has quota in it", objects.KindWorkload))
	}
	f.note("no unfinished Workload has quota in it")
	return f.repair("Annotate the ClusterQueue, so that Kueue looks at it again.", queue,
		Write{Annotations: map[string]string{lookAgain: stamp(in.Now) + " at version " + queue.ResourceVersion}})
}

func (in *inspection) queueInUse(name string) bool {
	if in.queuesInUse == nil {
		in.queuesInUse = map[string]bool{}
		for _, w := range objects.List[*objects.Workload](in, "") {
			if !w.Status.Conditions.True("Finished") {
				in.queuesInUse[w.Status.Admission.ClusterQueue] = true
			}
		}
	}
	return in.queuesInUse[name]
}
