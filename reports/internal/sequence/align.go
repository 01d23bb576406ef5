package sequence

import "slices"

// Pair is an index into the rows of each of two diagrams.
type Pair struct{ Stuck, Clean int }

// Alignment sets a stuck trial beside a clean one.
type Alignment struct {
	// Anchors are the pairs of rows, before the parting, that do the same thing.
	Anchors []Pair
	// Parting has the first row of each trial's own way. Either may be the number of its rows.
	Parting Pair
}

// Align finds where two trials part. They differ in harmless ways from the
// start, more so on different versions, so that is at the write which the
// schedule blames or, failing that, at the first that only one of them makes.
func Align(stuck, clean *Diagram) Alignment {
	pairs := match(stuck.Rows, clean.Rows)
	parting := Pair{slices.IndexFunc(stuck.Rows, func(r Row) bool { return r.Fatal }), -1}
	if parting.Stuck >= 0 {
		parting.Stuck = firstOfSeries(stuck.Rows, parting.Stuck)
	} else if own := firstOwn(stuck.Rows, clean.Rows); own < len(stuck.Rows) {
		parting.Stuck = own
	} else {
		parting = Pair{-1, firstOwn(clean.Rows, stuck.Rows)}
	}
	var a Alignment
	for _, p := range pairs {
		if p.Stuck == parting.Stuck || p.Clean == parting.Clean {
			a.Parting = p
			// The blamed event may come in both trials, which then part over what follows it.
			if x, y := stuck.Rows[p.Stuck], clean.Rows[p.Clean]; x.Fatal && x.Refused == y.Refused && slices.EqualFunc(x.Changes, y.Changes, alike) {
				a.anchor(p)
			}
			return a
		}
		if parting.Stuck >= 0 && p.Stuck > parting.Stuck || parting.Clean >= 0 && p.Clean > parting.Clean {
			break
		}
		a.anchor(p)
	}
	a.Parting = Pair{max(a.Parting.Stuck, parting.Stuck), max(a.Parting.Clean, parting.Clean)}
	return a
}

// anchor adds a pair of rows that do the same, and moves the parting past it.
func (a *Alignment) anchor(p Pair) {
	a.Anchors = append(a.Anchors, p)
	a.Parting = Pair{p.Stuck + 1, p.Clean + 1}
}

// firstOfSeries goes back from a write to one of several replicas to where its client began on them.
func firstOfSeries(rows []Row, i int) int {
	last := rows[i]
	if last.family == "" || last.Held > 0 || !slices.ContainsFunc(rows, func(r Row) bool { return r.family == last.family && r.OtherReplicas > 0 }) {
		return i
	}
	return slices.IndexFunc(rows, func(r Row) bool {
		return r.family == last.family && r.Client == last.Client && r.Verb == last.Verb && r.Subresource == last.Subresource
	})
}

// effect is what a write does, less the values, many of which are random.
func effect(r Row) string {
	key := r.topic
	for _, c := range r.Changes {
		key += c.Path + "\n"
	}
	return key
}

// firstOwn finds the first accepted write that others make less often, in whatever order.
func firstOwn(rows, others []Row) int {
	made := map[string]int{}
	for _, r := range others {
		if r.Kind == Call && !r.Refused {
			made[effect(r)]++
		}
	}
	for i, r := range rows {
		if r.Kind == Call && !r.Refused {
			if made[effect(r)]--; made[effect(r)] < 0 {
				return i
			}
		}
	}
	return len(rows)
}

func likeness(a, b Row) int {
	switch {
	case a.Kind != b.Kind || a.topic != b.topic:
		return 0
	case a.Fatal && b.Witness && b.Refused:
		return 100
	case a.Kind == Step:
		return 4
	}
	score := 1
	if a.Held > 0 && b.Held > 0 {
		score += 3
	}
	if a.Refused == b.Refused && effect(a) == effect(b) {
		score += 2
	}
	for _, c := range a.Changes {
		if slices.Contains(b.Changes, c) {
			score++
		}
	}
	return score
}

// match pairs rows in order so that their likeness is greatest.
func match(a, b []Row) []Pair {
	best := make([][]int, len(a)+1)
	for i := len(a); i >= 0; i-- {
		best[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+likeness(a[i], b[j]))
		}
	}
	var pairs []Pair
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch score := likeness(a[i], b[j]); {
		case score > 0 && best[i][j] == best[i+1][j+1]+score:
			pairs = append(pairs, Pair{i, j})
			i++
			j++
		case best[i][j] == best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return pairs
}
