// Package forgottenpreemptor is the scenario forgotten-preemptor.
//
// A Job of low priority has all of a queue's GPUs, and an urgent one arrives.
// Kueue's scheduler writes the first one's eviction. If that one write fails, it
// sets the urgent Workload aside as if nothing could make room for it, and does
// not try again: the urgent Job waits until the other has run its course.
package forgottenpreemptor

import (
	"context"
	"embed"
	"io/fs"
	"math/rand/v2"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/internal/pause"
)

var (
	//go:embed schedules
	files embed.FS
	//go:embed queues.yaml
	queues string
	//go:embed job.yaml
	job string
)

var headStart = harness.Param[time.Duration]{
	Name: "head-start",
	Doc:  "how long the Job of low priority has run when the urgent one arrives",
	Draw: func(r *rand.Rand) time.Duration { return time.Duration(r.IntN(200)) * time.Millisecond },
}

// Scenario returns the scenario.
func Scenario() harness.Scenario {
	schedules, _ := fs.Sub(files, "schedules")
	return harness.Scenario{
		Name:    "forgotten-preemptor",
		Summary: "an urgent Kueue job never preempts, once one eviction has failed",
		Victim:  "the urgent Job to be unsuspended",
		Links:   []string{"https://github.com/kubernetes-sigs/kueue/pull/7665"},

		Subject: subjects.Kueue(),
		Unfixed: "v0.12.3",
		Fixed:   "v0.17.8",

		Parameters: []harness.Parameter{headStart},
		Workload:   workload,
		Schedules:  schedules,
		Schedule:   "failed-eviction",
		Oracle: harness.Oracle{
			Look:     look,
			Settle:   time.Second,
			Probe:    probe,
			Deadline: 30 * time.Second,
			WhyFinal: "Kueue has admitted a later Job of lower priority, so the urgent Workload is not in line, and no timer puts it back. " +
				"It waits until another Workload of the queue or its cohort gives up quota, someone edits it or the queue, or Kueue restarts.",
		},
	}
}

// jobValues fill in job.yaml.
type jobValues struct {
	Name, Priority string
	GPUs           int
}

func workload(ctx context.Context, t *harness.Trial) error {
	if err := t.Create(ctx, queues, nil); err != nil {
		return err
	}
	if err := start(ctx, t, jobValues{Name: "batch", Priority: "low", GPUs: 8}); err != nil {
		return err
	}
	if err := pause.For(ctx, headStart.In(t.Values())); err != nil {
		return err
	}
	return t.Create(ctx, job, jobValues{Name: "urgent", Priority: "high", GPUs: 8})
}

// start submits a Job and waits until Kueue lets it run.
func start(ctx context.Context, t *harness.Trial, values jobValues) error {
	if err := t.Create(ctx, job, values); err != nil {
		return err
	}
	return t.Until(ctx, "Job "+values.Name+" to be unsuspended", func() (bool, error) { return runs(ctx, t, values.Name) })
}

func runs(ctx context.Context, t *harness.Trial, name string) (bool, error) {
	var found batchv1.Job
	err := t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: name}, &found)
	return found.Spec.Suspend != nil && !*found.Spec.Suspend, err
}
