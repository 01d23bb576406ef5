package verdict

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/record"
)

// gaps says which parts of a plan the records lack. A run that is stopped when
// it looks good must not pass.
func gaps(r *runfolder.Records, rep *Report) []string {
	var all []string
	if missing := r.MissingShards(); len(missing) > 0 {
		all = append(all, missingShards(missing, r.Run.Shards))
	}
	arms := runnableArms(r, rep)
	switch {
	case r.Run.For > 0:
		all = append(all, shortShards(r, arms)...)
	case r.Run.Enough > 0:
		all = append(all, undecidedArms(r.Run, arms)...)
	case len(r.MissingShards()) == 0:
		all = append(all, missingTrials(r.Run, arms)...)
	}
	if rep.Bisect != nil && rep.Bisect.unfinished {
		all = append(all, "The bisect stopped before it had tried every version that matters.")
	}
	switch search := r.Run.Search; {
	case search == nil:
	case search.Interrupted:
		all = append(all, fmt.Sprintf("The search was interrupted after %d of %d schedules.", search.Tried, search.Derived))
	case search.Played == 0 && len(rep.Results) == 0:
		all = append(all, "The search could play no schedule to its end.")
	}
	return all
}

// resultArm is an arm with the result that it belongs to.
type resultArm struct {
	Arm
	result Result
}

// runnableArms lists the arms that should have trials.
func runnableArms(r *runfolder.Records, rep *Report) []resultArm {
	var arms []resultArm
	for _, result := range rep.Results {
		for _, arm := range result.Arms {
			setup, _ := r.Setup(result.Case, arm.Arm)
			if setup.CannotRun == "" && setup.NotApplicable == "" {
				arms = append(arms, resultArm{arm, result})
			}
		}
	}
	return arms
}

func missingShards(missing []int, of int) string {
	if len(missing) == 1 {
		return fmt.Sprintf("Shard %d of %d is missing.", missing[0], of)
	}
	var list []string
	for _, shard := range missing {
		list = append(list, strconv.Itoa(shard))
	}
	return fmt.Sprintf("Shards %s of %d are missing.", strings.Join(list, ", "), of)
}

func missingTrials(run record.Run, arms []resultArm) []string {
	done := 0
	for _, arm := range arms {
		done += min(arm.Trials, run.Trials)
	}
	planned := len(arms) * run.Trials
	if done == planned {
		return nil
	}
	gap := fmt.Sprintf("Only %d of %d planned trials were recorded", done, planned)
	if run.Question == record.IsThereABug {
		return []string{gap + "."}
	}
	return []string{gap + "; --resume runs the rest."}
}

// undecidedArms is for a plan that ends each arm once it has enough trials. The
// control needs no number: the rules ask that it stuck significantly more often.
func undecidedArms(run record.Run, arms []resultArm) []string {
	var short []string
	for _, arm := range arms {
		candidate := arm.result.Arm(record.Candidate)
		switch {
		case arm.Arm.Arm == record.Unfixed:
		case candidate != nil && candidate.Stuck > 0:
		case candidate != nil && candidate.Untried() && run.Question == record.WhichVersion:
		case arm.StuckShare().N >= run.Enough || arm.Trials >= run.Trials:
		default:
			short = append(short, fmt.Sprintf("the %s arm of %s has %d", arm.Arm.Arm, arm.result.Case, arm.StuckShare().N))
		}
	}
	if short == nil {
		return nil
	}
	const maxNamed = 3
	if len(short) > maxNamed {
		short = append(short[:maxNamed], fmt.Sprintf("%d more arms are short too", len(short)-maxNamed))
	}
	return []string{fmt.Sprintf("Each arm was to have %d trials that count, but %s; --resume runs the rest.", run.Enough, strings.Join(short, ", "))}
}

// shortShards is for a timed run, each of whose shards must use all its time.
func shortShards(r *runfolder.Records, arms []resultArm) []string {
	var all []string
	for _, shard := range r.Shards() {
		name := "The run"
		if r.Run.Shards > 1 {
			name = fmt.Sprintf("Shard %d of %d", shard.Index, r.Run.Shards)
		}
		switch {
		case len(arms) == 0 || hasAllRounds(r.Run, shard, arms):
		case len(shard.Trials) == 0:
			all = append(all, name+" recorded no trial.")
		case shard.Ending == runfolder.TimeUp:
		case shard.Ending == runfolder.NotRecorded && mayHaveUsedItsTime(r.Run.For, shard):
		default:
			all = append(all, fmt.Sprintf("%s was to take %s, and stopped after %s of trials; --resume runs the rest.",
				name, Duration(r.Run.For), Duration(timeInTrials(shard, longestPause(r.Run.For)))))
		}
	}
	return all
}

// hasAllRounds says whether a shard reached a number of trials that also ends its run.
func hasAllRounds(run record.Run, shard runfolder.Shard, arms []resultArm) bool {
	if run.Trials == 0 {
		return false
	}
	rounds := (run.Trials - shard.Index + run.Shards - 1) / run.Shards
	tallies := tallyAll(shard.Trials)
	return !slices.ContainsFunc(arms, func(arm resultArm) bool { return tallies.of(arm.result.Case, arm.Arm.Arm).Trials < rounds })
}

// mayHaveUsedItsTime judges a journal of the first release by its trials' times.
// That release's clock ran while clusters started, and not while binaries were
// built, and its journal shows neither.
func mayHaveUsedItsTime(planned time.Duration, shard runfolder.Shard) bool {
	// On a resume, that release counted this much for the start of the first cluster.
	const assumedStart = 30 * time.Second
	pause := longestPause(planned)
	first := slices.MinFunc(shard.Trials, byStart)
	start := min(max(first.Started.Sub(shard.Started), 0), pause)
	tolerance := assumedStart + planned/50
	return start+timeInTrials(shard, pause)+tolerance >= planned
}

// longestPause is the most that a slow cluster's start is taken to cost a run.
// A longer time without trials was a build, or the wait for a resume.
func longestPause(planned time.Duration) time.Duration {
	return min(max(planned/3, 5*time.Minute), 15*time.Minute)
}

// timeInTrials runs from a shard's first trial to its last, with each pause cut to a limit.
func timeInTrials(shard runfolder.Shard, longestPause time.Duration) time.Duration {
	trials := slices.SortedFunc(slices.Values(shard.Trials), byStart)
	var total time.Duration
	reached := trials[0].Started
	for _, t := range trials {
		if ended := t.Started.Add(t.Took); ended.After(reached) {
			total += min(ended.Sub(reached), longestPause+t.Took)
			reached = ended
		}
	}
	return total
}

func byStart(a, b record.Trial) int { return a.Started.Compare(b.Started) }
