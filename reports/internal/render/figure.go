package render

import (
	"fmt"
	"html/template"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/sequence"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	maxRows = 120
	leadUp  = 8
	// shownChanges of a write are in view, and the rest a click away.
	shownChanges = 3
	maxExcerpt   = 48 << 10
)

// figure is the sequence diagram of one trial, or of two side by side.
type figure struct {
	Sides   []side
	Clients []string
	Style   template.CSS
	// Crowded says that the columns' names must slant to fit.
	Crowded bool
	// Description is the schedule's.
	Description string
	// Earlier is folded away. After starts where two trials part.
	Earlier, Before, After []block
	EarlierRows            int
}

// side is one trial of a figure.
type side struct {
	*record.Trial
	Runs string
	// Problem says why the trial's artifacts cannot be shown.
	Problem                     string
	Objects, Log, Configuration string

	diagram *sequence.Diagram
}

// block has a stack of rows for each side. Their first rows are level.
type block [][]figureRow

type figureRow struct {
	sequence.Row
	Class string
	Style template.CSS
	Bars  []holdBar
	// Shown and More divide the row's changes.
	Shown, More []sequence.Change
}

// holdBar is a row's piece of the bar that runs down a hold.
type holdBar struct {
	Class string
	Style template.CSS
}

func newFigure(rec *runfolder.Records, trials []*record.Trial) figure {
	var f figure
	var diagrams []*sequence.Diagram
	c, _ := rec.Run.Case(trials[0].Case)
	for _, t := range trials {
		setup, _ := rec.Setup(t.Case, t.Arm)
		s := side{Trial: t, Runs: verdict.ProgramsOf(c, setup).Runs(), diagram: &sequence.Diagram{}}
		if kept, err := rec.Artifacts(t.ID); err != nil {
			s.Problem = err.Error()
		} else {
			s.diagram = sequence.Build(kept)
			if len(trials) == 2 {
				s.diagram = s.diagram.Gist(c.Subject)
			}
			s.diagram.Shorten(maxRows)
			s.Objects = startOf(kept.Objects)
			s.Log = endOf(kept.Log)
			s.Configuration = startOf(kept.Configuration)
		}
		f.Sides = append(f.Sides, s)
		diagrams = append(diagrams, s.diagram)
	}
	f.Description = sequence.Description(c.Schedule)
	f.Clients = sequence.Clients(c.Subject, diagrams...)
	f.layColumns()

	left := f.rows(diagrams[0])
	if len(trials) == 1 {
		opening := diagrams[0].Opening()
		f.Earlier = []block{{left[:opening]}}
		f.EarlierRows = opening
		f.Before = []block{{left[opening:]}}
		return f
	}
	right := f.rows(diagrams[1])
	aligned := sequence.Align(diagrams[0], diagrams[1])
	opening := -1
	if len(diagrams[0].Holds) == 0 {
		// With nothing held, only the last rows before the parting lead up to it.
		opening = aligned.Parting.Stuck - leadUp
	}
	var from sequence.Pair
	for _, to := range append(aligned.Anchors, aligned.Parting) {
		b := block{left[from.Stuck:to.Stuck], right[from.Clean:to.Clean]}
		if to.Stuck <= opening {
			f.Earlier = append(f.Earlier, b)
			f.EarlierRows += max(len(b[0]), len(b[1]))
		} else {
			f.Before = append(f.Before, b)
		}
		from = to
	}
	f.After = []block{{left[from.Stuck:], right[from.Clean:]}}
	return f
}

// layColumns sets the columns' width, and slants their names unless each fits with room to spare.
func (f *figure) layColumns() {
	// These are in pixels. A letter's width is a generous one, since fonts differ.
	const letter, gap, allColumns, narrowest, widest = 7.5, 6, 500, 40, 84
	longest := len("API server")
	for _, client := range f.Clients {
		longest = max(longest, utf8.RuneCountInString(client))
	}
	width := min(widest, max(narrowest, allColumns/len(f.Sides)/(len(f.Clients)+1)))
	f.Crowded = float64(longest)*letter+gap > float64(width)
	f.Style = template.CSS(fmt.Sprintf("--sides:%d;--api:%d;--pitch:%dpx;--letters:%d", len(f.Sides), len(f.Clients), width, min(longest, 32)))
}

func (f figure) rows(d *sequence.Diagram) []figureRow {
	column := func(client string) template.CSS {
		return template.CSS(fmt.Sprintf("--column:%d", slices.Index(f.Clients, client)))
	}
	rows := make([]figureRow, len(d.Rows))
	for i, r := range d.Rows {
		row := figureRow{Row: r, Class: string(r.Kind), Style: column(r.Client), Shown: r.Changes}
		if len(r.Changes) > shownChanges+1 {
			row.Shown = r.Changes[:shownChanges]
			row.More = r.Changes[shownChanges:]
		}
		for _, class := range []struct {
			name string
			has  bool
		}{{" fatal", r.Fatal}, {" witness", r.Witness}, {" refused", r.Refused}} {
			if class.has {
				row.Class += class.name
			}
		}
		for n, h := range d.Holds {
			if r.At < h.From || r.At > h.To {
				continue
			}
			bar := holdBar{Class: "hold", Style: column(h.Client)}
			if slices.ContainsFunc(d.Holds[:n], func(o sequence.Hold) bool { return o.Client == h.Client && !o.Watch && o.To > h.From }) {
				bar.Class += " second"
			}
			if h.Watch {
				bar = holdBar{Class: "hold watch"}
			}
			if i == 0 || d.Rows[i-1].At < h.From {
				bar.Class += " first"
			}
			if i == len(d.Rows)-1 || d.Rows[i+1].At > h.To {
				bar.Class += " last"
			}
			if !slices.Contains(row.Bars, bar) {
				row.Bars = append(row.Bars, bar)
			}
		}
		rows[i] = row
	}
	return rows
}

const cutMark = "[… the run's folder has the whole file …]"

func startOf(text []byte) string {
	if len(text) <= maxExcerpt {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:maxExcerpt]), "") + "\n" + cutMark
}

func endOf(text []byte) string {
	if len(text) <= maxExcerpt {
		return string(text)
	}
	return cutMark + "\n" + strings.ToValidUTF8(string(text[len(text)-maxExcerpt:]), "")
}
