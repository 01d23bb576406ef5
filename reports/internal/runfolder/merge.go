package runfolder

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wedge-k8s/wedge/reports/record"
)

// merge joins the journals of one run, and refuses any that do not belong together.
func merge(parts []*contents) (*Records, error) {
	slices.SortStableFunc(parts, func(a, b *contents) int { return cmp.Compare(a.run.Shard, b.run.Shard) })
	for i, p := range parts {
		for _, earlier := range parts[:i] {
			if why := runsDiffer(earlier, p); why != "" {
				return nil, fmt.Errorf("%s and %s are not shards of one run: %s", earlier.dir, p.dir, why)
			}
		}
	}
	r := &Records{Run: parts[0].run, kept: map[string]string{}, swaps: map[armKey]string{}}
	r.mergeShards(parts)
	if isSearchShard(r.Run) {
		r.mergeSearches(parts)
	}
	for _, c := range r.Run.Cases {
		for _, arm := range c.Arms {
			r.mergeSetups(parts, armKey{c.ID, arm})
		}
	}
	if err := r.mergeTrials(parts); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Records) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// mergeShards takes, of several copies of a shard, the one that got furthest.
func (r *Records) mergeShards(parts []*contents) {
	furthest := map[int]*contents{}
	for _, p := range parts {
		other := furthest[p.run.Shard]
		if other != nil {
			r.warn("Shard %d was given more than once; its trials count once.", p.run.Shard)
		}
		if p.torn {
			r.warn("The journal of shard %d ends in an unfinished line, which does not count.", p.run.Shard)
		}
		if other == nil || p.size > other.size {
			furthest[p.run.Shard] = p
		}
	}
	for index := range r.Run.Shards {
		p := furthest[index]
		if p == nil {
			r.missing = append(r.missing, index)
			continue
		}
		r.shards = append(r.shards, Shard{Index: index, Started: p.run.Started, Trials: p.recorded, Ending: p.ending})
	}
}

// mergeSetups prefers the set-up of a shard that could run the arm.
func (r *Records) mergeSetups(parts []*contents, key armKey) {
	var best *record.Setup
	for _, p := range parts {
		s, ok := p.setups[key]
		if !ok {
			continue
		}
		if ran, ok := p.ran[key]; ok && !hasBinaries(s) {
			ran.CannotRun = s.CannotRun
			ran.NotApplicable = s.NotApplicable
			s = ran
		}
		if swap := subjectsDiffer(p.first[key], s); swap != "" {
			r.swaps[key] = swap
		}
		if s.CannotRun != "" && len(parts) > 1 {
			r.warn("Shard %d could not run %s: %s", p.run.Shard, key.caseID, s.CannotRun)
		}
		if best == nil || s.CannotRun == "" && (best.CannotRun != "" || s.NotApplicable != "") {
			best = &s
		}
	}
	if best != nil {
		r.Setups = append(r.Setups, *best)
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
	seen := make(map[string]place, total)
	order := make([]*record.Trial, 0, total)
	for _, p := range parts {
		for i := range p.recorded {
			t := &p.recorded[i]
			if first, ok := seen[t.ID]; ok {
				if first.trial.Outcome != t.Outcome || !first.trial.Started.Equal(t.Started) {
					return fmt.Errorf("%s and %s each ran trial %q, and counting only one would hide the other", first.part.dir, p.dir, t.ID)
				}
				continue
			}
			seen[t.ID] = place{p, t}
			order = append(order, t)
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
