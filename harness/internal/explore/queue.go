package explore

import "github.com/wedge-k8s/wedge/harness/internal/explore/idea"

// queue picks the next of a state's schedules to try.
type queue struct {
	state *State
	byKey map[string]*Attempt
	// taken holds those that have been tried, or are under way.
	taken map[*Attempt]bool
}

func newQueue(state *State) *queue {
	q := &queue{state: state, byKey: map[string]*Attempt{}, taken: map[*Attempt]bool{}}
	for _, a := range state.Attempts {
		q.byKey[a.Key] = a
		if a.Result != Left {
			q.taken[a] = true
		}
	}
	return q
}

func (q *queue) add(a *Attempt) {
	q.state.Attempts = append(q.state.Attempts, a)
	q.byKey[a.Key] = a
}

func (q *queue) find(key string) *Attempt { return q.byKey[key] }

// next takes the most promising schedule that can be tried now, or returns nil.
// Each trial lowers the promise of its idea and of its target, so that no other starves.
func (q *queue) next() (best *Attempt) {
	// tried counts the trials of each idea, of each target, and of each idea at each target.
	type aim struct{ idea, target string }
	tried := map[aim]float64{}
	awaitsScout := map[string]bool{}
	for _, a := range q.state.Attempts {
		if q.taken[a] {
			tried[aim{idea: a.Idea}]++
		}
		if q.taken[a] && a.Target != "" {
			tried[aim{target: a.Target}]++
			tried[aim{a.Idea, a.Target}]++
		}
		if a.Purpose == idea.Scout && a.Result == Left {
			for _, key := range a.Members {
				awaitsScout[key] = true
			}
		}
	}
	highest := -1.0
	for _, a := range q.state.Attempts {
		if q.taken[a] || awaitsScout[a.Key] || a.Needs != "" && !q.endedWell(a.Needs) {
			continue
		}
		promise := a.Promise / (1 + tried[aim{idea: a.Idea}]/6)
		if a.Target != "" {
			promise /= 1 + tried[aim{target: a.Target}]/4 + tried[aim{a.Idea, a.Target}]/2
		}
		if promise > highest {
			highest = promise
			best = a
		}
	}
	if best != nil {
		q.taken[best] = true
	}
	return best
}

func (q *queue) endedWell(key string) bool {
	premise := q.find(key)
	return premise != nil && premise.Result == Clean
}
