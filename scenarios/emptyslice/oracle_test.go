package emptyslice

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
)

func TestJudge(t *testing.T) {
	part := func(node string, generation, of int64, devices int) (s slice) {
		s.Spec.NodeName, s.Spec.Devices = node, make([]struct{}, devices)
		s.Spec.Pool = resourcev1.ResourcePool{Name: node, Generation: generation, ResourceSliceCount: of}
		return s
	}
	var fresh, refused, bound corev1.Pod
	refused.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable}}
	bound.Spec.NodeName = "n"
	for _, c := range []struct {
		name           string
		victim         *corev1.Pod
		slices         []slice
		stuck, through bool
	}{
		{name: "nothing published", victim: &refused},
		{name: "only another node's slice", victim: &refused, slices: []slice{part("other", 1, 1, 0)}},
		{name: "empty", victim: &refused, slices: []slice{part("n", 1, 1, 0), part("other", 1, 1, 2)}, stuck: true},
		{name: "empty, but the scheduler has not tried", victim: &fresh, slices: []slice{part("n", 1, 1, 0)}},
		{name: "some", victim: &refused, slices: []slice{part("n", 1, 1, 1)}, stuck: true},
		{name: "some, and bound all the same", victim: &bound, slices: []slice{part("n", 1, 1, 1)}},
		{name: "all, but not bound", victim: &refused, slices: []slice{part("n", 1, 1, 2)}},
		{name: "all", victim: &bound, slices: []slice{part("n", 1, 1, 2)}, through: true},
		{name: "all, in two slices", victim: &bound, slices: []slice{part("n", 1, 2, 1), part("n", 1, 2, 1)}, through: true},
		{name: "midway through an update", victim: &refused, slices: []slice{part("n", 1, 1, 0), part("n", 2, 2, 1)}},
		{name: "an old generation has them", victim: &refused, slices: []slice{part("n", 2, 1, 0), part("n", 1, 1, 2)}, stuck: true},
	} {
		if sight := judge(c.victim, c.slices, "n", 2); sight.IsStuck() != c.stuck || sight.IsThrough() != c.through {
			t.Errorf("%s: stuck %t, through %t: %s", c.name, sight.IsStuck(), sight.IsThrough(), sight)
		}
	}
}
