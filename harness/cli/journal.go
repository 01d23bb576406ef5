package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// runsFolder is where in the cache a run without --out is recorded.
const runsFolder = "runs"

var errShardNeedsSeed = errors.New("--shard needs --seed, the same in every shard, or their trials would not make one run")

// header describes the run that the flags and requests ask for.
func (j *job) header(question record.Question, requests []plan.Request) (run record.Run, err error) {
	run = record.Run{
		ID: strconv.FormatUint(rand.Uint64(), 36), Command: j.command, Question: question, Wedge: version(), Started: time.Now().UTC(),
		Machine: record.Machine{OS: runtime.GOOS, Arch: runtime.GOARCH, CPUs: runtime.GOMAXPROCS(0)},
		Seed:    j.seed, Trials: j.trials, For: j.duration,
	}
	if j.duration > 0 && !j.given("trials") {
		run.Trials = 0
	}
	if run.Shard, run.Shards, err = parseShard(j.shard); err != nil {
		return run, err
	}
	if run.Shards > 1 && !j.given("seed") && !j.resume {
		return run, errShardNeedsSeed
	}
	for _, request := range requests {
		c, err := request.Record()
		if err != nil {
			return run, err
		}
		run.Cases = append(run.Cases, c)
	}
	run.Expect, err = parseExpect(j.expect, run.Cases)
	return run, err
}

// chooseOut makes a folder in the cache for a run without --out.
func (j *job) chooseOut(run record.Run) error {
	if j.out != "" {
		return nil
	}
	j.out = filepath.Join(j.resolver.Store.Dir(), runsFolder, time.Now().Format("20060102-150405-")+run.ID[:4])
	if err := os.MkdirAll(j.out, 0o755); err != nil {
		return fmt.Errorf("%w: name a folder of your own with --out", err)
	}
	return nil
}

// openJournal returns the journal to write to, and what it holds already.
func (j *job) openJournal(run record.Run) (*journal.Writer, *journal.Records, error) {
	if err := j.chooseOut(run); err != nil {
		return nil, nil, err
	}
	if j.resume {
		writer, past, err := j.resumeJournal(run)
		if !errors.Is(err, journal.ErrNoRun) {
			return writer, past, err
		}
		if run.Shards > 1 && !j.given("seed") {
			return nil, nil, errShardNeedsSeed
		}
	}
	writer, err := journal.Create(j.out, run)
	return writer, &journal.Records{Run: run}, err
}

func (j *job) resumeJournal(run record.Run) (*journal.Writer, *journal.Records, error) {
	writer, past, err := journal.Resume(j.out)
	if err != nil {
		return nil, nil, err
	}
	if !j.given("seed") {
		run.Seed = past.Run.Seed
	}
	difference := journal.PlansDiffer(past.Run, run)
	if difference == "" && run.Shard != past.Run.Shard {
		difference = fmt.Sprintf("it is shard %d", past.Run.Shard)
	}
	if difference != "" {
		err := fmt.Errorf("%s holds another run than this command asks for (%s); repeat the command that started it, with --resume", j.out, difference)
		return nil, nil, errors.Join(err, writer.Close())
	}
	j.progress.Say(fmt.Sprintf("resuming after %d finished trials", len(past.Trials)))
	return writer, past, nil
}
