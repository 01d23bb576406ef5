package trial

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/oracle"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// openStage returns the context within which the trial runs.
func (t *trial) openStage(ctx context.Context) context.Context {
	random := rand.New(rand.NewPCG(t.spec.Seed, 0))
	t.result.Parameters = t.spec.parameters(random)
	options := stage.Options{
		Name: t.spec.Name, Cluster: t.lane.Cluster.Spec(), Proxy: t.lane.Proxy, Admin: t.lane.Admin, Dynamic: t.lane.Dynamic,
		Program: t.instance, Random: random, Values: t.result.Parameters, Deadline: t.spec.oracle().Deadline, Jitter: t.spec.Jitter,
		KillsSubjects: killsSubjects(t.spec.Schedule),
	}
	if m := t.spec.Mitigation; m != nil && m.Around != nil {
		options.Around = func(ctx context.Context, name string, do func() error) error {
			if name != m.Act {
				return do()
			}
			return m.Around(ctx, (*harness.Trial)(t.stage), do)
		}
	}
	t.stage, ctx = stage.New(ctx, options)
	t.playback = newPlayback(t.stage, t.spec.Schedule, t.programs)
	return ctx
}

func killsSubjects(s *schedule.Schedule) bool {
	return s != nil && slices.ContainsFunc(s.Steps, func(step schedule.Step) bool { return step.Stop+step.Restart+step.Failover != "" })
}

func (t *trial) startJudge(ctx context.Context) error {
	t.judge = &oracle.Judge{Stage: t.stage, Oracle: t.spec.oracle(), Schedule: t.playback, Subjects: t.spec.subjectNames()}
	if t.spec.Schedule != nil {
		t.judge.Undisturbed = t.spec.Schedule.Undisturbed
	}
	return t.judge.Start(ctx)
}

// showSubject lets the workload and the oracle reach the current subject.
func (t *trial) showSubject() {
	subject := t.loan.Subject()
	t.stage.SetSubject(subject.Instance, subject.Log)
}
