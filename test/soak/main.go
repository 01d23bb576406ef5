// Command soak is `make soak`. It runs 299 forced trials of every arm of the named
// scenarios, or of all, and then 30 with every core kept busy. Run again, it goes
// on where it was stopped.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"text/tabwriter"

	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/journal"
)

type soak struct {
	wedge, out string
	scenarios  []string
	table      *tabwriter.Writer
	failed     bool
}

func main() {
	s := &soak{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.StringVar(&s.wedge, "wedge", "wedge", "the command under test")
	flag.StringVar(&s.out, "out", "soak", "the folder for its runs")
	only := flag.String("phase", "", "idle or busy (default both)")
	flag.Parse()
	s.scenarios = flag.Args()
	if err := errors.Join(s.run(*only), s.table.Flush()); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(2)
	}
	if s.failed {
		os.Exit(1)
	}
}

func (s *soak) run(only string) error {
	phases, ok := map[string][]phase{"": {idle(), busy()}, "idle": {idle()}, "busy": {busy()}}[only]
	if !ok {
		return fmt.Errorf("-phase is idle or busy, not %q", only)
	}
	if len(s.scenarios) == 0 {
		list, err := exec.Command(s.wedge, "list").Output()
		for _, found := range regexp.MustCompile(`(?m)^([a-z0-9-]+): `).FindAllSubmatch(list, -1) {
			s.scenarios = append(s.scenarios, string(found[1]))
		}
		if len(s.scenarios) == 0 {
			return errors.Join(fmt.Errorf("%s lists no scenario", s.wedge), err)
		}
	}
	for _, p := range phases {
		for _, scenario := range s.scenarios {
			if err := s.runOne(p, scenario); err != nil {
				return fmt.Errorf("%s, %s: %w", scenario, p.name, err)
			}
		}
	}
	return nil
}

func (s *soak) runOne(p phase, scenario string) error {
	if p.loaded {
		defer keepCoresBusy()()
	}
	dir := filepath.Join(s.out, p.name, scenario)
	cmd := exec.Command(s.wedge, "run", scenario, "-n", strconv.Itoa(p.trials), "--resume", "--out", dir)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// A verdict is no measure of the harness: a control with clean trials is still reproduced.
	err := cmd.Run()
	if status := cmd.ProcessState.ExitCode(); err != nil && status != reports.ExitFinding && status != reports.ExitInconclusive {
		return err
	}
	records, err := journal.Read(dir)
	if err != nil {
		return err
	}
	for _, arm := range records.Run.Cases[0].Arms {
		outcomes := counts{}
		for _, trial := range records.Trials {
			if trial.Arm == arm {
				outcomes[trial.Outcome]++
			}
		}
		mark := "ok"
		if fault := p.fault(arm, outcomes); fault != "" {
			mark = "FAILED: " + fault
			s.failed = true
		}
		fmt.Fprintf(s.table, "%s\t%s\t%s\t%s\t%s\n", p.name, scenario, arm, outcomes, mark)
	}
	return nil
}

func keepCoresBusy() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	for range runtime.NumCPU() {
		go func() {
			for ctx.Err() == nil {
				continue
			}
		}()
	}
	return cancel
}
