// Package record holds what a run writes down. Every report is a function of
// these records alone.
//
// They are a stored format: a field may be added, but none may change its
// name or meaning without a new version and a migration.
package record

import "time"

// Version is the version of every stored record.
const Version = 1

// Arm names one side of a comparison.
type Arm string

// The arms, in the order in which reports show them.
const (
	Unfixed    Arm = "unfixed"
	Fixed      Arm = "fixed"
	Candidate  Arm = "candidate"
	Remediated Arm = "remediated"
	Upgraded   Arm = "upgraded"
)

// Arms lists every arm.
func Arms() []Arm { return []Arm{Unfixed, Fixed, Candidate, Remediated, Upgraded} }

// Timing says who decides the order of events in a trial.
type Timing string

// The timings.
const (
	Forced  Timing = "forced"
	Natural Timing = "natural"
	Jitter  Timing = "jitter"
)

// Timings lists every timing.
func Timings() []Timing { return []Timing{Forced, Natural, Jitter} }

// Outcome is how one trial ended.
type Outcome string

// The outcomes.
const (
	Stuck   Outcome = "stuck"
	Clean   Outcome = "clean"
	Healed  Outcome = "healed"
	Stalled Outcome = "stalled"
	Missed  Outcome = "missed"
	Error   Outcome = "error"
)

// Outcomes lists every outcome.
func Outcomes() []Outcome { return []Outcome{Stuck, Clean, Healed, Stalled, Missed, Error} }

// Question is what a run sets out to answer. It decides which verdicts pass.
type Question string

// The questions.
const (
	// IsItFixed asks that every arm has its good verdict.
	IsItFixed Question = "is-it-fixed"
	// WhichVersion asks where in a list of versions the verdict changes.
	WhichVersion Question = "which-version"
	// WhichValues asks at which values of a parameter trials get stuck.
	WhichValues Question = "which-values"
	// IsThereABug asks whether a search finds anything. Its cases are its findings.
	IsThereABug Question = "is-there-a-bug"
)

// Search says how far a search for schedules got.
type Search struct {
	// Of says what was searched. Shards of one search have the same, though each has its own findings.
	Of string `json:"of,omitempty"`
	// Trials counts all that the search ran, undisturbed ones and repeats too.
	Trials int `json:"trials,omitempty"`
	// Of the Derived schedules, Tried were started, and Played reached their
	// last step on a test bed that worked.
	Derived     int  `json:"derived"`
	Tried       int  `json:"tried"`
	Played      int  `json:"played"`
	Interrupted bool `json:"interrupted,omitempty"`
}

// Run is the plan of a run, written before its first trial.
type Run struct {
	// ID is random. It tells a folder given twice, or a copy, from another run of the same plan.
	ID string `json:"id"`
	// Command is the command that made the run, such as "run" or "qualify".
	Command string `json:"command"`
	// Question is what the run sets out to answer. The first release recorded
	// none, nor Enough: a reader of its journals gets both from Command.
	Question Question  `json:"question,omitempty"`
	Wedge    string    `json:"wedge"`
	Started  time.Time `json:"started"`
	Machine  Machine   `json:"machine"`
	Seed     int64     `json:"seed"`
	// Trials is the number planned for each arm over all shards, or 0 when only time ends the run.
	Trials int           `json:"trials"`
	For    time.Duration `json:"forNanos,omitempty"`
	// Enough, if set, ends an arm once so many of its trials are stuck, clean or
	// healed, and ends a case at its candidate's first stuck trial.
	Enough int `json:"enough,omitempty"`
	// Search is the search whose findings the cases replay.
	Search *Search `json:"search,omitempty"`
	// Shard counts from 0. An unsharded run is shard 0 of 1.
	Shard  int `json:"shard"`
	Shards int `json:"shards"`
	// MaxRate, if set, is what a fixed arm's upper bound must be below.
	MaxRate float64 `json:"maxRate,omitempty"`
	// Expect maps a scenario to the verdict that the user accepts for it.
	Expect map[string]string `json:"expect,omitempty"`
	Cases  []Case            `json:"cases"`
	// Qualification is set in a run of `qualify`. The first release recorded none.
	Qualification *Qualification `json:"qualification,omitempty"`
}

// Case finds one of the run's cases.
func (r Run) Case(id string) (Case, bool) {
	for _, c := range r.Cases {
		if c.ID == id {
			return c, true
		}
	}
	return Case{}, false
}

// Machine is what the trials ran on.
type Machine struct {
	OS   string `json:"os"`
	Arch string `json:"arch"`
	CPUs int    `json:"cpus"`
}

// Case is one scenario under one set of conditions. It yields one result.
type Case struct {
	// ID is the scenario's name, with a suffix where a run has the scenario more than once.
	ID       string `json:"id"`
	Scenario string `json:"scenario"`
	Summary  string `json:"summary"`
	// Victim says what a user waits for, and Links lead to upstream's threads.
	Victim  string   `json:"victim"`
	Links   []string `json:"links,omitempty"`
	Subject string   `json:"subject"`
	Timing  Timing   `json:"timing"`
	Cluster string   `json:"cluster"`
	// Schedule is nil unless the timing is forced.
	Schedule *Schedule `json:"schedule,omitempty"`
	// Set holds the parameters that the user fixed.
	Set map[string]string `json:"set,omitempty"`
	// Varied names the parameter of Set in which the cases of a sweep differ.
	Varied      string        `json:"varied,omitempty"`
	SubjectArgs []string      `json:"subjectArgs,omitempty"`
	Settle      time.Duration `json:"settleNanos"`
	Deadline    time.Duration `json:"deadlineNanos"`
	// WhyFinal says why nothing could rescue the victim after the settling time.
	WhyFinal string `json:"whyFinal"`
	Arms     []Arm  `json:"arms"`
	// Chosen says that the user chose a version for a subject or for the control plane.
	Chosen bool `json:"chosen,omitempty"`
	// File is the scenario's file, unless the scenario is written in Go.
	File *File `json:"file,omitempty"`
}

// File is a scenario file, or a stack file.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// SHA256 is the digest of Text, in hex.
	SHA256 string `json:"sha256"`
	// BuiltIn says that the file came with the wedge that ran it.
	BuiltIn bool `json:"builtIn,omitempty"`
}

// Schedule is the schedule of a case.
type Schedule struct {
	Name string `json:"name"`
	YAML string `json:"yaml"`
	// Steps describes each step in a few words.
	Steps []string `json:"steps"`
	// Sentences says each step in plain words. Older records have none.
	Sentences []string `json:"sentences,omitempty"`
}

// Setup says what an arm of a case runs. It is written once the arm's binaries
// are at hand, and again if the arm turns out not to apply: the last one counts.
type Setup struct {
	Case    string `json:"case"`
	Arm     Arm    `json:"arm"`
	Subject Binary `json:"subject"`
	// Args are all that was added to the subject's command line: a mitigation's, and then the user's.
	Args []string `json:"args,omitempty"`
	// Settings are what a stack sets beyond that, by program. The feature gates of Kubernetes are kube-apiserver's.
	Settings map[string]Settings `json:"settings,omitempty"`
	// Companions are the scenario's further subjects.
	Companions []Binary `json:"companions,omitempty"`
	// Upgrade is what the upgraded arm switches to.
	Upgrade *Binary `json:"upgrade,omitempty"`
	// Kubernetes is the control plane's version, and Others are its binaries.
	Kubernetes string   `json:"kubernetes"`
	Others     []Binary `json:"others,omitempty"`
	// Mitigation describes what this arm does in place of a fix.
	Mitigation string `json:"mitigation,omitempty"`
	// NotApplicable says why the subject cannot be in the scenario's situation.
	NotApplicable string `json:"notApplicable,omitempty"`
	// CannotRun says why this machine cannot run the arm, and the way out.
	CannotRun string `json:"cannotRun,omitempty"`
}

// Binary is a program's provenance.
type Binary struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Source  string `json:"source"`
	SHA256  string `json:"sha256"`
	StandIn bool   `json:"standIn"`
}

// Trial is one finished trial.
type Trial struct {
	// ID is "CASE-ARM-ROUND", the same on every machine that runs this plan.
	ID      string    `json:"id"`
	Case    string    `json:"case"`
	Arm     Arm       `json:"arm"`
	Round   int       `json:"round"`
	Seed    int64     `json:"seed"`
	Started time.Time `json:"started"`
	// Took runs from the workload's start to the outcome.
	Took    time.Duration `json:"tookNanos"`
	Outcome Outcome       `json:"outcome"`
	// Reason says what the oracle last saw, or what went wrong. It may have several lines.
	Reason string `json:"reason,omitempty"`
	// Parameters are the values that this trial had.
	Parameters map[string]string `json:"parameters,omitempty"`
	// Fired is how many of the schedule's steps fired. They fire in order.
	Fired int `json:"fired,omitempty"`
	// Witness says whether a forced trial showed that the subject met the race.
	// Older records also have it set where the schedule had no witness.
	Witness bool `json:"witness,omitempty"`
	// Repairs says what unwedge or the upgrade did, and Heal how long the victim then took.
	Repairs []string      `json:"repairs,omitempty"`
	Heal    time.Duration `json:"healNanos,omitempty"`
	// Kept says that the run's folder holds this trial's [Artifacts].
	Kept bool `json:"kept,omitempty"`
}
