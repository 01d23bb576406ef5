package remediator_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wedge-k8s/wedge/remediator/internal/cli"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
	"github.com/wedge-k8s/wedge/remediator/internal/rules/rulestest"
)

func TestCommandLine(t *testing.T) {
	trials, err := filepath.Abs(filepath.Join("testdata", "trials"))
	check(t, err)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("TRIALS", trials)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS PROGRAM ARG...: exec knows only success and failure.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status, err := 0, ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					status = exit.ExitCode()
				} else {
					ts.Check(err)
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
		},
	})
}

// scanFiles runs `unwedge scan -o json`.
func scanFiles(t *testing.T, args ...string) []rules.Finding {
	var out, errs bytes.Buffer
	cli.Run(t.Context(), append([]string{"unwedge", "scan", "-o", "json"}, args...), nil, &out, &errs)
	var document struct{ Findings []rules.Finding }
	if err := json.Unmarshal(out.Bytes(), &document); err != nil {
		t.Fatalf("%v\n%s", err, &errs)
	}
	return document.Findings
}

// TestOtherPeoplesDumps reads dumps and bug reports that are not part of this repository.
func TestOtherPeoplesDumps(t *testing.T) {
	shared := filepath.Join("..", "..", "shared")
	if _, err := os.Stat(filepath.Join(shared, "dumps")); err != nil {
		t.Skip("no folder named shared beside the repository")
	}
	for path, want := range map[string]struct {
		rule                           string
		confirmed, suspected, remedies int
	}{
		"dumps/claim-stuck.yaml":            {"zombie-claim", 1, 0, 1},
		"dumps/claim-stuck-unreserved.yaml": {"zombie-claim", 1, 0, 1},
		"dumps/claim-pod-terminating.yaml":  {},
		"dumps/slice-empty.yaml":            {"empty-slice", 1, 0, 0},
		"dumps/slice-healthy.yaml":          {},
		"dumps/nodeclaim-stuck.yaml":        {"stuck-nodeclaim", 1, 0, 1},
		"dumps/nodeclaim-draining.yaml":     {},
		"dumps/workload-stuck":              {"stale-retry", 1, 0, 1},
		"dumps/workload-backoff-v0.12":      {},
		"dumps/workload-backoff-v0.17":      {},
		"dumps/pods-ghosts":                 {"ghost-pod", 8, 0, 8},
		"dumps/pods-not-replaced-yet":       {"ghost-pod", 8, 0, 0},
		"field-reports/000*":                {"zombie-claim", 0, 1, 0},
		"field-reports/001*":                {"empty-slice", 0, 1, 0},
		"field-reports/002*":                {"stuck-nodeclaim", 0, 1, 0},
	} {
		t.Run(path, func(t *testing.T) {
			files, err := filepath.Glob(filepath.Join(shared, path))
			if len(files) != 1 {
				t.Fatalf("found %q, %v", files, err)
			}
			got := want
			got.rule, got.confirmed, got.suspected, got.remedies = "", 0, 0, 0
			complete := "--complete=" + strconv.FormatBool(filepath.Dir(path) == "dumps")
			// The dumps are hours older than that time, so diagnoses would find more in them.
			for _, f := range scanFiles(t, "--now", "2026-12-25T08:00:00Z", complete, "--rules", strings.Join(rules.Names(), ","), "-f", files[0]) {
				got.rule = f.Rule
				if f.Confidence == rules.Confirmed {
					got.confirmed++
				} else {
					got.suspected++
				}
				if f.Remedy != "" {
					got.remedies++
				}
			}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestManyAlikeAreSummedUp(t *testing.T) {
	var dump, out bytes.Buffer
	for i := range 800 {
		all, _ := rulestest.Named(t, "stuck-nodeclaim", "stuck").Objects(t, fmt.Sprint("claim-", i))
		check(t, json.NewEncoder(&dump).Encode(all[0]))
	}
	dump.WriteString(`{"apiVersion": "v1", "kind": "NodeList", "items": []}`)
	cli.Run(t.Context(), []string{"unwedge", "scan", "--complete", "-f", "-"}, &dump, &out, &out)
	if text := out.String(); strings.Count(text, "\n") > 45 || !strings.Contains(text, "(800 confirmed)") || !strings.Contains(text, "and 790 more") {
		t.Errorf("800 findings read as:\n%s", text)
	}
}
