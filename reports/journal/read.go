package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Records is all that a run, or its shards together, recorded.
type Records struct {
	// Run is the plan, as the lowest shard recorded it.
	Run record.Run
	// Setups has the set-up that counts for each arm that has one, in the plan's order.
	Setups []record.Setup
	// Trials are ordered by round, then by ID, however the run was sharded.
	Trials []record.Trial
	// MissingShards lists the shards of the plan that no folder held, and
	// IdleShards those that are there but have no trial.
	MissingShards, IdleShards []int
	// Warnings say what a reader should know about the folders.
	Warnings []string

	// kept maps a trial to the run folder that has its artifacts.
	kept map[string]string
}

// Setup finds an arm's set-up.
func (r *Records) Setup(caseID string, arm record.Arm) (record.Setup, bool) {
	for _, s := range slices.Backward(r.Setups) {
		if s.Case == caseID && s.Arm == arm {
			return s, true
		}
	}
	return record.Setup{}, false
}

// Read reads a run from its folder, or from those of its shards. A folder
// without a run of its own stands for the run folders directly inside it. Read
// takes no lock, so it can look at a run that is under way.
func Read(dirs ...string) (*Records, error) {
	if len(dirs) == 0 {
		return nil, errors.New("no run folder was given")
	}
	var parts []*contents
	for _, given := range dirs {
		for _, dir := range runFolders(given) {
			c, err := readFolder(dir)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", dir, err)
			}
			parts = append(parts, c)
		}
	}
	return merge(parts)
}

func runFolders(dir string) []string {
	hasRun := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, journalFile))
		return err == nil
	}
	var inside []string
	if !hasRun(dir) {
		entries, _ := os.ReadDir(dir) // readFolder says what is wrong with dir
		for _, e := range entries {
			if sub := filepath.Join(dir, e.Name()); hasRun(sub) {
				inside = append(inside, sub)
			}
		}
	}
	if inside == nil {
		return []string{dir}
	}
	return inside
}

func readFolder(dir string) (*contents, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no such folder: %w", ErrNoRun)
	} else if err == nil && !info.IsDir() {
		return nil, errors.New("not a folder: give the folder that --out named")
	}
	f, err := os.Open(filepath.Join(dir, journalFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w (it has no %s)", ErrNoRun, journalFile)
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	c, err := parse(f)
	if err != nil {
		return nil, err
	}
	c.dir = dir
	return c, nil
}

func merge(parts []*contents) (*Records, error) {
	slices.SortStableFunc(parts, func(a, b *contents) int { return cmp.Compare(a.run.Shard, b.run.Shard) })
	r := &Records{Run: parts[0].run, kept: map[string]string{}}
	shards, worked := map[int]bool{}, map[int]bool{}
	for i, p := range parts {
		for _, earlier := range parts[:i] {
			if why := runsDiffer(earlier, p); why != "" {
				return nil, fmt.Errorf("%s and %s are not shards of one run: %s", earlier.dir, p.dir, why)
			}
		}
		if shards[p.run.Shard] {
			r.warn("Shard %d was given more than once; its trials count once.", p.run.Shard)
		}
		if p.torn {
			r.warn("The journal of shard %d ends in an unfinished line, which does not count.", p.run.Shard)
		}
		shards[p.run.Shard], worked[p.run.Shard] = true, worked[p.run.Shard] || len(p.recorded) > 0
	}
	for shard := range r.Run.Shards {
		if !shards[shard] {
			r.MissingShards = append(r.MissingShards, shard)
		} else if !worked[shard] {
			r.IdleShards = append(r.IdleShards, shard)
		}
	}
	if len(r.MissingShards) > 0 {
		r.warn("%s", MissingShards(r.MissingShards, r.Run.Shards))
	}
	r.mergeSetups(parts)
	if err := r.mergeTrials(parts); err != nil {
		return nil, err
	}
	return r, nil
}

// MissingShards says in a sentence which shards are missing.
func MissingShards(missing []int, of int) string {
	if len(missing) == 1 {
		return fmt.Sprintf("Shard %d of %d is missing.", missing[0], of)
	}
	list := fmt.Append(nil, missing[0])
	for _, shard := range missing[1:] {
		list = fmt.Append(list, ", ", shard)
	}
	return fmt.Sprintf("Shards %s of %d are missing.", list, of)
}

func (r *Records) warn(format string, args ...any) {
	if w := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, w) {
		r.Warnings = append(r.Warnings, w)
	}
}

// mergeSetups prefers the set-up of a shard that could run the arm.
func (r *Records) mergeSetups(parts []*contents) {
	for _, c := range r.Run.Cases {
		for _, arm := range c.Arms {
			var best *record.Setup
			for _, p := range parts {
				s, ok := p.setups[armKey{c.ID, arm}]
				if !ok {
					continue
				}
				if ran, ok := p.ran[armKey{c.ID, arm}]; ok && !hasBinaries(s) {
					ran.CannotRun, ran.NotApplicable = s.CannotRun, s.NotApplicable
					s = ran
				}
				if s.CannotRun != "" && len(parts) > 1 {
					r.warn("Shard %d could not run %s: %s", p.run.Shard, c.ID, s.CannotRun)
				}
				if best == nil || s.CannotRun == "" && (best.CannotRun != "" || s.NotApplicable != "") {
					best = &s
				}
			}
			if best != nil {
				r.Setups = append(r.Setups, *best)
			}
		}
	}
}

func (r *Records) mergeTrials(parts []*contents) error {
	type place struct {
		part  *contents
		trial *record.Trial
	}
	total := 0
	for _, p := range parts {
		total += len(p.recorded)
	}
	seen, order := make(map[string]place, total), make([]*record.Trial, 0, total)
	for _, p := range parts {
		for i := range p.recorded {
			t := &p.recorded[i]
			if first, ok := seen[t.ID]; ok {
				if first.trial.Outcome != t.Outcome || !first.trial.Started.Equal(t.Started) {
					return fmt.Errorf("%s and %s each ran trial %q, and counting only one would hide the other", first.part.dir, p.dir, t.ID)
				}
				continue
			}
			seen[t.ID], order = place{p, t}, append(order, t)
			if t.Kept {
				r.kept[t.ID] = p.dir
			}
		}
	}
	slices.SortFunc(order, func(a, b *record.Trial) int {
		return cmp.Or(cmp.Compare(a.Round, b.Round), cmp.Compare(a.ID, b.ID))
	})
	r.Trials = make([]record.Trial, len(order))
	for i, t := range order {
		r.Trials[i] = *t
	}
	return nil
}
