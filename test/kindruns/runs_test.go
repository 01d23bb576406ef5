//go:build kind

package kindruns

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

// inventory names the engine's containers and networks that are wedge's, or kind's.
func inventory(t *testing.T) []string {
	all := output(t, "docker", "ps", "--all", "--format={{.Names}}") + output(t, "docker", "network", "ls", "--format={{.Name}}")
	return slices.DeleteFunc(slices.Sorted(slices.Values(strings.Fields(all))), func(name string) bool {
		return !strings.HasPrefix(name, "wedge-") && name != "kind"
	})
}

// leavesNothing checks, when the test ends, that all is as it is now.
func leavesNothing(t *testing.T) (before []string) {
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	t.Setenv("KUBECONFIG", kubeconfig)
	before = inventory(t)
	t.Cleanup(func() {
		if after := inventory(t); !slices.Equal(before, after) {
			t.Errorf("the engine had %q and has %q", before, after)
		}
		if _, err := os.Stat(kubeconfig); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the user's kubeconfig was written: %v", err)
		}
	})
	return before
}

func TestRun(t *testing.T) {
	leavesNothing(t)
	args := []string{"run", "--cluster=kind", "--out=" + t.TempDir()}
	if testing.Short() {
		args = append(args, "stale-retry", "--arms=unfixed,remediated", "--trials=1")
	} else {
		args = append(args, "--trials=4")
	}
	t.Log(output(t, "wedge", args...))
}

// startRun returns once the run has a node. It has one lane, so that nothing more is made afterwards.
func startRun(t *testing.T, before []string) (*exec.Cmd, *bytes.Buffer) {
	var log bytes.Buffer
	run := exec.CommandContext(t.Context(), "wedge", "run", "--cluster=kind", "stale-retry", "--arms=unfixed", "--parallel=1", "--out="+t.TempDir())
	run.Stdout = &log
	run.Stderr = &log
	run.WaitDelay = time.Second
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(5 * time.Minute); len(inventory(t)) < len(before)+2; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			kill(run)
			t.Fatalf("the run made no node:\n%s", &log)
		}
	}
	return run, &log
}

func kill(run *exec.Cmd) {
	_ = run.Process.Kill()
	_ = run.Wait()
}

func TestInterrupt(t *testing.T) {
	run, log := startRun(t, leavesNothing(t))
	if err := run.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = run.Wait()
	if run.ProcessState.ExitCode() != 3 {
		t.Errorf("the run ended with %s:\n%s", run.ProcessState, log)
	}
}

func TestClean(t *testing.T) {
	before := leavesNothing(t)
	run, _ := startRun(t, before)
	alive := inventory(t)
	name := alive[slices.IndexFunc(alive, func(name string) bool { return !slices.Contains(before, name) })]
	if said, after := output(t, "wedge", "clean"), inventory(t); strings.Contains(said, name) || !slices.Equal(alive, after) {
		t.Errorf("a run under way had %q and has %q, and clean said: %s", alive, after, said)
	}
	kill(run)
	if said := output(t, "wedge", "clean"); !strings.Contains(said, "removed the kind cluster "+name) {
		t.Errorf("after a kill, clean said: %s", said)
	}
}
