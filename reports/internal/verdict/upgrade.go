package verdict

import (
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Upgrade compares a qualification with that of the stack which it is to replace.
type Upgrade struct {
	// From is when the other run started.
	From time.Time `json:"from"`
	// Changes say how the candidates differ.
	Changes []string     `json:"changes"`
	Cases   []Transition `json:"cases"`
}

// Effect is what an upgrade does about one stuck state.
type Effect string

// The effects. A state that neither stack is exposed to has none.
const (
	Fixes   Effect = "fixes"
	Brings  Effect = "brings"
	Leaves  Effect = "leaves"
	Unknown Effect = "unknown"
)

// Transition is a case's verdict on each of two stacks. A verdict is empty where the run lacks the case.
type Transition struct {
	Case   string  `json:"case"`
	Harm   string  `json:"harm,omitempty"`
	Effect Effect  `json:"effect"`
	Before Verdict `json:"before,omitempty"`
	After  Verdict `json:"after,omitempty"`
	// OtherFault says that the runs differ in the case's schedule, timing, cluster or parameters.
	OtherFault bool `json:"otherFault,omitempty"`
}

// upgrade compares a qualification with the newest one among the baselines. It is nil unless they ran different things.
func upgrade(run record.Run, results []Result, earlier []Earlier) *Upgrade {
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(e Earlier) bool { return e.run.Command != run.Command || e.run.ID == run.ID })
	if run.Qualification == nil || len(earlier) == 0 {
		return nil
	}
	today := slices.MaxFunc(earlier, func(a, b Earlier) int { return a.run.Started.Compare(b.run.Started) })
	u := &Upgrade{From: today.run.Started, Changes: []string{}, Cases: []Transition{}}
	for i, now := range results {
		t := Transition{Case: now.Case, Harm: now.Summary, After: now.Verdict}
		if k := slices.IndexFunc(today.results, func(r Result) bool { return r.Case == now.Case }); k >= 0 {
			t.Before = today.results[k].Verdict
			t.OtherFault = !sameFault(run.Cases[i], today.run.Cases[k])
			u.addChanges(today.results[k].Deciding().Programs, now.Deciding().Programs)
		}
		u.add(t)
	}
	for _, before := range today.results {
		if _, kept := run.Case(before.Case); !kept {
			u.add(Transition{Case: before.Case, Harm: before.Summary, Before: before.Verdict})
		}
	}
	inOneRun := func(t Transition) bool { return t.Before == "" || t.After == "" }
	if len(u.Changes) == 0 && !slices.ContainsFunc(u.Cases, inOneRun) {
		return nil
	}
	return u
}

func (u *Upgrade) addChanges(before, now Programs) {
	// An arm that could not run has no versions.
	if before.Kubernetes == "" || now.Kubernetes == "" {
		return
	}
	for _, change := range now.changesSince(before) {
		if !slices.Contains(u.Changes, change) {
			u.Changes = append(u.Changes, change)
		}
	}
}

func (u *Upgrade) add(t Transition) {
	safe := func(v Verdict) bool { return v == Fixed || v == NotApplicable }
	switch {
	case safe(t.Before) && safe(t.After):
		return
	case t.Before == NotFixed && t.After == NotFixed:
		t.Effect = Leaves
	case t.OtherFault:
		t.Effect = Unknown
	case t.Before == NotFixed && t.After == Fixed:
		t.Effect = Fixes
	case t.Before == Fixed && t.After == NotFixed:
		t.Effect = Brings
	default:
		// Not applicable is here too: a scenario that cannot be staged on a version shows no fix.
		t.Effect = Unknown
	}
	u.Cases = append(u.Cases, t)
}
