// Package oracle puts a scenario's oracle to work: it decides when a sight can be believed.
package oracle

import (
	"context"
	"fmt"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/internal/pause"
	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	// settleLooks is the number of looks, spread over the settling time, that must
	// all see the stuck shape. Each is a round trip, so settling takes longer on a
	// machine that is too busy for its subjects, and a pause of the whole machine
	// counts as one look.
	settleLooks = 10
	// maxLateLooks is how many looks past the deadline a victim gets whose shape does not hold.
	maxLateLooks = 3
	// A victim that is through is looked at again once the subjects have been quiet this long.
	briefQuiet = 250 * time.Millisecond
	// busyAllowance is how much longer than the quiet itself a subject that never falls quiet is waited for.
	busyAllowance = 2500 * time.Millisecond
)

// Schedule is what a judge needs to know of a trial's schedule.
type Schedule interface {
	// Ended is closed once nothing is held back any more.
	Ended() <-chan struct{}
	// Finish waits for the schedule's end and its witness, but not long for traffic that has yet to come.
	Finish(ctx context.Context)
}

// Judge watches one trial.
type Judge struct {
	Stage    *stage.Stage
	Oracle   harness.Oracle
	Schedule Schedule
	// Subjects are the names of the subject and its companions.
	Subjects []string
	// Undisturbed, if set, adds the generic oracles to the scenario's own.
	Undisturbed *schedule.Undisturbed

	invariant *invariantWatch
	lastNote  string
	through   time.Time
	objector  Generic
}

// Through returns when the victim was first seen to be through, or the zero time.
func (j *Judge) Through() time.Time { return j.through }

// Objector returns the generic oracle that called the trial stuck in the last [Judge.Look], if one did.
func (j *Judge) Objector() Generic { return j.objector }

// Start begins to watch the oracle's invariant. Call it before the workload starts.
func (j *Judge) Start(ctx context.Context) (err error) {
	if j.Oracle.Never != nil {
		j.invariant, err = watchInvariant(ctx, j.Stage, *j.Oracle.Never)
	}
	return err
}

// Await returns the first sight that can be believed. The victim is through and
// stays so, or the stuck shape has settled, or the victim has waited in another
// shape for the whole deadline. It returns sooner once the invariant is broken.
func (j *Judge) Await(ctx context.Context) (sight harness.Sight, err error) {
	lateLooks := 0
	err = j.Stage.Poll(ctx, j.Oracle.Deadline, func(overdue bool) (believed bool, err error) {
		if sight, believed, err = j.lookAndConfirm(ctx); believed || err != nil {
			return true, err
		}
		harm, err := j.harmSoFar(ctx)
		if overdue {
			lateLooks++
		}
		isWaiting := !sight.IsStuck() && !sight.IsThrough()
		if !isWaiting && lateLooks >= maxLateLooks {
			sight = harness.Waiting("it keeps changing, and last %s", sight)
			return true, err
		}
		return isWaiting && (harm != "" || overdue), err
	})
	if err != nil || !sight.IsThrough() || j.Undisturbed == nil {
		return sight, err
	}
	return j.awaitUsualEnd(ctx, j.Oracle.Deadline)
}

// AwaitRecovery gives the victim the whole limit after a repair, whatever shape
// it is in meanwhile. If it got through and stayed so, through is when.
func (j *Judge) AwaitRecovery(ctx context.Context, limit time.Duration) (sight harness.Sight, through time.Time, err error) {
	err = j.Stage.Poll(ctx, limit, func(overdue bool) (bool, error) {
		sight, err = j.lookAtVictim(ctx)
		if err == nil && sight.IsThrough() {
			through = time.Now()
			sight, err = j.lookWhenQuiet(ctx)
		}
		return sight.IsThrough() || overdue, err
	})
	if err == nil && sight.IsThrough() && j.Undisturbed != nil {
		sight, err = j.awaitUsualEnd(ctx, limit)
	}
	return sight, through, err
}

// lookAndConfirm takes a look, and puts a sight that could end the trial to the test.
func (j *Judge) lookAndConfirm(ctx context.Context) (sight harness.Sight, believed bool, err error) {
	sight, err = j.lookAtVictim(ctx)
	switch {
	case err != nil:
	case sight.IsThrough():
		// Something that is held back, or the retry that is the witness, could still undo the victim's success.
		j.Schedule.Finish(ctx)
		sight, err = j.lookWhenQuiet(ctx)
		believed = sight.IsThrough()
	case sight.IsStuck() && j.scheduleEnded():
		sight, err = j.settle(ctx)
		believed = sight.IsStuck()
	}
	return sight, believed, err
}

func (j *Judge) lookWhenQuiet(ctx context.Context) (harness.Sight, error) {
	if err := j.waitForQuiet(ctx, briefQuiet); err != nil {
		return harness.Sight{}, err
	}
	return j.lookAtVictim(ctx)
}

// settle returns the first sight that is not stuck, or the last if all were.
func (j *Judge) settle(ctx context.Context) (sight harness.Sight, err error) {
	for range settleLooks {
		if err := pause.For(ctx, j.Oracle.Settle/settleLooks); err != nil {
			return harness.Sight{}, err
		}
		if sight, err = j.lookAtVictim(ctx); err != nil || !sight.IsStuck() {
			return sight, err
		}
	}
	if j.Oracle.Probe == nil {
		return sight, nil
	}
	j.Stage.Timeline().Say(record.Note, "probing whether the subject still does its work")
	if err := j.Oracle.Probe(ctx, (*harness.Trial)(j.Stage)); err != nil {
		return harness.Sight{}, fmt.Errorf("probing the subject: %w", err)
	}
	return j.lookAtVictim(ctx)
}

// Look takes one look through every oracle but the invariant.
func (j *Judge) Look(ctx context.Context) (harness.Sight, error) {
	j.objector = ""
	sight, err := j.lookAtVictim(ctx)
	if err != nil || !sight.IsThrough() || j.Undisturbed == nil {
		return sight, err
	}
	end, err := j.end(ctx)
	if err != nil {
		return sight, err
	}
	objector, symptom := end.compare(j.Undisturbed, j.Oracle.Deadline)
	if symptom == "" {
		return sight, nil
	}
	j.objector = objector
	return harness.Stuck("%s", symptom), nil
}

func (j *Judge) lookAtVictim(ctx context.Context) (harness.Sight, error) {
	sight, err := j.Oracle.Look(ctx, (*harness.Trial)(j.Stage))
	if err != nil {
		return harness.Sight{}, fmt.Errorf("the oracle could not look: %w", err)
	}
	if sight.IsThrough() && j.through.IsZero() {
		j.through = time.Now()
	}
	j.note(sight)
	return sight, nil
}

// note puts a sight on the timeline, unless it is the same as the last.
func (j *Judge) note(sight harness.Sight) {
	note := "waiting: " + sight.String()
	switch {
	case sight.IsStuck():
		note = "stuck shape: " + sight.String()
	case sight.IsThrough():
		note = "through: " + sight.String()
	}
	if note != j.lastNote {
		j.lastNote = note
		j.Stage.Timeline().Say(record.Note, note)
	}
}

func (j *Judge) scheduleEnded() bool {
	select {
	case <-j.Schedule.Ended():
		return true
	default:
		return false
	}
}

// waitForQuiet waits until the subjects have had no traffic for d. Some never fall quiet, which is no error.
func (j *Judge) waitForQuiet(ctx context.Context, d time.Duration) error {
	limited, cancel := context.WithTimeout(ctx, d+busyAllowance)
	defer cancel()
	_ = j.Stage.WaitForQuiet(limited, j.Subjects, d)
	return context.Cause(ctx)
}

// harmSoFar checks the changes that have come in. It leaves them for later while
// the schedule plays, since a subject that is stopped cannot convert its objects.
func (j *Judge) harmSoFar(ctx context.Context) (string, error) {
	if j.invariant == nil || !j.scheduleEnded() {
		return "", nil
	}
	return j.invariant.check(ctx)
}

// Harm returns the first breach of the invariant that began since the last call, or "".
func (j *Judge) Harm(ctx context.Context) (string, error) {
	if j.invariant == nil {
		return "", nil
	}
	harm, err := j.invariant.finish(ctx)
	if harm != "" {
		j.note(harness.Stuck("%s", harm))
	}
	return harm, err
}
