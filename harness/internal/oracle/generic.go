package oracle

import (
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// Generic names an oracle that knows nothing of any bug, and compares a trial with undisturbed ones.
type Generic string

// The generic oracles.
const (
	Terminating      Generic = "terminating"
	LeftOver         Generic = "left-over"
	Missing          Generic = "missing"
	FailingWrite     Generic = "failing-write"
	EndlessWrite     Generic = "endless-write"
	LostField        Generic = "lost-field"
	OtherState       Generic = "other-state"
	NeedlessDeletion Generic = "needless-deletion"
)

// minFinalQuiet outlasts the first retry of common controllers, which comes after at most a second.
const minFinalQuiet = 2500 * time.Millisecond

// End is what the generic oracles see of a trial.
type End struct {
	// Trial is the trial's name, and Subjects are those of the subject and its companions.
	Trial    string
	Subjects []string
	Objects  []unstructured.Unstructured
	// Writes are the answers to the latest writes, and Messages is the traffic from the start.
	Writes, Messages []*proxy.Message
	At               time.Time
}

// EndOf returns the end of a trial that is over, from its result.
func EndOf(trial string, subjects []string, objects []unstructured.Unstructured, messages []*proxy.Message, at time.Time) End {
	writes := slices.DeleteFunc(slices.Clone(messages), func(m *proxy.Message) bool { return m.Kind != proxy.Response || !stage.ChangesState(m) })
	return End{Trial: trial, Subjects: subjects, Objects: objects, Writes: writes, Messages: messages, At: at}
}

// Usual describes the end of an undisturbed trial, for other trials to be compared with.
func (e End) Usual() *schedule.Undisturbed {
	census := takeCensus(e.Trial, e.Objects)
	return &schedule.Undisturbed{
		Objects: census.usual(), States: census.states, Deletions: deletions(e.Writes, e.Subjects),
		FallsQuiet:   hasFallenQuiet(e.Writes, e.Subjects, e.At),
		LosesNothing: lostField(e.Messages, e.Subjects, e.Objects) == "",
	}
}

// Widen returns what two descriptions of an undisturbed end agree on. The first may be nil.
func Widen(a, b *schedule.Undisturbed) *schedule.Undisturbed {
	if a == nil {
		return b
	}
	both := &schedule.Undisturbed{
		Objects: maps.Clone(a.Objects), States: map[string]int{}, Deletions: map[string]int{},
		FallsQuiet: a.FallsQuiet && b.FallsQuiet, LosesNothing: a.LosesNothing && b.LosesNothing,
	}
	for _, kind := range keysOfBoth(a.Objects, b.Objects) {
		if a.Objects[kind] != b.Objects[kind] {
			both.Objects[kind] = schedule.AnyNumber
		}
	}
	for state, n := range a.States {
		if n == b.States[state] {
			both.States[state] = n
		}
	}
	for _, resource := range keysOfBoth(a.Deletions, b.Deletions) {
		both.Deletions[resource] = max(a.Deletions[resource], b.Deletions[resource])
	}
	return both
}

// compare says how the trial differs from an undisturbed one, if it does, and which oracle saw that.
func (e End) compare(usual *schedule.Undisturbed, deadline time.Duration) (Generic, string) {
	census := takeCensus(e.Trial, e.Objects)
	for _, check := range []struct {
		name    Generic
		applies bool
		look    func() string
	}{
		{Terminating, true, func() string { return census.terminating(usual.Objects) }},
		{LeftOver, true, func() string { return census.leftOver(usual.Objects) }},
		{Missing, true, func() string { return census.missing(usual.Objects) }},
		{FailingWrite, true, func() string { return failingWrite(refusedWrites(e.Writes, e.Subjects), deadline) }},
		{EndlessWrite, usual.FallsQuiet, func() string { return endlessWrite(e.Writes, e.Subjects, e.At) }},
		{LostField, usual.LosesNothing, func() string { return lostField(e.Messages, e.Subjects, e.Objects) }},
		{OtherState, true, func() string { return census.otherState(usual.States) }},
		{NeedlessDeletion, true, func() string { return needlessDeletion(usual.Deletions, deletions(e.Writes, e.Subjects)) }},
	} {
		if !check.applies {
			continue
		}
		if symptom := check.look(); symptom != "" {
			return check.name, symptom
		}
	}
	return "", ""
}

func (j *Judge) end(ctx context.Context) (End, error) {
	objects, err := j.Stage.Objects(ctx)
	return End{
		Trial: j.Stage.Name(), Subjects: j.Subjects, Objects: objects,
		Writes: j.Stage.Writes(), Messages: j.Stage.Timeline().Messages(), At: time.Now(),
	}, err
}

// WaitForRetries lets the subjects finish what the victim did not wait for, their retries included.
func (j *Judge) WaitForRetries(ctx context.Context) error {
	quiet := max(minFinalQuiet, nextRetry(refusedWrites(j.Stage.Writes(), j.Subjects), time.Now()))
	return j.waitForQuiet(ctx, min(quiet, j.Oracle.Deadline))
}

// awaitUsualEnd returns once the trial has come to rest as an undisturbed one does, or with what is still amiss after the limit.
func (j *Judge) awaitUsualEnd(ctx context.Context, limit time.Duration) (sight harness.Sight, err error) {
	err = j.Stage.Poll(ctx, limit, func(overdue bool) (bool, error) {
		if err := j.WaitForRetries(ctx); err != nil {
			return false, err
		}
		sight, err = j.Look(ctx)
		return sight.IsThrough() || overdue, err
	})
	if err == nil {
		j.note(sight)
	}
	return sight, err
}

func keysOfBoth(a, b map[string]int) []string {
	return slices.Concat(slices.Sorted(maps.Keys(a)), slices.Sorted(maps.Keys(b)))
}

// first picks the same symptom whatever order they were found in.
func first(symptoms []string) string {
	if len(symptoms) == 0 {
		return ""
	}
	return slices.Min(symptoms)
}
