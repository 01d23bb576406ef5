package diagnosis

import (
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// finalizer is what is known of one finalizer on one object.
type finalizer struct {
	// owner says who removes it.
	owner string
	// words are likely parts of the name of that controller's pod.
	words []string
	// follow adds what it waits for, and advice, to the object's step.
	follow func(*walk, *Step, objects.Object)
}

func finalizerReads() []objects.Kind {
	return slices.Concat(webhookReads(), []objects.Kind{
		objects.KindAPIService, objects.KindAttachment, objects.KindBudget, objects.KindClusterQueue, objects.KindDefinition,
		objects.KindDeployment, objects.KindEvent, objects.KindJob, objects.KindNode, objects.KindNodeClaim,
		objects.KindSnapshot, objects.KindVolume, objects.KindVolumeClaim, objects.KindWorkload,
	})
}

func finalizerOf(o objects.Object, name string) finalizer {
	manager := []string{"kube-controller-manager"}
	switch {
	case name == "foregroundDeletion":
		return finalizer{"the garbage collector's", manager, followDependents}
	case name == "orphan":
		return finalizer{"the garbage collector's", manager, followOrphans}
	case name == "kubernetes.io/pvc-protection":
		return finalizer{"kube-controller-manager's", manager, with(followVolumeUsers)}
	case name == "snapshot.storage.kubernetes.io/pvc-as-source-protection":
		return finalizer{"the snapshot controller's", []string{"snapshot"}, followSnapshots}
	case name == "snapshot.storage.kubernetes.io/volumesnapshot-bound-protection":
		return finalizer{"the snapshot controller's", []string{"snapshot"}, with(followSnapshotContent)}
	case name == "snapshot.storage.kubernetes.io/volumesnapshot-as-source-protection":
		return finalizer{"the snapshot controller's", []string{"snapshot"}, followCopies}
	case name == "provisioner.storage.kubernetes.io/volumesnapshot-as-source-protection", name == "provisioner.storage.kubernetes.io/cloning-protection":
		return finalizer{"the CSI provisioner's", []string{"csi"}, followCopies}
	case name == "snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection":
		return finalizer{"the CSI snapshotter's, until the snapshot is deleted", []string{"csi"}, guards("the snapshot")}
	case name == "kubernetes.io/pv-protection":
		return finalizer{"kube-controller-manager's", manager, with(followBoundClaim)}
	case name == "batch.kubernetes.io/job-tracking":
		return finalizer{"the Job controller's", manager, with(followJob)}
	case name == "resource.kubernetes.io/delete-protection":
		return finalizer{"kube-controller-manager's", manager, with(followClaimUsers)}
	case name == "customresourcecleanup.apiextensions.k8s.io":
		return finalizer{"the API server's", nil, with(followInstances)}
	case name == "service.kubernetes.io/load-balancer-cleanup":
		return finalizer{"the cloud controller's, until the load balancer is deleted", []string{"cloud-controller"}, guards("the load balancer")}
	case containsAny(name, "ingress.k8s.aws/", "service.k8s.aws/", "elbv2.k8s.aws/"):
		return finalizer{"the AWS Load Balancer Controller's", []string{"load-balancer"}, guards("the load balancer, its target groups or its security groups")}
	case name == "machine.cluster.x-k8s.io":
		return finalizer{"Cluster API's", []string{"capi"}, with(followMachineHooks)}
	case strings.HasPrefix(name, "external-attacher/"):
		return finalizer{"the CSI attacher's", []string{"csi"}, followDetach}
	case name == "external-provisioner.volume.kubernetes.io/finalizer":
		return finalizer{"the CSI provisioner's, until the disk is deleted", []string{"csi"}, guards("the disk")}
	case name == "karpenter.sh/termination":
		return finalizer{"Karpenter's", []string{"karpenter"}, followMachine}
	case strings.HasPrefix(name, "karpenter.") && strings.HasSuffix(o.Kind().Name(), "NodeClass"):
		return finalizer{"Karpenter's", []string{"karpenter"}, followNodeClass}
	case name == "kueue.x-k8s.io/resource-in-use":
		return finalizer{"Kueue's", []string{"kueue"}, followKueueUsers}
	case name == "kueue.x-k8s.io/managed":
		return finalizer{"Kueue's", []string{"kueue"}, with(followPodWorkload)}
	}
	owner := "its own controller's"
	if group := o.Kind().Group(); strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") {
		owner = "probably the controller of " + group
	} else if domain, _, _ := strings.Cut(name, "/"); strings.Contains(domain, ".") {
		owner = "probably the controller of " + domain
	}
	return finalizer{owner, distinctiveWords(name + " " + o.Kind().Group()), nil}
}

// with adapts a hop for one type. The finalizer on any other type is one that nothing waits behind.
func with[T objects.Object](follow func(*walk, *Step, T)) func(*walk, *Step, objects.Object) {
	return func(w *walk, s *Step, o objects.Object) {
		if typed, ok := o.(T); ok {
			follow(w, s, typed)
		}
	}
}

// guards is the hop of a finalizer that waits only for something to be deleted at the provider.
func guards(outside string) func(*walk, *Step, objects.Object) {
	return func(_ *walk, s *Step, _ objects.Object) {
		if s.warning == "" {
			s.dont("remove the finalizer before you have looked at the provider: " + outside + " would stay there, and be paid for, with nothing to track it.")
		}
	}
}

// holder returns the step of an object that keeps another from going: its
// own if it is being deleted, or else a statement that it is not.
func (w *walk) holder(o objects.Object, format string, args ...any) *Step {
	if o.Metadata().Deleting() {
		return w.explain(o)
	}
	return fact(o, format, args...)
}

func followDependents(w *walk, s *Step, o objects.Object) {
	name := o.Metadata().Name
	for _, dependent := range w.dependents(o) {
		m := dependent.Metadata()
		if !slices.ContainsFunc(m.OwnerReferences, func(ref objects.Owner) bool { return ref.Name == name && ref.BlockOwnerDeletion }) {
			continue
		}
		if m.Deleting() {
			s.because(w.explain(dependent))
			continue
		}
		s.because(fact(dependent, "depends on it, and the garbage collector has not deleted it").
			because(w.deadWebhookFor(dependent.Kind(), m.Namespace, m.Labels, "DELETE")).suspect().
			do("If its owner's controller keeps making it again, stop that controller. Otherwise read kube-controller-manager's log, where a kind that cannot be listed halts the garbage collector."))
	}
	if len(s.next) == 0 {
		followOrphans(w, s, o)
	}
	s.dont("remove foregroundDeletion to hurry it: the dependents would still be there, with nothing to show it.")
}

func followOrphans(w *walk, s *Step, _ objects.Object) {
	s.do("Read kube-controller-manager's log: a dead APIService or conversion webhook halts its garbage collector. Look also for dependents of kinds that were not read.")
	if dead := w.deadAPIServices(); len(dead) > 0 {
		s.guessed = true
		s.because(dead...)
	}
}

func followInstances(w *walk, s *Step, definition *objects.Definition) {
	kind := objects.KindOf(definition.Spec.Group, definition.Spec.Names.Kind)
	for _, instance := range w.List(kind, "") {
		s.because(w.holder(instance, "is of that kind, and has not been deleted"))
	}
	if service := definition.Spec.Conversion.Webhook.ClientConfig.Service; service.Name != "" {
		s.because(w.deadService(service))
	}
	if c := definition.Status.Conditions.Get("Terminating"); c.Message != "" {
		s.adds("; the API server says %s", quote(c.Message))
	}
	s.lacks(w.unseen("", kind)...)
	s.dont("remove the definition's finalizer: its objects would stay in etcd, and come back if it is installed again.")
}

func followJob(w *walk, s *Step, pod *objects.Pod) {
	s.dont("force the pod's deletion: that does not remove a finalizer.")
	ref := pod.Controller()
	job, presence := objects.Object(nil), objects.Absent
	if ref.Name != "" {
		job, presence = w.owner(pod, ref)
	}
	switch {
	case presence == objects.Unknown:
		s.adds("; its Job %s is not in what was read", ref.Name).lacks(objects.KindJob)
	case presence == objects.Absent:
		s.adds("; its Job is gone, so nothing is left to count it")
	case finished(job):
		s.adds("; its Job %s has finished, so nothing is left to count it", ref.Name)
	default:
		s.adds("; its Job %s has yet to count it", ref.Name)
		s.do("Search kube-controller-manager's log for the Job's name: a write of its status or of the pod is probably refused, often by a webhook. Removing the finalizer now would lose the pod from the Job's count.")
		return
	}
	s.do("Search kube-controller-manager's log for the pod's name: often a webhook refuses the update that removes the finalizer, or changes the pod's spec in it. " +
		"Once the Job is gone or finished, removing this one finalizer by hand loses nothing.")
}

func followClaimUsers(w *walk, s *Step, claim *objects.Claim) {
	s.dont("remove the claim's finalizer while a pod may use its device: the device would be given to a second pod.")
	for _, user := range claim.Status.ReservedFor {
		if user.Resource != "pods" {
			s.adds("; it is reserved for %s/%s", user.Resource, user.Name)
			continue
		}
		switch pod, presence := objects.Get[*objects.Pod](w, claim.Namespace, user.Name); {
		case presence == objects.Unknown:
			s.because(unread(Ref{objects.KindPod, claim.Namespace, user.Name}))
		case presence == objects.Present && pod.Deleting():
			s.because(w.explain(pod))
		case presence == objects.Present && !pod.Finished() && sameUID(pod.UID, user.UID):
			s.because(fact(pod, "still uses it").do("Let the pod end, or delete it. The claim then goes by itself."))
		}
	}
}
