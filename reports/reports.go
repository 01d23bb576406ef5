// Package reports judges a run's records, and writes the result in each format.
// A report is a function of the records alone.
package reports

import (
	"io"

	"github.com/wedge-k8s/wedge/reports/internal/render"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Verdict is the answer for an arm, or for a case.
type Verdict string

// The verdicts. docs/statistics.md has their rules.
const (
	Reproduced    = Verdict(verdict.Reproduced)
	Fixed         = Verdict(verdict.Fixed)
	NotFixed      = Verdict(verdict.NotFixed)
	Mitigated     = Verdict(verdict.Mitigated)
	Healed        = Verdict(verdict.Healed)
	NotHealed     = Verdict(verdict.NotHealed)
	NotApplicable = Verdict(verdict.NotApplicable)
	Inconclusive  = Verdict(verdict.Inconclusive)
)

// ParseVerdict returns the verdict that a word names.
func ParseVerdict(word string) (Verdict, error) {
	parsed, err := verdict.Parse(word)
	return Verdict(parsed), err
}

// The exit statuses of a report that is not all good.
const (
	ExitFinding      = verdict.ExitFinding
	ExitInconclusive = verdict.ExitInconclusive
)

// TrialsToBound returns how many trials, none of them stuck, bound the stuck rate below rate.
func TrialsToBound(rate float64) int { return stats.TrialsToBound(rate) }

// Report is a judged run.
type Report struct {
	judged  *verdict.Report
	records *runfolder.Records
}

// Judge judges a run.
func Judge(records *journal.Records) *Report {
	run := (*runfolder.Records)(records)
	return &Report{judged: verdict.Judge(run), records: run}
}

// ExitStatus is 0, [ExitFinding] or [ExitInconclusive].
func (r *Report) ExitStatus() int { return r.judged.ExitStatus() }

// Verdict returns a case's verdict, and the evidence for it in words.
func (r *Report) Verdict(caseID string) (_ Verdict, evidence string) {
	result := r.result(caseID)
	deciding := result.Deciding()
	return Verdict(deciding.Verdict), deciding.Evidence()
}

// ArmVerdict returns the verdict of one arm of a case. An arm that did not run is [Inconclusive].
func (r *Report) ArmVerdict(caseID string, arm record.Arm) Verdict {
	if found := r.result(caseID).Arm(arm); found != nil {
		return Verdict(found.Verdict)
	}
	return Inconclusive
}

func (r *Report) result(caseID string) verdict.Result {
	for _, result := range r.judged.Results {
		if result.Case == caseID {
			return result
		}
	}
	return verdict.Result{}
}

// Options adjust a format.
type Options struct {
	// Color lets text use a terminal's colours.
	Color bool
}

// Formats lists the formats that [Report.Write] knows.
func Formats() []string { return render.Formats() }

// Write writes the report in one format.
func (r *Report) Write(w io.Writer, format string, options Options) error {
	return render.Write(w, format, r.judged, r.records, render.Options{Color: options.Color})
}

// Save leaves report.json and report.html in a folder.
func (r *Report) Save(dir string) error { return render.Save(dir, r.judged, r.records) }
