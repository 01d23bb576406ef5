package rules

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

const deleteProtection = "resource.kubernetes.io/delete-protection"

func zombieClaim() Rule {
	return Rule{
		Name:    "zombie-claim",
		Title:   "ResourceClaim outlives its pod and keeps its device",
		Subject: objects.KindClaim,
		Reads:   []objects.Kind{objects.KindPod, objects.KindNode, objects.KindNamespace},
		Upstream: Upstream{
			URL:       "https://github.com/kubernetes/kubernetes/pull/132533",
			FixedIn:   "Kubernetes 1.33.6 and 1.34.0; 1.32 has no fix",
			Reproduce: "wedge run zombie-claim",
		},
		Cause: "kube-controller-manager looks at a claim when its pod changes, but not when it first sees the claim. " +
			"If the pod goes while the controller is down or behind, nothing releases the claim, and other pods wait for its device.",
		Repair: "Clear status.reservedFor and status.allocation, then remove the finalizer " + deleteProtection + ". " +
			"Removing only the finalizer leaves the waiting pods unscheduled for minutes.",
		Irreversible: true,
		Undo:         "The claim goes, and its device may be given to another pod at once.",
		LeftAlone: []string{
			"a claim whose pod is still terminating on a node, where the device may be in use",
			"a shared claim that has a live user",
			"a claim with a consumer that is not a pod",
			"other controllers' finalizers",
			"a claim that a user made and nobody deleted",
		},
		Transient: true,
		writes: []rbacv1.PolicyRule{
			right(objects.KindClaim, "", "patch"),
			right(objects.KindClaim, "/status", "patch"),
			right(objects.KindClaim, "/binding", "patch"), // asked for from Kubernetes 1.36
		},
		judge: func(in *inspection, o objects.Object) *Finding { return judgeClaim(in, o.(*objects.Claim)) },
		waiting: func(in *inspection, o objects.Object) *waiters {
			claim := o.(*objects.Claim)
			if claim.Status.Allocation == nil {
				return nil
			}
			classes := claim.Classes()
			return in.waitingForDevices(func(class string) bool { return slices.Contains(classes, class) })
		},
		recovery: podsScheduled,
	}
}

// user is a pod that a claim is reserved for, or was made for.
type user struct{ name, uid string }

func judgeClaim(in *inspection, claim *objects.Claim) *Finding {
	owner := claim.Controller()
	generated := owner.Is("", "Pod")
	if !slices.Contains(claim.Finalizers, deleteProtection) || !claim.Deleting() && !generated {
		return nil
	}
	var users []user
	for _, r := range claim.Status.ReservedFor {
		if r.APIGroup != "" || r.Resource != "pods" {
			return nil
		}
		users = append(users, user{r.Name, r.UID})
	}
	if generated && !slices.Contains(users, user{owner.Name, owner.UID}) {
		users = append(users, user{owner.Name, owner.UID})
	}

	f := describeClaim(claim)
	var unseen bool
	// stranded is the advice about a pod that its node cannot finish.
	var stranded string
	for _, u := range users {
		pod, presence := objects.Get[*objects.Pod](in, claim.Namespace, u.name)
		switch {
		case presence == objects.Unknown:
			f.note("its pod %s was not seen", u.name)
			unseen = true
		case presence == objects.Absent:
			f.note("its pod %s does not exist", u.name)
		case pod.UID != u.uid && pod.UID != "" && u.uid != "":
			f.note("its pod %s is gone: the pod of that name has UID %s, not %s", u.name, pod.UID, u.uid)
		case pod.Finished():
			f.note("its pod %s has finished (%s)", u.name, pod.Status.Phase)
			f.Since = objects.Latest(f.Since, pod.Changed())
		case pod.Deleting() && pod.Spec.NodeName == "":
			f.note("its pod %s is being deleted and was never scheduled", u.name)
			f.Since = objects.Latest(f.Since, pod.Deleted)
		case pod.Deleting() && !pod.Deleted.After(in.Now):
			state, advice := nodeTrouble(in, pod.Spec.NodeName)
			if state == "" {
				return nil // the claim rightly waits for a pod that a working kubelet still has
			}
			f.note("its pod %s should have ended by %s, and is still terminating on node %s, which %s", u.name, stamp(pod.Deleted), pod.Spec.NodeName, state)
			f.Since = objects.Latest(f.Since, pod.Deleted)
			stranded = advice
		default:
			return nil
		}
	}
	switch {
	case stranded != "":
		return f.suspect("The pod is what is stuck, and it may still be using the device. " + stranded)
	case unseen && !claim.Deleting():
		return nil // all that a healthy claim shows, when its pod is not in the files
	case unseen:
		return f.suspect(toProve("that the pod is gone", objects.KindPod))
	}
	return releaseClaim(f, claim)
}

func describeClaim(claim *objects.Claim) *Finding {
	f := &Finding{Since: claim.Deleted}
	if claim.Deleting() {
		f.note("deleted at %s, and still has the finalizer %s", stamp(claim.Deleted), deleteProtection)
	} else {
		f.Since = claim.Written()
		f.note("was made for one pod, and still has the finalizer %s", deleteProtection)
	}
	if claim.Status.Allocation == nil {
		f.note("has no allocation")
		return f
	}
	for _, r := range claim.Status.Allocation.Devices.Results {
		f.note("holds the device %s/%s/%s", r.Driver, r.Pool, r.Device)
	}
	return f
}

// nodeTrouble says why a node may be unable to end a pod, and what to do. Both are empty for a ready node.
func nodeTrouble(in *inspection, name string) (state, advice string) {
	switch node, presence := objects.Get[*objects.Node](in, "", name); {
	case presence == objects.Unknown:
		return "was not seen", "Do not force its deletion. Check its node: kubectl get nodes -o yaml"
	case presence == objects.Absent:
		return "does not exist", "kube-controller-manager deletes the pods of a Node that is gone: check that it is healthy, and what finalizers the pod has."
	case !node.Status.Conditions.True("Ready"):
		return "is not ready", "Bring its node back, or make sure that the machine is off and taint the Node node.kubernetes.io/out-of-service."
	}
	return "", ""
}

// releaseClaim clears the status first: the scheduler retries waiting pods when it
// sees a claim deallocated, but not when it sees one deleted.
func releaseClaim(f *Finding, claim *objects.Claim) *Finding {
	var ops []Op
	if len(claim.Status.ReservedFor) > 0 {
		ops = append(ops, Op{Op: "remove", Path: "/status/reservedFor"})
	}
	if claim.Status.Allocation != nil {
		ops = append(ops, Op{Op: "remove", Path: "/status/allocation"})
	}
	finalizer := removeFinalizer(&claim.Meta, deleteProtection)
	if ops == nil {
		return f.repair("Remove the finalizer "+deleteProtection+".", claim, finalizer)
	}
	return f.repair("Clear the reservation and the allocation, then remove the finalizer "+deleteProtection+".",
		claim, Write{Subresource: "status", Patch: ops, Done: "The reservation and the allocation were cleared, so the device is free."}, finalizer)
}
