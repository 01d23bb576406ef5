package ghostpod

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func readyIn(container string) corev1.Pod {
	return corev1.Pod{Status: corev1.PodStatus{
		Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{{ContainerID: container, Ready: true}},
	}}
}

func failed(reason string) corev1.Pod {
	return corev1.Pod{Status: corev1.PodStatus{Phase: corev1.PodFailed, Reason: reason}}
}

// refusedUnseen is how the API shows a refused pod until the kubelet's next full report.
func refusedUnseen() corev1.Pod {
	return corev1.Pod{Status: corev1.PodStatus{Phase: corev1.PodRunning}}
}

func TestNoRolloutBeforeEveryPodIsDecided(t *testing.T) {
	for name, c := range map[string]struct {
		pod  corev1.Pod
		want bool
	}{
		"status from before the reboot": {readyIn("old"), false},
		"refused, not yet Failed":       {refusedUnseen(), false},
		"Failed":                        {failed("UnexpectedAdmissionError"), true},
		"restarted":                     {readyIn("new"), true},
	} {
		if _, decided := running([]corev1.Pod{readyIn("other"), c.pod}, []string{"old"}); decided != c.want {
			t.Errorf("%s: decided is %t", name, decided)
		}
	}
}

func TestSight(t *testing.T) {
	rolled := readyIn("new")
	rolled.Annotations = map[string]string{restartedAt: "now"}
	ghost := failed("UnexpectedAdmissionError")
	going := ghost
	going.DeletionTimestamp = &metav1.Time{}
	for name, c := range map[string]struct {
		pods           []corev1.Pod
		stuck, through bool
	}{
		"no pods":                 {},
		"rollout not begun":       {pods: []corev1.Pod{readyIn("old")}},
		"ghost, no replacement":   {pods: []corev1.Pod{ghost}},
		"refused, not yet Failed": {pods: []corev1.Pod{rolled, refusedUnseen()}},
		"failed otherwise":        {pods: []corev1.Pod{rolled, failed("Evicted")}},
		"ghost being deleted":     {pods: []corev1.Pod{rolled, going}},
		"ghost":                   {pods: []corev1.Pod{rolled, ghost}, stuck: true},
		"clean":                   {pods: []corev1.Pod{rolled}, through: true},
	} {
		if got := sight(c.pods, 1); got.IsStuck() != c.stuck || got.IsThrough() != c.through {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
