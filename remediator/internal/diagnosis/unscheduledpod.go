package diagnosis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func unscheduledPod() Diagnosis {
	return Diagnosis{
		Name:      "unscheduled-pod",
		Title:     "Pod fits no node, and waiting will not change that",
		Finds:     "A pod that no node's labels, taints or size allow, that is kept off every node with its devices, that lacks a volume or a ResourceClaim, or that no scheduler looks at.",
		LeftAlone: []string{"a pod that waits for room on a node that could hold it"},
		Subject:   objects.KindPod,
		Reads: []objects.Kind{
			objects.KindNode, objects.KindNodePool, objects.KindVolumeClaim, objects.KindClaim, objects.KindClaimTemplate,
			objects.KindVolcanoGroup, objects.KindCoschedulingGroup, objects.KindEvent,
		},
		explain: on(explainUnscheduledPod),
	}
}

// nodesTried finds the size of the cluster in the scheduler's message.
var nodesTried = regexp.MustCompile(`0/(\d+) nodes are`)

func explainUnscheduledPod(w *walk, pod *objects.Pod) *Step {
	placement := pod.Spec.Placement
	if placement == nil || pod.Status.Phase != "Pending" {
		return nil
	}
	c := pod.Status.Conditions.Get("PodScheduled")
	since := objects.Latest(pod.Created, c.LastTransitionTime)
	// An autoscaler may be making the node that it needs.
	s := w.fault(pod, since, slow, "has had no node for %s%s", w.age(since), telling("", c.Message))
	if missing := w.missingReferences(pod); len(missing) > 0 {
		return s.because(missing...).sharedWithSiblings(pod)
	}
	causes := slices.Concat(explainAll(w, w.volumeClaimsOf(pod)), explainAll(w, w.claimsOf(pod)))
	group := w.podGroupOf(pod)
	if group != nil {
		causes = append(causes, w.explain(group))
	}
	if blocked := blockedOnly(slices.Clone(causes)); len(blocked) > 0 {
		return s.asEvidence().because(blocked...)
	}

	if c.Message == "" && group == nil {
		return w.ignoredByScheduler(s, pod)
	}
	fit := w.fitOf(pod)
	if len(fit.faults) > 0 {
		return s.asEvidence().because(fit.faults...)
	}
	s.sharedWithSiblings(pod)
	if fitsNowhere(c.Message) {
		s.because(causes...).suspect().do("Compare the pod's node selector, affinity, tolerations and volumes with the nodes. If an autoscaler should add a node for it, read the pod's Events: %s", kubectl("describe", pod))
		return w.addAutoscaler(s, pod)
	}
	if barred := w.barredNodes(pod); len(barred) > 0 && w.sawAllNodes(c.Message) {
		return s.adds("; no node that has its devices lets it in").suspect().because(barred...).allowUntil(w.after(since, lengthy)).allowAsLongAsNext()
	}
	if fit.tooLarge != "" && w.sawAllNodes(c.Message) {
		s.adds("; it asks for %s", fit.tooLarge).suspect().do("Add a node that has that much, or find out why these do not offer it. Otherwise ask for less.")
		return w.addAutoscaler(s, pod)
	}
	return s.asEvidence().ordinary().because(causes...)
}

// fitsNowhere reports whether the scheduler gives only reasons that do not pass as other pods end.
func fitsNowhere(message string) bool {
	lasting := containsAny(message, "didn't match", "taint", "were unschedulable", "affinity", "not found", "unbound", "claim", "Claim", "volume", "no nodes available")
	return lasting && !containsAny(message, "Insufficient", "insufficient", "Too many pods", "free ports", "anti-affinity", "topology spread",
		"cannot allocate all claims", "max volume count", "ReadWriteOncePod", "pod group", "PodGroup", "gang", "can possibly be", "queue", "quota", "enough resources", "resource fit failed")
}

func (w *walk) sawAllNodes(message string) bool {
	match := nodesTried.FindStringSubmatch(message)
	if match == nil {
		return w.whole(objects.KindNode, "")
	}
	tried, _ := strconv.Atoi(match[1])
	return tried <= len(w.List(objects.KindNode, ""))
}

func (w *walk) ignoredByScheduler(s *Step, pod *objects.Pod) *Step {
	scheduler := cmp.Or(pod.Spec.Placement.Scheduler, "default-scheduler")
	s.adds(", and the scheduler %s has said nothing about it", scheduler).suspect()
	// A batch scheduler may keep a pod in a queue of its own without a word.
	if scheduler != "default-scheduler" {
		s.allowUntil(w.after(pod.Created, lengthy))
	}
	return s.do("Check that a scheduler named %s is running.", scheduler)
}

// addAutoscaler adds why no node is being made for the pod, if that is known.
func (w *walk) addAutoscaler(s *Step, pod *objects.Pod) *Step {
	type key struct{}
	for _, e := range w.events(pod) {
		if e.Reason == "TriggeredScaleUp" || e.Reason == "Nominated" {
			return s.adds("; a node was ordered for it %s ago", w.age(e.First)).allowUntil(w.after(e.First, slower))
		}
		if e.Reason == "NotTriggerScaleUp" || e.Reason == "FailedScaleUp" || containsAny(e.Message, "nodepool") {
			s.adds("; the autoscaler says %s", quote(e.Message))
			break
		}
	}
	pools := cached(w, key{}, func() []*Step {
		return firstFew(blockedOnly(explainAll(w, w.List(objects.KindNodePool, ""))))
	})
	s.guessed = len(pools) > 0
	return s.because(pools...)
}

// missingReferences returns a step for each claim that the pod names and that does not exist.
func (w *walk) missingReferences(pod *objects.Pod) []*Step {
	var steps []*Step
	check := func(kind objects.Kind, name string) {
		if _, presence := w.Get(kind, pod.Namespace, name); presence == objects.Absent {
			steps = append(steps, factAbout(Ref{kind, pod.Namespace, name}, "does not exist").do("Create it, or make the pod again with the name of one that exists."))
		}
	}
	for _, name := range pod.Spec.VolumeClaims {
		check(objects.KindVolumeClaim, name)
	}
	for _, claim := range pod.Spec.ResourceClaims {
		if claim.ResourceClaimName != "" {
			check(objects.KindClaim, claim.ResourceClaimName)
		} else if claim.Template != "" {
			check(objects.KindClaimTemplate, claim.Template)
		}
	}
	return steps
}

// fit is how a pod stands to the nodes that it selects.
type fit struct {
	// faults are the steps of those nodes that are stuck, and lack what the pod needs.
	faults []*Step
	// tooLarge describes a request that none of the nodes could meet even if it were empty.
	tooLarge string
}

// fitOf goes through the nodes once for all pods that select the same ones and ask for the same resources.
func (w *walk) fitOf(pod *objects.Pod) fit {
	type faultsKey struct{ selection, devices string }
	type largestKey struct{ selection, resource string }
	p := pod.Spec.Placement
	selection := fmt.Sprint(p.Selector, p.Affinity)
	var f fit
	f.faults = cached(w, faultsKey{selection, fmt.Sprint(pod.Spec.Devices, len(pod.Spec.ResourceClaims) > 0)}, func() []*Step {
		nodes := w.candidates(p)
		var faults []*Step
		for _, node := range nodes {
			if s := w.explain(node); s != nil && s.blocked && !s.inLine && holdsUp(node, pod, len(nodes)) {
				faults = append(faults, s)
			}
		}
		return firstFew(faults)
	})
	for _, request := range p.Requests {
		largest := cached(w, largestKey{selection, request.Name}, func() float64 {
			largest := -1.0 // until a node says what it has
			for _, node := range w.candidates(p) {
				if !node.Status.Allocatable.Empty() {
					largest = max(largest, node.Status.Allocatable.Amount(request.Name))
				}
			}
			return largest
		})
		if largest >= 0 && largest < request.Amount {
			f.tooLarge = fmt.Sprintf("%s of %s, and no node that it selects has more than %s", amount(request.Amount), request.Name, amount(largest))
		}
	}
	return f
}

// candidates returns the nodes that the pod selects. A DaemonSet's pod names
// its node, and looking that up keeps thousands of them from each trying all.
func (w *walk) candidates(p *objects.Placement) []*objects.Node {
	if name := cmp.Or(p.Affinity.Only(), p.Selector.Get("kubernetes.io/hostname")); name != "" {
		if node, presence := objects.Get[*objects.Node](w, "", name); presence == objects.Present {
			return []*objects.Node{node}
		}
	}
	return slices.DeleteFunc(objects.List[*objects.Node](w, ""), func(node *objects.Node) bool { return !p.Selects(node) })
}

// holdsUp reports whether a stuck node, one of so many that the pod selects, has to do with the pod's wait.
func holdsUp(node *objects.Node, pod *objects.Pod, selected int) bool {
	if selected == 1 {
		return true
	}
	wantsDevices := len(pod.Spec.Devices) > 0 || len(pod.Spec.ResourceClaims) > 0
	hasThem := slices.ContainsFunc(pod.Spec.Devices, node.Status.Capacity.Has) || gpuSign(node) != ""
	return wantsDevices && hasThem
}

func amount(n float64) string {
	const gibi = 1 << 30
	if n >= gibi {
		return strconv.FormatFloat(n/gibi, 'f', 1, 64) + "Gi"
	}
	return strconv.FormatFloat(n, 'f', -1, 32)
}
