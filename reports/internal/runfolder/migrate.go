package runfolder

import (
	"github.com/wedge-k8s/wedge/reports/internal/stats"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Migrate fills in what a plan of the first release left to the name of its command.
func Migrate(run record.Run) record.Run {
	if run.Question != "" {
		return run
	}
	run.Question = record.IsItFixed
	switch run.Command {
	case "qualify":
		const fewestForSignificance = 4
		run.Enough = max(stats.TrialsToBound(run.MaxRate), fewestForSignificance)
	case "bisect":
		run.Question = record.WhichVersion
		run.Enough = run.Trials
	case "sweep":
		run.Question = record.WhichValues
	case "explore":
		run.Question = record.IsThereABug
	}
	return run
}
