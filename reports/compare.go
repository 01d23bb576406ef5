package reports

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Compare judges a run, and compares it with earlier ones. Each baseline is the
// folder of a run or of its shards, or a folder of such folders.
//
// In a folder of many runs, one that cannot be read costs a warning, so that one
// bad night does not stop a month of reports.
func Compare(records *journal.Records, baselines ...string) (*Report, error) {
	run := (*runfolder.Records)(records)
	c := comparison{plan: run.Run}
	for _, dir := range baselines {
		if err := c.add(dir); err != nil {
			return nil, err
		}
	}
	judged := verdict.Judge(run, c.earlier...)
	judged.Warnings = append(judged.Warnings, c.warnings...)
	return &Report{judged: judged, records: run}, nil
}

// comparison gathers the runs that one is compared with. It reads one at a
// time, and keeps none of their trials.
type comparison struct {
	plan     record.Run
	earlier  []verdict.Earlier
	warnings []string
}

func (c *comparison) add(dir string) error {
	runs, problems := runfolder.Find(dir)
	if len(runs) > 1 {
		runs = c.onlyEarlier(dir, runs)
	}
	read := 0
	for _, run := range runs {
		records, err := runfolder.Read(run.Dirs...)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		c.earlier = append(c.earlier, verdict.NewEarlier(records))
		read++
	}
	if read == 0 && len(problems) > 0 {
		return errors.Join(problems...)
	}
	for _, problem := range problems {
		c.warnings = append(c.warnings, fmt.Sprintf("A baseline was left out: %v.", problem))
	}
	return nil
}

// onlyEarlier lets the folder of all nights hold this one too, and those after it.
func (c *comparison) onlyEarlier(dir string, runs []runfolder.Found) []runfolder.Found {
	others := slices.DeleteFunc(runs, func(run runfolder.Found) bool { return run.Has(c.plan) })
	later := slices.IndexFunc(others, func(run runfolder.Found) bool { return run.Plan.Started.After(c.plan.Started) })
	if later < 0 {
		return others
	}
	c.warnings = append(c.warnings, fmt.Sprintf("Of the %d other runs in %s, %d started after this one and were left out.", len(others), dir, len(others)-later))
	return others[:later]
}
