package kubelet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/wedge-k8s/wedge/fakes/internal/control"
)

// Forever is the [Rule.Linger] of a pod that never finishes terminating.
const Forever = time.Duration(math.MaxInt64)

// sigtermExit is the exit code of a container that is stopped because its pod is deleted.
const sigtermExit = 143

// Rule says what becomes of the pods that it selects.
type Rule struct {
	// When selects pods. Without it the rule selects all.
	When func(*corev1.Pod) (bool, error)
	// Start is how long a bound pod takes to start.
	Start time.Duration
	// Phase is where the pod comes to rest: Pending, Running (the default),
	// Succeeded or Failed. A pod ends whatever its restart policy, and never goes back.
	Phase corev1.PodPhase
	// RunFor is how long a pod runs before it succeeds or fails. Without it, a
	// pod that has not started is never seen to run.
	RunFor time.Duration
	// ExitCode is that of a failed pod's containers. The default is 1.
	ExitCode int32
	// Reason is why a pod failed, such as Evicted or OOMKilled.
	Reason string
	// Linger is how long a deleted pod takes to terminate.
	Linger time.Duration
}

func (r Rule) check() error {
	switch {
	case !slices.Contains([]corev1.PodPhase{"", corev1.PodPending, corev1.PodRunning, corev1.PodSucceeded, corev1.PodFailed}, r.Phase):
		return fmt.Errorf("phase %q is none of Pending, Running, Succeeded and Failed", r.Phase)
	case min(r.Start, r.RunFor, r.Linger) < 0:
		return errors.New("a duration cannot be negative")
	case r.RunFor != 0 && !isFinal(r.Phase):
		return errors.New("a time to run goes with the phase Succeeded or Failed")
	case (r.ExitCode != 0 || r.Reason != "") && r.Phase != corev1.PodFailed:
		return errors.New("an exit code or a reason goes with the phase Failed")
	}
	return nil
}

func isFinal(phase corev1.PodPhase) bool {
	return phase == corev1.PodSucceeded || phase == corev1.PodFailed
}

// next returns the write that takes a pod one step on, if there is one.
func (r Rule) next(api corev1client.PodInterface, pod *corev1.Pod) []control.Write {
	step := func(what string, delay time.Duration, do func(context.Context) error) []control.Write {
		return []control.Write{{Object: pod.UID, What: what + " pod " + pod.Name, Delay: delay, Do: do}}
	}
	moveTo := func(s state) func(context.Context) error {
		return func(ctx context.Context) error { return report(ctx, api, pod, s) }
	}
	end := state{phase: r.Phase, reason: r.Reason}
	if r.Phase == corev1.PodFailed {
		end.exitCode = cmp.Or(r.ExitCode, 1)
	}
	running := pod.Status.Phase == corev1.PodRunning
	removed := pod.DeletionGracePeriodSeconds != nil && *pod.DeletionGracePeriodSeconds == 0

	switch {
	case removed && isFinal(pod.Status.Phase):
		return nil // Only finalizers keep it.
	case pod.DeletionTimestamp != nil:
		return step("terminating", r.Linger, func(ctx context.Context) error { return terminate(ctx, api, pod) })
	case isFinal(pod.Status.Phase), r.Phase == corev1.PodPending, running && !isFinal(r.Phase):
		return nil
	case running:
		return step("ending", r.RunFor, moveTo(end))
	case isFinal(r.Phase) && r.RunFor == 0:
		return step("starting and ending", r.Start, moveTo(end))
	default:
		return step("starting", r.Start, moveTo(state{phase: corev1.PodRunning}))
	}
}

// terminate does as a kubelet does once a deleted pod's containers have stopped:
// it gives the pod a final phase, and then removes it.
func terminate(ctx context.Context, api corev1client.PodInterface, pod *corev1.Pod) error {
	if !isFinal(pod.Status.Phase) {
		if err := report(ctx, api, pod, state{phase: corev1.PodFailed, exitCode: sigtermExit}); err != nil {
			return err
		}
	}
	return ignoreGone(api.Delete(ctx, pod.Name, metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)),
		Preconditions:      metav1.NewUIDPreconditions(string(pod.UID)),
	}))
}
