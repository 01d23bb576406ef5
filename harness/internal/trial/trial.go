// Package trial plays one trial on a lane. It gathers facts, from which [decide] makes the outcome.
package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/oracle"
	"github.com/wedge-k8s/wedge/harness/internal/repair"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/internal/pause"
	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	// repairInterval is the time between two passes of a remediator that has found nothing yet.
	repairInterval = 500 * time.Millisecond
	cleanUpLimit   = 30 * time.Second
)

type trial struct {
	spec     Spec
	lane     *lane.Lane
	stage    *stage.Stage
	loan     lane.Loan
	playback *playback
	judge    *oracle.Judge

	facts  facts
	result Result
}

// Run runs one trial and reports its result. It then cleans up, and gives the seat back.
func Run(ctx context.Context, seat *lane.Seat, spec Spec, report func(Result)) {
	t := &trial{spec: spec}
	t.result.Started = time.Now()
	var err error
	if t.lane, err = seat.Lane(ctx, spec.Subject); err != nil {
		t.facts.failure = err
		t.conclude(ctx)
		report(t.result)
		seat.Leave(false)
		return
	}

	trialCtx := t.openStage(ctx)
	if err := t.play(trialCtx); err != nil {
		// Where background work ended the trial, its error is the cause.
		t.facts.failure = cmp.Or(context.Cause(trialCtx), err)
	}
	t.checkPrograms(ctx)
	t.conclude(ctx)
	t.saveEvidence(ctx)
	report(t.result)

	if t.result.Outcome != record.Stuck || !t.offerToKeep(seat) {
		seat.Leave(t.cleanUp(ctx))
	}
}

// play is the trial from its namespace to its repair.
func (t *trial) play(ctx context.Context) (err error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: t.spec.Name}}
	if err := t.lane.Admin.Create(ctx, namespace); err != nil {
		return fmt.Errorf("creating the trial's namespace: %w", err)
	}
	if t.loan, err = t.lane.Lend(ctx, lane.Request{Trial: t.spec.Name, Build: t.spec.Subject, Act: t.stage.Act}); err != nil {
		return err
	}
	t.showSubject()
	t.stage.Go(t.watchForDeaths)
	if err := t.startJudge(ctx); err != nil {
		return err
	}
	t.result.Started = time.Now()
	if err := t.playback.start(); err != nil {
		return err
	}

	failure := t.spec.Scenario.Workload(ctx, (*harness.Trial)(t.stage))
	if failure == nil {
		t.result.Course.WorkloadEnded = true
		t.facts.sight, failure = t.judge.Await(ctx)
	}
	// A broken invariant counts even if the workload then could not go on.
	t.facts.harm, err = t.judge.Harm(ctx)
	if failure != nil || err != nil {
		return cmp.Or(failure, err)
	}
	t.facts.untested = t.playback.whyUntested(ctx)
	if t.spec.WaitForRetries {
		if err := t.judge.WaitForRetries(ctx); err != nil {
			return err
		}
	}
	t.saveObjects(ctx)

	switch {
	case !t.facts.sight.IsStuck():
		return context.Cause(ctx)
	case t.spec.Repair != nil:
		return t.remediate(ctx)
	case t.spec.Upgrade != nil:
		return t.upgrade(ctx)
	}
	return nil
}

// remediate lets the remediator make one repair, and waits for the victim.
func (t *trial) remediate(ctx context.Context) error {
	scenario := t.spec.Scenario
	session, err := t.spec.Repair.Begin(ctx, repair.Target{
		Remediator: t.spec.Remediator, Rule: scenario.Rule, Lane: t.lane, Loan: t.loan, Stage: t.stage,
	})
	if err != nil {
		return err
	}
	defer session.Close()
	t.stage.Timeline().Say(record.Note, "the remediator runs")
	giveUp := time.Now().Add(scenario.Oracle.Deadline)
	for {
		pass := time.Now()
		sight, err := t.judge.Look(ctx)
		if err != nil {
			return err
		}
		// A victim that got through by itself must not be credited to a repair of what was left over.
		if !sight.IsThrough() {
			session.Pass(ctx)
		}
		if t.result.Repairs, err = session.Repairs(ctx); err != nil {
			return err
		}
		if len(t.result.Repairs) > 0 {
			return t.awaitRecovery(ctx, pass, cmp.Or(scenario.Oracle.Heal, scenario.Oracle.Deadline))
		}
		// On a full cluster a repair is reported a moment after it is made, so one pass does not settle it.
		recovered := sight.IsThrough() && t.facts.repair != nil && t.facts.repair.sight.IsThrough()
		t.facts.repair = &repairFacts{sight: sight}
		if recovered || pass.After(giveUp) {
			t.facts.repair.complaint = session.Complaint(ctx)
			return nil
		}
		if err := pause.For(ctx, repairInterval); err != nil {
			return err
		}
	}
}

// upgrade replaces the subject with another version, and waits for the victim.
func (t *trial) upgrade(ctx context.Context) error {
	binary := *t.spec.Upgrade
	t.stage.Timeline().Say(record.Note, "the subject is upgraded to "+binary.Version)
	if err := t.loan.Upgrade(ctx, lane.Build{Binary: binary, Args: t.spec.Subject.Args}); err != nil {
		return err
	}
	t.showSubject()
	t.result.Repairs = []string{fmt.Sprintf("upgraded %s to %s", binary.Name, binary.Version)}
	// A program that has just started has more to do than one that is warm, so it gets the whole deadline.
	return t.awaitRecovery(ctx, time.Now(), t.spec.Scenario.Oracle.Deadline)
}

func (t *trial) awaitRecovery(ctx context.Context, repaired time.Time, limit time.Duration) error {
	sight, through, err := t.judge.AwaitRecovery(ctx, limit)
	if err != nil {
		return err
	}
	t.facts.repair = &repairFacts{made: true, sight: sight, limit: limit}
	if sight.IsThrough() {
		t.result.Heal = through.Sub(repaired)
	}
	t.facts.repair.harm, err = t.judge.Harm(ctx)
	return err
}

// conclude turns the facts into the result.
func (t *trial) conclude(ctx context.Context) {
	t.facts.interrupted = ctx.Err() != nil
	t.facts.repairsWanted = t.spec.Repair != nil || t.spec.Upgrade != nil
	t.facts.settle = t.spec.Settle
	t.facts.deadline = t.spec.oracle().Deadline
	t.result.Took = time.Since(t.result.Started)
	t.result.Outcome, t.result.Reason = decide(t.facts)
	if t.result.Outcome != record.Error || t.facts.laneFailure != nil {
		return
	}
	_, t.result.NeverStarted = errors.AsType[*lane.NeverStarted](errors.Join(t.facts.death, t.facts.failure))
	if reason, ok := errors.AsType[stage.NotApplicable](t.facts.failure); ok {
		t.result.NotApplicable = string(reason)
	}
}

// cleanUp removes what the trial made, and reports whether the lane is fit for another.
func (t *trial) cleanUp(ctx context.Context) (fit bool) {
	defer t.stage.Close()
	t.stage.Halt()
	if t.loan == nil || !t.loan.End(ctx, t.result.Outcome) {
		return false
	}
	limited, cancel := context.WithTimeout(ctx, cleanUpLimit)
	defer cancel()
	go func() {
		// An API server whose etcd has died does not answer, and is not worth waiting for.
		_ = watchFor(limited, t.lane.Err)
		cancel()
	}()
	err := t.stage.Sweep(limited, t.spec.subjectNames())
	if err != nil && ctx.Err() == nil {
		t.lane.Warn(fmt.Errorf("it could not be cleaned, and is replaced: %w", cmp.Or(t.lane.Err(), err)))
	}
	return err == nil
}
