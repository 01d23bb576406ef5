// Command soak is `make soak`. For the named scenarios, or the core, it watches one
// stuck control, runs 299 forced trials of every arm, and then 30 with every core
// kept busy. Run again, it goes on where it was stopped.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/scenarios"
)

type soak struct {
	wedge, out string
	table      *tabwriter.Writer
	failed     bool
}

func main() {
	s := &soak{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.StringVar(&s.wedge, "wedge", "wedge", "the command under test")
	flag.StringVar(&s.out, "out", "soak", "the folder for its runs")
	only := flag.String("phase", "", "lasting, idle or busy (default all)")
	flag.Parse()
	if err := errors.Join(s.run(*only, flag.Args()), s.table.Flush()); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(2)
	}
	if s.failed {
		os.Exit(1)
	}
}

func (s *soak) run(only string, names []string) error {
	phases := slices.DeleteFunc([]phase{lasting(), idle(), busy()}, func(p phase) bool { return only != "" && p.name != only })
	if len(phases) == 0 {
		return fmt.Errorf("-phase is lasting, idle or busy, not %q", only)
	}
	chosen := slices.DeleteFunc(scenarios.All(), func(s harness.Scenario) bool {
		if len(names) == 0 {
			return s.Extra
		}
		return !slices.Contains(names, s.Name)
	})
	if len(chosen) < len(names) {
		return fmt.Errorf("not all of %q are scenarios", names)
	}
	for _, p := range phases {
		for _, scenario := range chosen {
			if err := s.runOne(p, scenario); err != nil {
				return fmt.Errorf("%s, %s: %w", scenario.Name, p.name, err)
			}
		}
	}
	return nil
}

func (s *soak) runOne(p phase, scenario harness.Scenario) error {
	if p.loaded {
		defer keepCoresBusy()()
	}
	dir := filepath.Join(s.out, p.name, scenario.Name)
	cmd := exec.Command(s.wedge, append([]string{"run", scenario.Name, "--resume", "--out", dir}, p.flags(scenario.Oracle)...)...)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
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
		fmt.Fprintf(s.table, "%s\t%s\t%s\t%s\t%s\n", p.name, scenario.Name, arm, outcomes, mark)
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
