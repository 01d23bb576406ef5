package cli_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/cli"
	"github.com/wedge-k8s/wedge/internal/testbed"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/scenarios"
)

const patience = 3 * time.Minute

func TestMain(m *testing.M) {
	toys := cli.App{Scenarios: []harness.Scenario{toy(), undoneToy(), briefHarmToy(), pairedToy()}, Remediator: toyRemediator{}}
	testscript.Main(m, map[string]func(){
		"wedge": func() { os.Exit(cli.App{Scenarios: scenarios.All()}.Main()) },
		"toy":   func() { os.Exit(toys.Main()) },
	})
}

// TestCalls has the scripts that start no cluster.
func TestCalls(t *testing.T) { runScripts(t, "testdata/calls", t.TempDir()) }

// TestTrials has the scripts that run the toy scenario on a real control plane.
func TestTrials(t *testing.T) {
	testbed.Binary(t, binaries.Etcd(), binaries.EtcdVersion)
	testbed.Binary(t, binaries.Kubernetes("kube-apiserver"), binaries.DefaultKubernetes)
	store, err := binaries.Open(binaries.Options{})
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, "testdata/trials", store.Dir())
}

func runScripts(t *testing.T, dir, cache string) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("WEDGE_CACHE", cache)
			env.Setenv("WEDGE_SOURCES", "module")
			env.Setenv("GOPROXY", "off")
			// `clean` must not meet the machine's own engine.
			env.Setenv("DOCKER_HOST", "unix://"+env.WorkDir+"/no-engine")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "trials": trials, "await-trials": awaitTrials, "await-no-process": awaitNoProcess, "kill-child": killChild,
		},
	})
}

// exits STATUS COMMAND... runs a command that must end with that very status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("got %s, want %s", got, args[0])
	}
}

// trials DIR... prints a sorted line for each recorded trial.
func trials(ts *testscript.TestScript, _ bool, dirs []string) {
	for i := range dirs {
		dirs[i] = ts.MkAbs(dirs[i])
	}
	records, err := journal.Read(dirs...)
	ts.Check(err)
	var lines []string
	for _, t := range records.Trials {
		lines = append(lines, fmt.Sprintln(t.ID, t.Outcome, t.Seed, t.Parameters))
	}
	slices.Sort(lines)
	fmt.Fprint(ts.Stdout(), strings.Join(lines, ""))
}

func await(ts *testscript.TestScript, what string, done func() bool) {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("waited in vain for %s", what)
		}
	}
}

// await-trials DIR N waits until a run under way has recorded N more trials.
func awaitTrials(ts *testscript.TestScript, _ bool, args []string) {
	count := func() int {
		records, _ := journal.Read(ts.MkAbs(args[0]))
		return len(cmp.Or(records, &journal.Records{}).Trials)
	}
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	n += count()
	await(ts, "trials", func() bool { return count() >= n })
}

// children maps the IDs of the processes that work in this script's folder to their command lines.
func children(ts *testscript.TestScript) map[int]string {
	found := map[int]string{}
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); strings.Contains(string(line), ts.Getenv("TMPDIR")+"/wedge-") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			found[pid] = string(line)
		}
	}
	return found
}

func awaitNoProcess(ts *testscript.TestScript, _ bool, _ []string) {
	await(ts, "the run's processes to end", func() bool { return len(children(ts)) == 0 })
}

// kill-child PROGRAM kills that program of this script's own run.
func killChild(ts *testscript.TestScript, _ bool, args []string) {
	for pid, line := range children(ts) {
		if program, _, _ := strings.Cut(line, "\x00"); filepath.Base(program) == args[0] {
			child, err := os.FindProcess(pid)
			ts.Check(cmp.Or(err, child.Kill()))
			return
		}
	}
	ts.Fatalf("this run has no %s", args[0])
}
