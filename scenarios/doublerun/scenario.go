// Package doublerun is the scenario double-run.
//
// A Job's only pod succeeds. The Job controller counts it in the Job's status
// and removes the pod's finalizer, which is how it knows a pod that it has
// counted. If it hears of the finalizer a second before it hears of the status,
// it finds a Job with no success and no pod, and runs the finished Job again.
package doublerun

import (
	"context"
	"embed"
	"io/fs"
	"math/rand/v2"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/internal/pause"
)

var (
	//go:embed schedules
	files embed.FS
	//go:embed job.yaml
	job string
)

var runTime = harness.Param[time.Duration]{
	Name: "run-time",
	Doc:  "how long each Job's pod takes to succeed",
	Draw: func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(1500)) * time.Millisecond },
}

// Scenario returns the scenario.
func Scenario() harness.Scenario {
	schedules, _ := fs.Sub(files, "schedules")
	return harness.Scenario{
		Name:    "double-run",
		Summary: "a Job that is complete gets a second pod, which nothing stops",
		Victim:  "two Jobs to end with one pod each",
		Links: []string{
			"https://github.com/kubernetes/kubernetes/issues/130103",
			"https://github.com/kubernetes/kubernetes/pull/130333",
		},

		Subject: subjects.ControllerManager("job-controller"),
		Unfixed: "1.33.4",
		Fixed:   "1.34.3",

		Parameters: []harness.Parameter{runTime},
		Workload:   workload,
		Schedules:  schedules,
		Schedule:   "lagging-jobs",
		Oracle: harness.Oracle{
			Look: look,
			// No probe and hardly any settling: being slow cannot make a pod.
			Settle:   100 * time.Millisecond,
			Deadline: time.Minute,
			WhyFinal: "The second pod exists and is bound to a node, so the work starts again. The controller " +
				"does not sync a finished Job, and neither counts nor deletes that pod.",
		},
	}
}

// workload is a pipeline: two Jobs side by side, and then a third.
func workload(ctx context.Context, t *harness.Trial) error {
	if err := stage(ctx, t, "a", "b"); err != nil {
		return err
	}
	return stage(ctx, t, "last")
}

// stage submits Jobs and waits until they are complete.
func stage(ctx context.Context, t *harness.Trial, names ...string) error {
	for _, name := range names {
		if err := t.Create(ctx, job, name); err != nil {
			return err
		}
		t.Go(func(ctx context.Context) error { return runPod(ctx, t, name) })
	}
	for _, name := range names {
		err := t.Until(ctx, "Job "+name+" to be complete", func() (bool, error) {
			var found batchv1.Job
			err := t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: name}, &found)
			return slices.ContainsFunc(found.Status.Conditions, func(c batchv1.JobCondition) bool {
				return c.Type == batchv1.JobComplete && c.Status == corev1.ConditionTrue
			}), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// runPod plays the kubelet for a Job's first pod.
func runPod(ctx context.Context, t *harness.Trial, job string) error {
	var pods corev1.PodList
	err := t.Until(ctx, "Job "+job+" to get a pod", func() (bool, error) {
		err := t.Reader().List(ctx, &pods, client.InNamespace(t.Name()), client.MatchingLabels{batchv1.JobNameLabel: job})
		return len(pods.Items) > 0, err
	})
	if err != nil {
		return err
	}
	if err := pause.For(ctx, runTime.In(t.Values())); err != nil {
		return err
	}
	succeeded := client.RawPatch(types.MergePatchType, []byte(`{"status":{"phase":"Succeeded"}}`))
	return t.Client("kubelet").Status().Patch(ctx, &pods.Items[0], succeeded)
}
