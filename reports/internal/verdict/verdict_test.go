package verdict_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

type run = reportstest.Run

func TestVerdicts(t *testing.T) {
	last := func(r *run) *record.Setup { return &r.Setups[len(r.Setups)-1] }
	search := func(r *run) { r.Run.Question = record.IsThereABug }
	expect := func(v string) func(*run) { return func(r *run) { r.Run.Expect = map[string]string{"s": v} } }
	for _, c := range []struct {
		name, control string
		arm           record.Arm
		trials        string
		change        func(*run)
		want          verdict.Verdict
		exit          int
		line          string
	}{
		{"fixed", "10 stuck", record.Fixed, "10 clean", nil, "fixed", 0,
			"s: fixed: kueue v2, 0/10 stuck, rate below 25.9% with 95% confidence; control kueue v1, 10/10 stuck; forced timing on Kubernetes 1.34.3"},
		{"one stuck trial", "10 stuck", record.Fixed, "999 clean, 1 stuck", nil, "not-fixed", 1, "1/1000 stuck"},
		{"stuck without a control", "10 clean", record.Candidate, "1 stuck", nil, "not-fixed", 1, ""},
		{"p of exactly 0.05", "3 stuck", record.Fixed, "3 clean", nil, "inconclusive", 3, "about 4 trials per arm"},
		{"just enough", "4 stuck", record.Fixed, "4 clean", nil, "fixed", 0, ""},
		{"control never stuck", "50 clean", record.Fixed, "50 clean", nil, "inconclusive", 3, "the control never got stuck"},
		{"no control", "-", record.Fixed, "50 clean", nil, "inconclusive", 3, "no unfixed arm"},
		{"a stalled trial", "10 stuck", record.Fixed, "99 clean, 1 stalled", nil, "inconclusive", 3, "1 of 100 trials stalled"},
		{"a tenth lost", "9 stuck, 1 error", record.Fixed, "9 clean, 1 missed", nil, "fixed", 0, "0/9 stuck (1 missed left out), rate below 28.4%"},
		{"a control that mostly stalls", "4 stuck, 36 stalled", record.Fixed, "40 clean", nil, "fixed", 0, "control kueue v1, 4/4 stuck (36 stalled left out)"},
		{"no witness", "10 stuck", record.Fixed, "10 clean", func(r *run) { r.Case("s").Schedule.YAML = "witness: []" }, "fixed", 0, "but with no witness"},
		{"the control's own binary", "5 stuck, 95 clean", record.Candidate, "100 clean", func(r *run) { last(r).Subject = r.Setups[0].Subject }, "inconclusive", 3, "just what the control runs"},
		{"that binary with an argument", "5 stuck", record.Candidate, "5 clean", func(r *run) {
			last(r).Subject = r.Setups[0].Subject
			last(r).Args = []string{"--safe"}
		}, "fixed", 0, "kueue v1 [--safe]"},
		{"more lost", "10 stuck", record.Fixed, "17 clean, 1 missed, 1 error", nil, "inconclusive", 3, "more than 10% of its trials"},
		{"more lost in the control", "8 stuck, 1 error", record.Fixed, "10 clean", nil, "inconclusive", 3, "of the control's trials"},
		{"no trials", "10 stuck", record.Fixed, "", nil, "inconclusive", 3, "no trial was recorded"},
		{"no set-up", "10 stuck", record.Fixed, "10 clean", func(r *run) { r.Setups = r.Setups[:1] }, "inconclusive", 3, "do not say what it ran"},
		{"above --max-rate", "5 stuck", record.Candidate, "28 clean", func(r *run) { r.Run.MaxRate = 0.1 }, "inconclusive", 3, "about 29 trials"},
		{"below --max-rate", "5 stuck", record.Candidate, "29 clean", func(r *run) { r.Run.MaxRate = 0.1 }, "fixed", 0, "below 9.9%"},
		{"mitigation", "10 stuck", record.Fixed, "10 clean", func(r *run) { last(r).Mitigation = "drain first" }, "mitigated", 0, "with a mitigation (drain first)"},
		{"stand-in", "10 stuck", record.Fixed, "10 clean", func(r *run) { last(r).Subject.StandIn = true }, "fixed", 0, "v2 (stand-in)"},
		{"not applicable", "10 stuck", record.Candidate, "", func(r *run) { last(r).NotApplicable = "no old API" }, "not-applicable", 0, "no old API"},
		{"nothing applicable", "-", record.Candidate, "", func(r *run) { last(r).NotApplicable = "no old API" }, "not-applicable", 3, ""},
		{"stuck though not applicable", "10 stuck", record.Candidate, "1 stuck", func(r *run) { last(r).NotApplicable = "x" }, "not-fixed", 1, ""},
		{"cannot run", "10 stuck", record.Fixed, "", func(r *run) { last(r).CannotRun = "needs\nLinux" }, "inconclusive", 3, "needs Linux"},
		{"expected", "10 stuck", record.Candidate, "1 stuck", expect("not-fixed"), "not-fixed", 0, "not-fixed (expected)"},
		{"better than expected", "10 stuck", record.Candidate, "10 clean", expect("not-fixed"), "fixed", 0, ""},
		{"expected, but no control", "10 clean", record.Candidate, "1 stuck", expect("not-fixed"), "not-fixed", 3, ""},
		{"another expected", "10 stuck", record.Candidate, "1 stuck", expect("inconclusive"), "not-fixed", 1, ""},
		{"healed", "10 stuck", record.Remediated, "1 healed, 9 clean", nil, "healed", 0, "1/1 healed (9 clean left out)"},
		{"one healed and nine errors", "10 stuck", record.Remediated, "1 healed, 9 error", nil, "inconclusive", 3, "tested nothing (1 healed, 9 errors)"},
		{"healed with a tenth lost", "10 stuck", record.Upgraded, "9 healed, 1 missed", nil, "healed", 0, "9/9 healed (1 missed left out)"},
		{"healed with no set-up", "10 stuck", record.Remediated, "10 healed", func(r *run) { r.Setups = r.Setups[:1] }, "inconclusive", 3, "do not say what it ran"},
		{"stayed stuck", "10 stuck", record.Upgraded, "9 healed, 1 stuck", nil, "not-healed", 1, "9/10 healed"},
		{"stalled after the repair", "10 stuck", record.Remediated, "9 healed, 1 stalled", func(r *run) { r.Trials[19].Repairs = []string{"x"} }, "not-healed", 1, ""},
		{"stalled before it", "10 stuck", record.Remediated, "9 healed, 1 stalled", nil, "inconclusive", 3, "stalled before any repair"},
		{"nothing to heal", "10 stuck", record.Remediated, "10 clean", nil, "inconclusive", 3, ""},
		{"stopped early", "10 stuck", record.Fixed, "10 clean", func(r *run) { r.Run.Trials = 11 }, "fixed", 3, "; incomplete run"},
		{"a search's finding", "-", record.Unfixed, "3 stuck", search, "reproduced", 1, ""},
		{"a finding that does not come again", "-", record.Unfixed, "10 clean", search, "inconclusive", 3, ""},
		{"a finding that cannot be replayed", "-", record.Unfixed, "3 error", search, "inconclusive", 3, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := reportstest.New("run")
			if c.control != "-" {
				r.Arm("s", record.Unfixed, "v1", c.control)
			}
			r.Arm("s", c.arm, "v2", c.trials)
			if c.change != nil {
				c.change(r)
			}
			rep := verdict.Judge(&r.Records)
			if got := rep.Results[0]; got.Verdict != c.want || rep.ExitStatus() != c.exit || rep.Exit != c.exit {
				t.Errorf("got %s and exit %d, want %s and %d", got.Line(), rep.ExitStatus(), c.want, c.exit)
			}
			reportstest.Contains(t, rep.Results[0].Line(), c.line)
		})
	}
}

func TestTheCandidateDecides(t *testing.T) {
	r := reportstest.New("run")
	r.Arm("s", record.Remediated, "v1", "5 healed")
	r.Arm("s", record.Candidate, "v3", "1 stuck")
	r.Arm("s", record.Fixed, "v2", "5 clean")
	r.Arm("s", record.Unfixed, "v1", "5 stuck")
	if got := verdict.Judge(&r.Records).Results[0]; got.Verdict != verdict.NotFixed || got.Arms[0].Arm != record.Unfixed {
		t.Errorf("got %s", got.Line())
	}
}

type counts struct{ stuck, clean, stalled, missed, errors int }

func (c counts) String() string {
	return fmt.Sprintf("%d stuck, %d clean, %d stalled, %d missed, %d error", c.stuck, c.clean, c.stalled, c.missed, c.errors)
}

func (c counts) sound() bool { return 9*(c.missed+c.errors) <= c.stuck+c.clean+c.stalled }

// earnsFixed says again what docs/statistics.md says, in exact arithmetic and with no code of the product's.
func earnsFixed(control, arm counts, maxPercent int) bool {
	if arm.stuck+arm.stalled > 0 || !arm.sound() || !control.sound() {
		return false
	}
	// The chance that every stuck trial falls to the control.
	p, n := big.NewRat(1, 1), control.stuck+control.clean
	for i := range control.stuck {
		p.Mul(p, big.NewRat(int64(n-i), int64(n+arm.clean-i)))
	}
	// The chance of so many clean trials at the highest rate allowed.
	lucky := big.NewRat(1, 1)
	for range arm.clean {
		lucky.Mul(lucky, big.NewRat(int64(100-maxPercent), 100))
	}
	alpha := big.NewRat(1, 20)
	return p.Cmp(alpha) < 0 && (maxPercent == 0 || lucky.Cmp(alpha) < 0)
}

func TestFixedExactlyWhenEarned(t *testing.T) {
	earned := 0
	rare := rapid.SampledFrom([]int{0, 0, 0, 0, 0, 0, 0, 1, 2, 4})
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			draw := func(stuck *rapid.Generator[int]) counts {
				return counts{stuck.Draw(t, "stuck"), rapid.IntRange(0, 40).Draw(t, "clean"), rare.Draw(t, "stalled"), rare.Draw(t, "missed"), rare.Draw(t, "errors")}
			}
			control, arm := draw(rapid.IntRange(0, 20)), draw(rare)
			maxPercent := rapid.SampledFrom([]int{0, 0, 10, 30, 95}).Draw(t, "max")
			r := reportstest.New(rapid.SampledFrom([]string{"run", "qualify", "replay", "bisect", "sweep", "explore"}).Draw(t, "command"))
			r.Run.MaxRate = float64(maxPercent) / 100
			r.Arm("s", record.Unfixed, "v1", control.String())
			r.Arm("s", record.Candidate, "v2", arm.String())
			r.Trials = rapid.Permutation(r.Trials).Draw(t, "order")

			rep := verdict.Judge(&r.Records)
			got, want := rep.Results[0], earnsFixed(control, arm, maxPercent)
			switch {
			case (got.Verdict == verdict.Fixed) != want:
				t.Fatalf("earned: %v, but got %s", want, got.Line())
			case (got.Verdict == verdict.NotFixed) != (arm.stuck > 0), arm.stuck > 0 && rep.ExitStatus() != 1:
				t.Fatalf("%d stuck, but got exit %d and %s", arm.stuck, rep.ExitStatus(), got.Line())
			case !want && rep.ExitStatus() == 0 && (r.Run.Command == "run" || r.Run.Command == "qualify"):
				t.Fatalf("exit 0 with %s", got.Line())
			case want && !strings.Contains(got.Line(), "rate below"):
				t.Fatalf("no bound in %s", got.Line())
			case want:
				earned++
			}
		}
	})
	if earned == 0 {
		t.Error("no run that was drawn earned `fixed`")
	}
}

func TestStepsReasonsAndHealing(t *testing.T) {
	r := reportstest.New("run")
	r.Arm("s", record.Remediated, "v1", "20 healed, 2 missed, 10 error")
	for i, word := range strings.Fields("a b c d e f g") {
		r.Trials[25+i].Reason = word + strings.Repeat("\nlog line", 1000) + "\nthe end"
	}
	arm := verdict.Judge(&r.Records).Results[0].Arms[0]
	if got := fmt.Sprint(arm.Steps, *arm.Repair.Time); got != "[{hold write 32} {release write 30}] {0.1 1 1.9 2}" {
		t.Errorf("steps and times: %s", got)
	}
	var groups []string
	for _, g := range arm.Reasons {
		groups = append(groups, fmt.Sprint(g.Count, " ", g.Outcome))
		if len(g.Text) > 4100 || strings.Contains(g.Text, "log line") && !strings.HasSuffix(g.Text, "the end") {
			t.Errorf("a reason of %d bytes lost its end or was not cut", len(g.Text))
		}
	}
	if got := strings.Join(groups, ", "); got != "2 missed, 3 error, 1 error, 1 error, 1 error, 1 error, 3 error" {
		t.Errorf("groups: %s", got)
	}
}

func TestWords(t *testing.T) {
	got := []string{verdict.Percent(0), verdict.Percent(1), verdict.Percent(0.35), verdict.Percent(0.00003), verdict.Percent(0.99999), verdict.Bound(0.13911), verdict.Bound(0.00997)}
	if want := "0% 100% 35% 0.003% 99.999% 14% 1%"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	reportstest.Contains(t, verdict.Sentence("after a reboot")+verdict.Sentence("kube-scheduler waits."), "After a reboot.kube-scheduler waits.")
	if v, err := verdict.Parse("not-fixed"); v != verdict.NotFixed || err != nil {
		t.Errorf("got %v, %v", v, err)
	}
	_, err := verdict.Parse("broken")
	reportstest.Refused(t, err, `"broken": the verdicts are reproduced, fixed`)
}

func TestSweep(t *testing.T) {
	for _, c := range []struct {
		values, stuck, window string
		exit                  int
	}{
		{"2s 0s 1m0s 500ms", "5 0 0 2", "Trials stuck with delay from 500ms to 2s. The window opens between 0s and 500ms, and closes between 2s and 1m0s.", 0},
		{"10 9 100", "0 5 1", "Trials stuck with delay from 9 to 100, though not at 10. The window is already open at the lowest value judged, and is still open at the highest value judged.", 0},
		{"1 2", "0 0", "No trial stuck with delay from 1 to 2.", 3},
	} {
		r := reportstest.New("sweep")
		for i, value := range strings.Fields(c.values) {
			r.Arm("s@"+value, record.Unfixed, "v1", strings.Fields(c.stuck)[i]+" stuck, 5 clean")
			r.Case("s@" + value).Varied = "delay"
			r.Case("s@" + value).Set = map[string]string{"delay": value}
		}
		if rep := verdict.Judge(&r.Records); rep.Sweeps[0].Window != c.window || rep.ExitStatus() != c.exit {
			t.Errorf("got exit %d and %q, want %d and %q", rep.ExitStatus(), rep.Sweeps[0].Window, c.exit, c.window)
		}
	}
}

func TestBisect(t *testing.T) {
	for _, c := range []struct {
		versions []string
		answer   string
		exit     int
	}{
		{[]string{"", "1 stuck", "5 clean", "5 clean"}, "The first fixed version is v2: 0/5 stuck, rate below 45.1% with 95% confidence. Before it, v1: 1/1 stuck.", 0},
		{[]string{"5 clean", "5 error", "1 stuck"}, "The change may have come in v1, which could not be judged.", 0},
		{[]string{"5 clean", "1 stuck"}, "The first broken version is v1", 0},
		{[]string{"1 stuck", "", "1 stuck"}, "Every version that was judged got stuck.", 1},
		{[]string{"1 stuck", "", "5 clean"}, "The change may have come in v1", 3},
		{[]string{"5 clean", ""}, "No version that was judged got stuck.", 3},
		{[]string{"5 clean", "cannot run"}, "No version that was judged got stuck.", 3},
		{[]string{"5 clean", "", "5 clean"}, "No version that was judged got stuck.", 0},
		{[]string{"1 stuck", "4 clean"}, "The first fixed version is v1", 3},
		{[]string{"2 error", "2 error"}, "No version could be judged.", 3},
	} {
		r := reportstest.New("bisect")
		r.Run.Trials = 5
		for i, trials := range c.versions {
			version := fmt.Sprint("v", i)
			r.Arm("s@"+version, record.Unfixed, "control", "5 stuck")
			if trials == "cannot run" {
				r.Arm("s@"+version, record.Candidate, version, "").CannotRun = "it does not build"
			} else {
				r.Arm("s@"+version, record.Candidate, version, trials)
			}
		}
		rep := verdict.Judge(reportstest.Read(t, r.AsFirstRelease().Write(t, nil)))
		reportstest.Contains(t, rep.Bisect.Answer, c.answer)
		if rep.ExitStatus() != c.exit {
			t.Errorf("%v: got exit %d, want %d", c.versions, rep.ExitStatus(), c.exit)
		}
	}
}
