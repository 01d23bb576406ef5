package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/runner"
	"github.com/wedge-k8s/wedge/reports/record"
)

// logInterval is how often a log is told how far the run is.
const logInterval = time.Minute

// progress shows a run as it goes: on a terminal as a block that is redrawn,
// with a line above it for each unexpected outcome, and elsewhere as a line for each trial.
type progress struct {
	out   io.Writer
	width int

	mu       sync.Mutex
	estimate *runner.Estimate
	run      record.Run
	tallies  map[string]runner.Tally
	drawn    int
}

func newProgress(out io.Writer) *progress {
	p := &progress{out: out, tallies: map[string]runner.Tally{}}
	if os.Getenv("CI") == "" {
		p.width = terminalWidth(out)
	}
	return p
}

// Say prints a line that stays.
func (p *progress) Say(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.redraw(line)
}

// follow shows a run's counts until the returned function is called.
func (p *progress) follow(run record.Run, done []record.Trial) (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.run = run
	p.estimate = runner.NewEstimate(run, done, time.Now())
	for _, t := range done {
		p.count(t)
	}
	interval := time.Second
	if p.width == 0 {
		interval = logInterval
	}
	ticker := time.NewTicker(interval)
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-ticker.C:
				p.tick()
			case <-stopped:
				return
			}
		}
	}()
	return func() {
		ticker.Stop()
		close(stopped)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.run = record.Run{}
		p.redraw("")
	}
}

// tick redraws the block on a terminal, and elsewhere prints its first line.
func (p *progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width > 0 {
		p.redraw("")
	} else {
		p.redraw(p.estimate.Describe(time.Now()))
	}
}

// Finished shows a trial.
func (p *progress) Finished(t record.Trial) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.estimate.Add(t)
	p.count(t)
	line := fmt.Sprintf("%s: %s in %.1fs", t.ID, t.Outcome, t.Took.Seconds())
	if c, ok := p.run.Case(t.Case); ok && runner.Unexpected(t, c.Timing) {
		reason, _, _ := strings.Cut(t.Reason, "\n")
		p.redraw(line + ": " + reason)
		return
	}
	if p.width > 0 {
		line = ""
	}
	p.redraw(line)
}

func (p *progress) count(t record.Trial) {
	if p.tallies[t.Case] == nil {
		p.tallies[t.Case] = runner.Tally{}
	}
	p.tallies[t.Case].Add(t)
}

func (p *progress) redraw(above string) {
	var text strings.Builder
	if p.drawn > 0 {
		fmt.Fprintf(&text, "\x1b[%dA\x1b[J", p.drawn)
	}
	if above != "" {
		text.WriteString(printable(above) + "\n")
	}
	block := p.block()
	for _, line := range block {
		// A line that wrapped would throw the next redraw off.
		text.WriteString(line[:min(len(line), p.width-1)] + "\n")
	}
	p.drawn = len(block)
	if text.Len() > 0 {
		_, _ = io.WriteString(p.out, text.String())
	}
}

func (p *progress) block() []string {
	const maxRows = 15
	if p.width == 0 || len(p.run.Cases) == 0 {
		return nil
	}
	lines := []string{p.estimate.Describe(time.Now())}
	for _, c := range p.run.Cases[:min(len(p.run.Cases), maxRows)] {
		line := fmt.Sprintf("  %-18s", c.ID)
		for _, arm := range c.Arms {
			var counts []string
			for _, outcome := range record.Outcomes() {
				if n := p.tallies[c.ID][arm][outcome]; n > 0 {
					counts = append(counts, fmt.Sprintf("%d %s", n, outcome))
				}
			}
			line += fmt.Sprintf(" %s: %-9s", arm, strings.Join(counts, ", "))
		}
		lines = append(lines, line)
	}
	return lines
}
