package diagnosis

import (
	"cmp"
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func pendingPodGroup() Diagnosis {
	return Diagnosis{
		Name:      "pending-podgroup",
		Title:     "Gang of pods can never start",
		Finds:     "A PodGroup, Volcano's or the coscheduling plugin's, that has too few pods, or whose queue is missing, closed or too small for it.",
		LeftAlone: []string{"a gang that waits for room"},
		Reads:     []objects.Kind{objects.KindVolcanoGroup, objects.KindVolcanoQueue, objects.KindCoschedulingGroup, objects.KindPod},
		explain:   on(explainPodGroup),
	}
}

// groupRef names the PodGroup that a pod says it is in. The name is empty if there is none.
func groupRef(pod *objects.Pod) Ref {
	if name := pod.Annotations.Get("scheduling.k8s.io/group-name"); name != "" {
		return Ref{objects.KindVolcanoGroup, pod.Namespace, name}
	}
	return Ref{objects.KindCoschedulingGroup, pod.Namespace, pod.Labels.Get("scheduling.x-k8s.io/pod-group")}
}

func (w *walk) podGroupOf(pod *objects.Pod) *objects.Other {
	ref := groupRef(pod)
	if ref.Name == "" {
		return nil
	}
	group, _ := w.other(ref.Kind, ref.Namespace, ref.Name)
	return group
}

func explainPodGroup(w *walk, group *objects.Other) *Step {
	if group.Kind() != objects.KindVolcanoGroup && group.Kind() != objects.KindCoschedulingGroup {
		return nil
	}
	if !slices.Contains([]string{"", "Pending", "Inqueue", "Scheduling", "PreScheduling"}, group.Phase) {
		return nil
	}
	s := w.fault(group, group.Created, prompt, "has waited %s to start %s together", w.age(group.Created), count(group.Wanted, "pod"))
	if c := group.Conditions.Get("Unschedulable"); c.Status == "True" {
		s.adds("%s", telling(c.Reason, c.Message))
	}
	if group.Kind() == objects.KindVolcanoGroup {
		if trouble := w.volcanoQueueTrouble(group); trouble != nil {
			return s.because(trouble)
		}
	}
	members := grouped(w, "pods by group", group.Namespace, func(p *objects.Pod) []string { return []string{groupRef(p).Name} })[group.Name]
	// Volcano makes a job's pods only once its group is in the queue.
	expected := len(members) > 0 || group.Phase == "Inqueue" && w.whole(objects.KindPod, group.Namespace)
	if expected && len(members) < group.Wanted {
		for _, pod := range members {
			s.since = objects.Latest(s.since, pod.Created)
		}
		return s.adds("; only %d exist", len(members)).suspect().allowUntil(w.after(s.since, slow)).
			do("Find out from its owner's Events why the other pods are not made, or lower minMember.")
	}
	return s.asEvidence().ordinary()
}

func (w *walk) volcanoQueueTrouble(group *objects.Other) *Step {
	name := cmp.Or(group.Queue, "default")
	queue, presence := w.other(objects.KindVolcanoQueue, "", name)
	switch {
	case presence == objects.Unknown:
		return nil
	case presence == objects.Absent:
		return factAbout(Ref{Kind: objects.KindVolcanoQueue, Name: name}, "does not exist").do("Create the queue, or submit the job to one that exists.")
	case queue.Phase == "Closed" || queue.Phase == "Closing":
		return fact(queue, "is %s", queue.Phase).do("Ask who closed the queue, and open it with vcctl, or submit the job to another.")
	}
	for resource, limit := range queue.Resources.All() {
		if needed := group.Resources.Amount(resource); needed > objects.Quantity(limit).Amount() {
			return fact(queue, "has a capability of %s %s, and the group needs %s", limit, resource, amount(needed)).do("Ask for less, or raise the queue's capability.")
		}
	}
	return nil
}
