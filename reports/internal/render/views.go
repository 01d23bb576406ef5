package render

import (
	"bytes"
	"fmt"
	"html/template"
	"slices"

	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Limits that keep the page under 10 MB however long the run was.
const (
	maxViewBytes = 7 << 20
	maxAlone     = 2 // views of one outcome of one arm
)

// view is one choice among a result's trials, drawn.
type view struct {
	ID, Group, Label string
	HTML             template.HTML
}

// choice is a view yet to be drawn: one trial, or a stuck one and a clean one.
type choice struct {
	into   *[]view
	group  string
	trials []*record.Trial
	// rank orders choices for the page's room: each result's first comes before any second.
	rank int
}

// addViews draws the chosen trials while the page has room.
func (p *page) addViews(t *template.Template, rec *runfolder.Records) error {
	kept := map[string][]*record.Trial{}
	for i := range rec.Trials {
		if trial := &rec.Trials[i]; trial.Kept {
			kept[trial.Case] = append(kept[trial.Case], trial)
		}
	}
	var choices []choice
	offer := func(into *[]view, group string, all [][]*record.Trial) {
		for rank, trials := range all {
			choices = append(choices, choice{into, group, trials, rank})
		}
	}
	for i, s := range p.Sweeps {
		var trials []*record.Trial
		for _, point := range s.Points {
			trials = append(trials, slices.DeleteFunc(slices.Clone(kept[point.Case]), func(t *record.Trial) bool { return t.Arm != s.Arm })...)
		}
		offer(&p.Plots[i].Views, fmt.Sprint("sweep-", i+1), choose(trials))
	}
	for i, s := range p.Sections {
		offer(&p.Sections[i].Views, s.Anchor, choose(kept[s.Case]))
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return a.rank - b.rank })

	room := maxViewBytes
	for _, c := range choices {
		var drawn bytes.Buffer
		if err := t.ExecuteTemplate(&drawn, "figure", newFigure(rec, c.trials)); err != nil {
			return err
		}
		room -= drawn.Len()
		if room < 0 {
			break
		}
		v := view{ID: fmt.Sprint(c.group, "-view-", c.rank+1), Group: c.group, HTML: template.HTML(drawn.String())}
		if first := c.trials[0]; len(c.trials) == 2 {
			v.Label = "stuck beside clean"
		} else {
			v.Label = fmt.Sprintf("%s arm, trial #%d: %s", first.Arm, first.Round, first.Outcome)
		}
		*c.into = append(*c.into, v)
	}
	return nil
}

// choose picks what to draw: a stuck trial beside a clean one, then a few of each outcome alone.
func choose(kept []*record.Trial) [][]*record.Trial {
	first := func(outcome record.Outcome, arms ...record.Arm) *record.Trial {
		for _, arm := range arms {
			if i := slices.IndexFunc(kept, func(t *record.Trial) bool { return t.Outcome == outcome && t.Arm == arm }); i >= 0 {
				return kept[i]
			}
		}
		return nil
	}
	var all [][]*record.Trial
	if stuck := first(record.Stuck, record.Candidate, record.Fixed, record.Unfixed); stuck != nil {
		// A clean trial of the same binary differs in nothing but the race.
		if clean := first(record.Clean, stuck.Arm, record.Candidate, record.Fixed, record.Unfixed); clean != nil {
			all = append(all, []*record.Trial{stuck, clean})
		}
	}
	for _, outcome := range []record.Outcome{record.Stuck, record.Stalled, record.Missed, record.Error, record.Healed, record.Clean} {
		// A finding comes before the control.
		for _, arm := range []record.Arm{record.Candidate, record.Fixed, record.Upgraded, record.Remediated, record.Unfixed} {
			limit := maxAlone
			if outcome == record.Clean || outcome == record.Healed || outcome == record.Stuck && arm == record.Unfixed {
				limit = 1
			}
			for _, t := range kept {
				if t.Outcome == outcome && t.Arm == arm && limit > 0 {
					all = append(all, []*record.Trial{t})
					limit--
				}
			}
		}
	}
	return all
}
