package verdict

import (
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Schema names the format of report.json, which docs/report.schema.json describes.
const Schema = "wedge.report/v1"

// Report is the content of report.json.
type Report struct {
	Schema    string          `json:"schema"`
	Seed      int64           `json:"seed"`
	Command   string          `json:"command"`
	Question  record.Question `json:"question"`
	Wedge     string          `json:"wedge"`
	Started   time.Time       `json:"started"`
	Machine   record.Machine  `json:"machine"`
	Shards    int             `json:"shards"`
	MaxRate   float64         `json:"maxRate,omitempty"`
	Search    *record.Search  `json:"search,omitempty"`
	Baselines *Baselines      `json:"baselines,omitempty"`
	// Qualification is set for a run of `qualify`, and Upgrade if a baseline qualified another stack.
	Qualification *Qualification `json:"qualification,omitempty"`
	Upgrade       *Upgrade       `json:"upgrade,omitempty"`
	// Exit is what [Report.ExitStatus] gave when the report was made.
	Exit int `json:"exitStatus"`
	// Incomplete says which parts of the plan are absent. Such a run never passes.
	Incomplete    []string `json:"incomplete,omitempty"`
	MissingShards []int    `json:"missingShards,omitempty"`
	Warnings      []string `json:"warnings,omitempty"`
	Results       []Result `json:"results"`
	Sweeps        []Sweep  `json:"sweeps,omitempty"`
	Bisect        *Bisect  `json:"bisect,omitempty"`
}

// Result is the judgement of one case.
type Result struct {
	Case     string        `json:"case"`
	Scenario string        `json:"scenario"`
	Summary  string        `json:"summary,omitempty"`
	Victim   string        `json:"victim,omitempty"`
	Links    []string      `json:"links,omitempty"`
	Timing   record.Timing `json:"timing"`
	Cluster  string        `json:"cluster"`
	Schedule string        `json:"schedule,omitempty"`
	// NoWitness says that the schedule names nothing that shows that the subject met the race.
	NoWitness bool              `json:"noWitness,omitempty"`
	Set       map[string]string `json:"set,omitempty"`
	Varied    string            `json:"varied,omitempty"`
	// Verdict is that of [Result.Deciding].
	Verdict Verdict `json:"verdict"`
	// Expected is the verdict that the user accepts.
	Expected Verdict `json:"expected,omitempty"`
	Arms     []Arm   `json:"arms"`

	// incomplete repeats what the report says, for a line that is pasted without it.
	incomplete bool
}

// Arm is the judgement of one arm of a case.
type Arm struct {
	Arm     record.Arm `json:"arm"`
	Verdict Verdict    `json:"verdict"`
	// Reason says why the arm is inconclusive or not applicable, and
	// TrialsNeeded about how many trials per arm would settle it, if more would.
	Reason       string `json:"reason,omitempty"`
	TrialsNeeded int    `json:"trialsNeeded,omitempty"`
	// Status is what the verdict means for the exit status.
	Status Status `json:"status"`

	Programs
	Counts
	// Rate is the stuck rate, and nil when no trial counts towards it.
	Rate       *float64       `json:"rate"`
	Interval   stats.Interval `json:"interval"`
	UpperBound float64        `json:"upperBound"`

	Control *Comparison `json:"control,omitempty"`
	Repair  *Repair     `json:"repair,omitempty"`
	// Baseline is the history of [Arm.Bad]. Followed has those whose change is
	// only a warning: of the outcomes that it leaves out, and of a control's rate.
	Baseline *History   `json:"baseline,omitempty"`
	Followed []*History `json:"followed,omitempty"`
	Steps    []Step     `json:"steps,omitempty"`
	Reasons  []Reason   `json:"reasons,omitempty"`

	// noWitness repeats what the result says, for evidence that is quoted without it.
	noWitness bool
}

// Status is an arm's part in the exit status.
type Status string

// The statuses. Ignored is for an arm that does not apply, or whose verdict is
// not what the command asks about, such as a version that a bisect passed over.
const (
	Pass      Status = "pass"
	Fail      Status = "fail"
	Undecided Status = "undecided"
	Ignored   Status = "ignored"
)

// Counts are an arm's trials by outcome.
type Counts struct {
	Trials  int `json:"trials"`
	Stuck   int `json:"stuck"`
	Clean   int `json:"clean"`
	Healed  int `json:"healed"`
	Stalled int `json:"stalled"`
	Missed  int `json:"missed"`
	Errors  int `json:"errors"`
}

func (c Counts) of(outcome record.Outcome) int {
	switch outcome {
	case record.Stuck:
		return c.Stuck
	case record.Clean:
		return c.Clean
	case record.Healed:
		return c.Healed
	case record.Stalled:
		return c.Stalled
	case record.Missed:
		return c.Missed
	}
	return c.Errors
}

// StuckShare is the share behind the stuck rate.
func (c Counts) StuckShare() stats.Share {
	return stats.Share{K: c.Stuck, N: c.Stuck + c.Clean + c.Healed}
}

// HealedShare is the share behind the repair's rate.
func (c Counts) HealedShare() stats.Share {
	return stats.Share{K: c.Healed, N: c.Healed + c.Stuck + c.Stalled}
}

// Comparison sets an arm against the control of its run.
type Comparison struct {
	// P is Fisher's, for the control sticking more often.
	P float64 `json:"p"`
	// Difference is the control's stuck rate minus the arm's.
	Difference float64        `json:"difference"`
	Interval   stats.Interval `json:"interval"`
}

// Repair says how well unwedge or an upgrade freed the victim.
type Repair struct {
	Rate     float64        `json:"rate"`
	Interval stats.Interval `json:"interval"`
	// Time is nil when no trial healed.
	Time *HealTime `json:"secondsToHeal,omitempty"`
	// Actions are those of the first trial that had any.
	Actions []string `json:"actions,omitempty"`
}

// HealTime is the spread of the times from repair to recovery, in seconds.
type HealTime struct {
	Min    float64 `json:"min"`
	Median float64 `json:"median"`
	P95    float64 `json:"p95"`
	Max    float64 `json:"max"`
}

// Step says in how many of an arm's trials a step of the schedule fired.
type Step struct {
	Step  string `json:"step"`
	Fired int    `json:"fired"`
}

// Reason is a group of trials that ended alike, with the first as its example.
type Reason struct {
	Outcome record.Outcome `json:"outcome"`
	Count   int            `json:"count"`
	Trial   string         `json:"trial"`
	Text    string         `json:"text"`
}

// Arm finds one of the result's arms, or nil.
func (r Result) Arm(name record.Arm) *Arm {
	for i := range r.Arms {
		if r.Arms[i].Arm == name {
			return &r.Arms[i]
		}
	}
	return nil
}

// Deciding is the arm that gives the result its verdict: the candidate, else
// the fixed arm, else the last.
func (r Result) Deciding() Arm {
	for _, name := range []record.Arm{record.Candidate, record.Fixed} {
		if a := r.Arm(name); a != nil {
			return *a
		}
	}
	if len(r.Arms) == 0 {
		return Arm{Verdict: Inconclusive, Status: Undecided, Reason: "it has no arms", UpperBound: 1}
	}
	return r.Arms[len(r.Arms)-1]
}

// Untried says whether the run never came to the arm.
func (a Arm) Untried() bool { return a.Reason == noTrials }

// Regressed says whether the arm is significantly worse than in earlier runs.
func (a Arm) Regressed() bool { return a.Baseline != nil && a.Baseline.Regression }

// Repairs says whether the arm lets the subject stick and then tries to free it.
func (a Arm) Repairs() bool { return a.Arm == record.Remediated || a.Arm == record.Upgraded }

// TestsFix says whether the arm is one that must never stick.
func (a Arm) TestsFix() bool { return a.Arm == record.Fixed || a.Arm == record.Candidate }
