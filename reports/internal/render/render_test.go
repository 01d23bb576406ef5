package render_test

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/wedge-k8s/wedge/reports/internal/render"
	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

var must = reportstest.Must

// report is a run read back from its folder, and judged.
type report struct {
	*verdict.Report
	records *runfolder.Records
}

func judge(t testing.TB, r *reportstest.Run, baselines ...*reportstest.Run) report {
	var earlier []verdict.Earlier
	for _, b := range baselines {
		earlier = append(earlier, verdict.NewEarlier(&b.Records))
	}
	rec := reportstest.Read(t, r.Write(t, func(trial record.Trial) *record.Artifacts {
		if trial.Round > 0 && trial.Outcome != record.Stuck {
			return nil
		}
		return reportstest.Race(trial.Outcome == record.Clean)
	}))
	return report{verdict.Judge(rec, earlier...), rec}
}

func (r report) as(t testing.TB, format string) string {
	var out strings.Builder
	must(t, render.Write(&out, format, r.Report, r.records, render.Options{}))
	return out.String()
}

// nightly has every verdict, a missing shard and a regression.
func nightly(t testing.TB) report {
	night := func(day int, candidate string) *reportstest.Run {
		r := reportstest.Night(day)
		r.Run.Shards = 2
		r.Run.MaxRate = 0.5
		r.Arm("stale-retry", record.Unfixed, "v0.12.3", "10 stuck")
		r.Arm("stale-retry", record.Fixed, "v0.17.8", "10 clean").Others = []record.Binary{{Name: "etcd", Version: "v3.6.17"}}
		r.Arm("stale-retry", record.Remediated, "v0.12.3", "10 healed")
		r.Case("stale-retry").Links = []string{"https://example.com/issues/1"}
		r.Arm("exposed", record.Unfixed, "v0.12.3", "10 stuck")
		r.Arm("exposed", record.Candidate, "v0.18.0", candidate)
		r.Arm("exposed", record.Upgraded, "v0.12.3", "2 healed, 1 stuck").Upgrade = &record.Binary{Name: "kueue", Version: "v0.18.0"}
		r.Arm("avoided", record.Unfixed, "v1", "10 stuck").Subject.StandIn = true
		avoided := r.Arm("avoided", record.Fixed, "v1", "12 clean")
		avoided.Mitigation = "drain first"
		avoided.Subject.StandIn = true
		r.Arm("unsure", record.Unfixed, "v0.12.3", "3 stuck")
		r.Arm("unsure", record.Fixed, "v0.17.8", "3 missed, 2 error")
		r.Arm("gone", record.Candidate, "v0.17.8", "").NotApplicable = "it no longer serves the old API"
		r.Case("gone").Timing = record.Natural
		r.Case("gone").Schedule = nil
		return r
	}
	return judge(t, night(3, "9 stuck, 11 clean"), night(1, "20 clean"), night(2, "20 clean"))
}

// month has a candidate whose rate climbs after a change of version, and more and more errors.
func month(t testing.TB) report {
	var nights []*reportstest.Run
	for day := range 31 {
		r := reportstest.Night(day)
		version, stuck := "v0.17.8", day%3
		if day >= 15 {
			version = "v0.18.0"
			stuck = day%3 + (day-14)/2
		}
		r.Arm("stale-retry", record.Unfixed, "v0.12.3", fmt.Sprintf("%d stuck, %d clean", 20+day*7%5, 20))
		r.Arm("stale-retry", record.Candidate, version, fmt.Sprintf("%d stuck, %d clean", stuck, 40-stuck))
		r.Arm("zombie-claim", record.Unfixed, "v1", "10 stuck")
		r.Arm("zombie-claim", record.Fixed, "v2", fmt.Sprintf("40 clean, %d error", day/8))
		r.Run.Expect = map[string]string{"stale-retry": "not-fixed"}
		nights = append(nights, r)
	}
	return judge(t, nights[30], nights[:30]...)
}

// catalogue is a qualification with forty results.
func catalogue(t testing.TB) report {
	r := reportstest.New("qualify")
	for i := range 40 {
		id := fmt.Sprintf("%s-%d", []string{"stale-retry", "forgotten-preemptor", "stuck-clusterqueue"}[i%3], i)
		r.Arm(id, record.Unfixed, "v0.12.3", "4 stuck")
		r.Arm(id, record.Candidate, "v0.17.8", cmp.Or(map[int]string{7: "1 stuck", 31: "1 stuck", 12: "2 error"}[i], "4 clean"))
	}
	return judge(t, r)
}

// ownBuild has a local candidate with arguments and a companion, a schedule
// with no witness, and trials that its fractions leave out.
func ownBuild(t testing.TB) report {
	r := reportstest.New("run")
	r.Arm("s", record.Unfixed, "v1", "4 stuck, 6 stalled")
	own := r.Arm("s", record.Candidate, "v1", "5 clean")
	own.Subject.Source = "local binary"
	own.Subject.SHA256 = reportstest.Digest("own")
	own.Args = []string{"--gate=on", "--token", "hunter2hunter2"}
	own.Companions = []record.Binary{{Name: "kube-scheduler", Version: "1.33.4", Source: "conda-forge", SHA256: reportstest.Digest("companion")}}
	r.Case("s").SubjectArgs = []string{"--v=3"}
	r.Case("s").Schedule.YAML = "version: 1\n"
	return judge(t, r)
}

func sweep(t testing.TB) report {
	r := reportstest.New("sweep")
	for i, stuck := range []int{0, 0, 3, 9, 10, 10, 4, 0} {
		value := fmt.Sprintf("%dms", i*250)
		r.Arm("late@"+value, record.Unfixed, "v1", fmt.Sprintf("%d stuck, %d clean", stuck, 10-stuck))
		r.Case("late@" + value).Varied = "delay"
		r.Case("late@" + value).Set = map[string]string{"delay": value}
	}
	return judge(t, r)
}

func bisect(t testing.TB) report {
	r := reportstest.New("bisect")
	r.Case("s@untried").Arms = []record.Arm{record.Unfixed, record.Candidate}
	for i, trials := range []string{"1 stuck", "2 error", "5 clean"} {
		version := fmt.Sprint("v1.0.", i)
		r.Arm("s@"+version, record.Unfixed, "v1.0.0", "5 stuck")
		r.Arm("s@"+version, record.Candidate, version, trials)
	}
	return judge(t, r)
}

const hostile = "<script>alert(1)</script><img src=x> ]]> [link](http://example.com) | @someone \x1b[2J\x00\u202e\n```\n# heading"

func hostileRun(t testing.TB) report {
	r := reportstest.New("run")
	setup := r.Arm(hostile, record.Fixed, hostile, "1 error")
	setup.Mitigation = hostile
	setup.Subject.Source = hostile
	setup.Args = []string{hostile}
	setup.Companions = []record.Binary{{Name: hostile, Source: hostile, SHA256: hostile}}
	c := r.Case(hostile)
	c.Summary = hostile
	c.Links = []string{"javascript:alert(1)"}
	c.Schedule.Steps = []string{hostile}
	c.Schedule.YAML = hostile
	r.Trials[0].Reason = hostile
	r.Trials[0].ID = "<img src=x>"
	rec := reportstest.Read(t, r.Write(t, func(record.Trial) *record.Artifacts {
		tl := reportstest.Timeline{Artifacts: record.Artifacts{Log: []byte(hostile), Objects: []byte(hostile)}}
		tl.Write(hostile, `"spec":{"<img src=x>":"<script>alert(1)</script>"}`).Fault = `"><img src=x>`
		return &tl.Artifacts
	}))
	return report{verdict.Judge(rec), rec}
}

func TestEveryFormatSaysWhatMatters(t *testing.T) {
	rep := nightly(t)
	for _, format := range []string{"text", "junit", "markdown", "html"} {
		t.Run(format, func(t *testing.T) {
			reportstest.Contains(t, rep.as(t, format),
				"below 25.9%", "v1 (stand-in)", "drain first", "Shard 1 of 2 is missing", "regression: 9/20 stuck, was 0/20",
				"release write", "ended as error in trial-3", "step 2 never fired", "not a rate in production", "belongs to this machine")
		})
	}
	claimsFixed := regexp.MustCompile(`: (fixed|mitigated):| (fixed|mitigated)( \|)?\n`)
	for _, format := range []string{"text", "markdown"} {
		for line := range strings.Lines(rep.as(t, format)) {
			if claimsFixed.MatchString(line) && !strings.Contains(line, "below") {
				t.Errorf("%s: no upper bound in %q", format, line)
			}
		}
	}
	swept, bisected := sweep(t), bisect(t)
	for _, format := range []string{"text", "json", "markdown", "html"} {
		reportstest.Contains(t, swept.as(t, format), "opens between 250ms and 500ms, and closes between 1500ms and 1750ms")
		reportstest.Contains(t, bisected.as(t, format), "The first fixed version is v1.0.2", "may have come in v1.0.1")
	}
	reportstest.Refused(t, render.Write(io.Discard, "pdf", rep.Report, rep.records, render.Options{}), "text, json, junit")
}

func TestEveryFormatSaysWhatRan(t *testing.T) {
	rep, swept := ownBuild(t), sweep(t)
	for _, format := range render.Formats() {
		t.Run(format, func(t *testing.T) {
			text := rep.as(t, format)
			reportstest.Contains(t, text, "local binary", reportstest.Digest("own"), "--gate=on", "--v=3", "Go module", reportstest.Digest("v1"),
				"kube-scheduler", "1.33.4", reportstest.Digest("companion"), "no witness")
			reportstest.Lacks(t, text, "hunter2")
			reportstest.Contains(t, swept.as(t, format), reportstest.Digest("v1"))
			if format != "json" {
				// The other number is the top of the two-sided interval, which only the JSON has.
				reportstest.Contains(t, text, "6 stalled left out", "below 45.1%")
				reportstest.Lacks(t, text, "43.4%")
			}
		})
	}
	reportstest.Lacks(t, version1(t).as(t, "text"), "no witness")
	reportstest.Contains(t, rep.as(t, "html"), "unfixed arm, trial #0: stuck")
}

func TestEveryFormatTellsTheTrend(t *testing.T) {
	rep := month(t)
	for _, format := range []string{"text", "junit", "markdown", "html"} {
		reportstest.Contains(t, rep.as(t, format), "stuck trials has risen over 31 runs", "error trials has risen", "2026-03-16")
	}
	for _, format := range []string{"text", "markdown", "html"} {
		reportstest.Contains(t, rep.as(t, format), "Against 30 earlier runs, from 2026-03-01 to 2026-03-30: 2 of 5 rates moved", "2026-03-16: kueue v0.17.8 → v0.18.0")
	}
}

func TestFindingsStayInView(t *testing.T) {
	rep := catalogue(t)
	lines := strings.Split(strings.TrimSpace(rep.as(t, "text")), "\n")
	reportstest.Contains(t, lines[len(lines)-1], "forgotten-preemptor-31: not-fixed")
	_, list, _ := strings.Cut(rep.as(t, "markdown"), "\n- ")
	if !strings.HasPrefix(list, "❌ forgotten-preemptor-7: not-fixed") {
		t.Errorf("the Markdown's list begins with %.80s", list)
	}
}

func TestColorOnlyWhenAsked(t *testing.T) {
	rep := nightly(t)
	var out strings.Builder
	must(t, render.Write(&out, "text", rep.Report, rep.records, render.Options{Color: true}))
	reportstest.Contains(t, out.String(), "\x1b[1;31mnot-fixed")
	reportstest.Lacks(t, rep.as(t, "text"), "\x1b")
}

func TestTextStaysText(t *testing.T) {
	rep := hostileRun(t)
	for _, format := range []string{"text", "junit", "markdown", "html"} {
		reportstest.Lacks(t, rep.as(t, format), "\x1b", "\x00", "\u202e")
	}
	reportstest.Lacks(t, rep.as(t, "html"), "<script", "<img", "javascript:")
	var prose []string
	for i, part := range strings.Split(rep.as(t, "markdown"), "````") {
		if i%2 == 0 {
			prose = append(prose, part)
		}
	}
	reportstest.Lacks(t, strings.Join(prose, ""), "<script", "<img", "[link]", "http://", "@someone", "\n# heading", "```")
	must(t, xml.Unmarshal([]byte(rep.as(t, "junit")), &struct{}{}))
}

func TestJUnit(t *testing.T) {
	results := func(rep report) map[string]string {
		var parsed struct {
			Tests int `xml:"tests,attr"`
			Cases []struct {
				Name     string                       `xml:"name,attr"`
				Children []struct{ XMLName xml.Name } `xml:",any"`
			} `xml:"testsuite>testcase"`
		}
		must(t, xml.Unmarshal([]byte(rep.as(t, "junit")), &parsed))
		got := map[string]string{}
		for _, c := range parsed.Cases {
			got[c.Name] = strings.Replace(c.Children[0].XMLName.Local, "system-out", "pass", 1)
		}
		if len(got) != parsed.Tests {
			t.Errorf("it says %d tests and has %v", parsed.Tests, got)
		}
		return got
	}
	got := results(nightly(t))
	for name, want := range map[string]string{
		"stale-retry fixed": "pass", "exposed candidate": "failure", "exposed upgraded": "failure",
		"unsure fixed": "error", "gone candidate": "skipped", "the run is complete": "error",
	} {
		if got[name] != want {
			t.Errorf("%s: got %q, want %s", name, got[name], want)
		}
	}
	expected := reportstest.New("run")
	expected.Arm("s", record.Fixed, "v1", "1 clean")
	expected.Run.Expect = map[string]string{"s": "inconclusive"}
	if got := results(judge(t, expected)); got["s fixed"] != "skipped" {
		t.Errorf("an expected inconclusive: %v", got)
	}
	if got := results(judge(t, reportstest.New("run"))); got["the run is complete"] != "error" {
		t.Errorf("an empty run: %v", got)
	}
}

// closeObjects makes a schema refuse the keys that it does not describe.
func closeObjects(schema any) {
	if object, ok := schema.(map[string]any); ok {
		for _, value := range object {
			closeObjects(value)
		}
		if object["properties"] != nil {
			object["additionalProperties"] = false
		}
	}
}

func TestJSONFollowsThePublishedSchema(t *testing.T) {
	data, err := os.ReadFile("../../../docs/report.schema.json")
	must(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	must(t, err)
	closeObjects(document)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	must(t, compiler.AddResource("report.schema.json", document))
	schema, err := compiler.Compile("report.schema.json")
	must(t, err)
	validate := func(text string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		must(t, err)
		return schema.Validate(value)
	}
	search := reportstest.New("explore")
	search.Run.Search = &record.Search{Derived: 9, Tried: 2, Played: 1, Interrupted: true}
	for _, rep := range []report{nightly(t), month(t), ownBuild(t), version1(t), sweep(t), bisect(t), hostileRun(t), judge(t, search), upgraded(t)} {
		must(t, validate(rep.as(t, "json")))
	}
	reportstest.Refused(t, validate(strings.Replace(bisect(t).as(t, "json"), `"upperBound"`, `"bound"`, 1)), "upperBound")
}

func TestSave(t *testing.T) {
	rep, dir := nightly(t), t.TempDir()
	must(t, render.Save(dir, rep.Report, rep.records))
	for _, format := range []string{"json", "html"} {
		if data, _ := os.ReadFile(filepath.Join(dir, "report."+format)); string(data) != rep.as(t, format) {
			t.Errorf("report.%s is not what Write gives", format)
		}
	}
	must(t, os.Remove(filepath.Join(dir, "report.json")))
	must(t, os.Mkdir(filepath.Join(dir, "report.json"), 0o700))
	reportstest.Refused(t, render.Save(dir, rep.Report, rep.records), "report.json")
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("the folder has %v", left)
	}
}

func TestAPageSurvivesLostArtifacts(t *testing.T) {
	r := reportstest.New("run")
	r.Arm("s", record.Unfixed, "v1", "1 stuck, 1 clean")
	dir := r.Write(t, func(record.Trial) *record.Artifacts { return reportstest.Race(false) })
	must(t, os.RemoveAll(filepath.Join(dir, "trials")))
	rec := reportstest.Read(t, dir)
	reportstest.Contains(t, report{verdict.Judge(rec), rec}.as(t, "html"), "Nothing can be drawn")
}

func TestSizeLimits(t *testing.T) {
	r := reportstest.New("run")
	for i := range 50 {
		r.Arm(fmt.Sprint("s", i), record.Fixed, "v1", "6 error, 2 stalled")
	}
	for i := range r.Trials {
		r.Trials[i].Reason = string(rune('a'+i%8)) + strings.Repeat("\nlog line", 500)
	}
	kept := reportstest.Race(false)
	kept.Log = slices.Repeat([]byte("<"), 20_000)
	rec := reportstest.Read(t, r.Write(t, func(trial record.Trial) *record.Artifacts {
		if trial.Round%6 > 1 {
			return nil
		}
		return kept
	}))
	rep := report{verdict.Judge(rec), rec}
	text := rep.as(t, "markdown")
	reportstest.Contains(t, text, "s49: inconclusive", "left out to stay under")
	if len(text) >= 1<<20 || strings.Count(text, "```")%2 != 0 {
		t.Errorf("the Markdown has %d bytes, or ends inside a fence", len(text))
	}
	if page := rep.as(t, "html"); len(page) >= 10e6 || strings.Contains(page, "No trial is drawn") {
		t.Errorf("the page has %d bytes, or a result without a diagram", len(page))
	}
}
