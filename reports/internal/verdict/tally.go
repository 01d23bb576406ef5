package verdict

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Limits that keep a report's size apart from the number of its trials.
const (
	maxGroups     = 5 // of reasons, for each outcome of an arm
	maxReasonText = 4000
)

type tallyKey struct {
	caseID string
	arm    record.Arm
}

type tallies map[tallyKey]*tally

// tally is what one pass over an arm's trials gathers.
type tally struct {
	Counts
	stalledAfterRepair int
	// fired counts the trials by how many steps fired in them.
	fired   map[int]int
	heals   []time.Duration
	actions []string
	groups  map[string]*Reason
}

func (ts tallies) of(caseID string, arm record.Arm) *tally {
	key := tallyKey{caseID, arm}
	if ts[key] == nil {
		ts[key] = &tally{fired: map[int]int{}, groups: map[string]*Reason{}}
	}
	return ts[key]
}

func tallyAll(trials []record.Trial) tallies {
	ts := tallies{}
	for i := range trials {
		ts.of(trials[i].Case, trials[i].Arm).add(&trials[i])
	}
	return ts
}

func (t *tally) add(trial *record.Trial) {
	t.Trials++
	t.fired[trial.Fired]++
	if t.actions == nil {
		t.actions = trial.Repairs
	}
	outcome := trial.Outcome
	switch outcome {
	case record.Clean:
		t.Clean++
		return
	case record.Healed:
		t.Healed++
		t.heals = append(t.heals, trial.Heal)
		return
	case record.Stuck:
		t.Stuck++
	case record.Stalled:
		t.Stalled++
		if len(trial.Repairs) > 0 {
			t.stalledAfterRepair++
		}
	case record.Missed:
		t.Missed++
	default:
		t.Errors++
		outcome = record.Error
	}
	key := string(outcome) + withoutNumbers(trial.Reason)
	if t.groups[key] == nil {
		t.groups[key] = &Reason{Outcome: outcome, Trial: trial.ID, Text: trial.Reason}
	}
	t.groups[key].Count++
}

// withoutNumbers is a reason's first line without the words that have digits,
// which are the names, ports and times in which alike trials differ.
func withoutNumbers(reason string) string {
	first, _, _ := strings.Cut(reason, "\n")
	var b strings.Builder
	for word := range strings.FieldsSeq(first) {
		if !strings.ContainsFunc(word, unicode.IsDigit) {
			b.WriteByte(' ')
			b.WriteString(word)
		}
	}
	return b.String()
}

// reasons lists the largest groups of each outcome, then one for all the rest.
func (t *tally) reasons() []Reason {
	var all []Reason
	for _, outcome := range []record.Outcome{record.Stuck, record.Stalled, record.Missed, record.Error} {
		var groups []Reason
		for _, g := range t.groups {
			if g.Outcome == outcome {
				groups = append(groups, *g)
			}
		}
		slices.SortFunc(groups, func(a, b Reason) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Trial, b.Trial)) })
		if len(groups) > maxGroups+1 {
			rest := &groups[maxGroups]
			rest.Text = "various other reasons, such as: " + rest.Text
			for _, g := range groups[maxGroups+1:] {
				rest.Count += g.Count
			}
			groups = groups[:maxGroups+1]
		}
		all = append(all, groups...)
	}
	for i, g := range all {
		// A reason starts with its cause and ends with the last log lines.
		if n := len(g.Text); n > maxReasonText {
			all[i].Text = strings.ToValidUTF8(g.Text[:maxReasonText/2]+"\n[…]\n"+g.Text[n-maxReasonText/2:], "")
		}
	}
	return all
}

func (t *tally) steps(names []string) []Step {
	steps := make([]Step, len(names))
	for i, name := range names {
		steps[i].Step = name
		for fired, trials := range t.fired {
			if fired > i {
				steps[i].Fired += trials
			}
		}
	}
	return steps
}

func (t *tally) healTime() *HealTime {
	if len(t.heals) == 0 {
		return nil
	}
	slices.Sort(t.heals)
	rank := func(q float64) float64 {
		return t.heals[max(0, int(math.Ceil(q*float64(len(t.heals))))-1)].Seconds()
	}
	return &HealTime{Min: rank(0), Median: rank(0.5), P95: rank(0.95), Max: rank(1)}
}
