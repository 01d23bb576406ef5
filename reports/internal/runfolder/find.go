package runfolder

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/record"
)

// maxDepth is how far below a folder of runs a journal may lie: night/artifact/shard.
const maxDepth = 3

// Found is a run that [Find] came upon.
type Found struct {
	// Dirs are the folders of its shards, for [Read].
	Dirs []string
	// Plan is that of its lowest shard.
	Plan record.Run

	// shards has the [Identity] of each shard.
	shards map[int]string
}

// Find lists the runs in and below a folder, oldest first, having read only
// their plans. Folders that lie side by side and have one plan are the shards of
// one run. Each of the problems is a folder that holds no run that can be read.
func Find(dir string) (runs []Found, problems []error) {
	if hasRun(dir) {
		return group([]string{dir})
	}
	runs, problems = findBelow(dir, maxDepth)
	slices.SortStableFunc(runs, func(a, b Found) int { return a.Plan.Started.Compare(b.Plan.Started) })
	return runs, problems
}

func findBelow(dir string, depth int) ([]Found, []error) {
	entries, _ := os.ReadDir(dir) // readFolder says what is wrong with dir
	var siblings []string
	var runs []Found
	var problems []error
	for _, entry := range entries {
		sub := filepath.Join(dir, entry.Name())
		info, err := os.Stat(sub)
		switch {
		case err != nil || !info.IsDir() || strings.HasPrefix(entry.Name(), "."):
		case hasRun(sub):
			siblings = append(siblings, sub)
		case depth > 1:
			more, theirs := findBelow(sub, depth-1)
			runs = append(runs, more...)
			problems = append(problems, theirs...)
		}
	}
	if len(siblings)+len(runs)+len(problems) == 0 {
		return group([]string{dir})
	}
	// Beside the shards of a run, a folder without any is its reports or logs.
	grouped, theirs := group(siblings)
	if len(grouped) == 1 && len(runs) == 0 {
		problems = slices.DeleteFunc(problems, func(err error) bool { return errors.Is(err, ErrNoRun) })
	}
	return append(runs, grouped...), append(problems, theirs...)
}

// group sorts run folders into runs.
func group(dirs []string) (runs []Found, problems []error) {
	var parts []*contents
	for _, dir := range dirs {
		part, err := readFolder(dir, parsePlan)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", dir, err))
			continue
		}
		parts = append(parts, part)
	}
	slices.SortStableFunc(parts, func(a, b *contents) int { return a.run.Started.Compare(b.run.Started) })
	for _, part := range parts {
		run := latestWithPlan(runs, part.run)
		if run == nil || !run.takes(part.run) {
			runs = append(runs, Found{Plan: part.run, shards: map[int]string{}})
			run = &runs[len(runs)-1]
		}
		run.Dirs = append(run.Dirs, part.dir)
		run.shards[part.run.Shard] = Identity(part.run)
		if part.run.Shard < run.Plan.Shard {
			run.Plan = part.run
		}
	}
	return runs, problems
}

func latestWithPlan(runs []Found, plan record.Run) *Found {
	for i := range slices.Backward(runs) {
		if PlansDiffer(runs[i].Plan, plan) == "" {
			return &runs[i]
		}
	}
	return nil
}

// Has says whether a plan is that of one of the run's shards.
func (f Found) Has(shard record.Run) bool { return f.shards[shard.Shard] == Identity(shard) }

// takes says whether a shard is one that the run lacks, or a copy of one that it has.
func (f Found) takes(shard record.Run) bool { return f.shards[shard.Shard] == "" || f.Has(shard) }

// Identity is the same for a run and its copies, and for no other.
func Identity(run record.Run) string { return run.ID + " " + run.Started.UTC().String() }

// parsePlan reads a journal's first line.
func parsePlan(r io.Reader) (*contents, error) {
	first, err := bufio.NewReader(io.LimitReader(r, maxLine)).ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return parse(bytes.NewReader(first))
}
