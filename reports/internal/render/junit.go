package render

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
)

// The part of JUnit's format that Jenkins, GitLab and Prow all read.
type (
	junitSuites struct {
		XMLName  xml.Name     `xml:"testsuites"`
		Name     string       `xml:"name,attr"`
		Tests    int          `xml:"tests,attr"`
		Failures int          `xml:"failures,attr"`
		Errors   int          `xml:"errors,attr"`
		Suites   []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name      string      `xml:"name,attr"`
		Tests     int         `xml:"tests,attr"`
		Failures  int         `xml:"failures,attr"`
		Errors    int         `xml:"errors,attr"`
		Skipped   int         `xml:"skipped,attr"`
		Time      string      `xml:"time,attr"`
		Timestamp string      `xml:"timestamp,attr"`
		Cases     []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Time    string        `xml:"time,attr"`
		Failure *junitMessage `xml:"failure"`
		Error   *junitMessage `xml:"error"`
		Skipped *junitMessage `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitMessage struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
)

// writeJUnit makes a suite of each result and a test of each arm. The names
// hold no version, so that a CI server can follow a test from night to night.
func writeJUnit(w io.Writer, rep *verdict.Report, rec *runfolder.Records) error {
	took := map[[2]string]time.Duration{}
	for i := range rec.Trials {
		t := &rec.Trials[i]
		took[[2]string{t.Case, string(t.Arm)}] += t.Took
	}
	all := junitSuites{Name: "wedge"}
	if rep.Qualification != nil {
		all.add(rep, "stack", 0, junitQualification(rep))
	}
	for _, r := range rep.Results {
		var cases []junitCase
		var total time.Duration
		for _, a := range r.Arms {
			d := took[[2]string{r.Case, string(a.Arm)}]
			cases = append(cases, junitArm(rep, r, a, d))
			total += d
		}
		all.add(rep, r.Case, total, cases)
	}
	// The file must not be green when the exit status is not.
	if len(rep.Incomplete) > 0 || rep.ExitStatus() != verdict.ExitPass && all.Failures+all.Errors == 0 {
		why := "Nothing was judged."
		if len(rep.Incomplete) > 0 {
			why = strings.Join(rep.Incomplete, " ")
		}
		all.add(rep, "run", 0, []junitCase{{
			Name: "the run is complete", Class: "wedge.run", Time: junitTime(0),
			Error: &junitMessage{Message: why, Type: string(verdict.Inconclusive), Text: why},
		}})
	}
	fmt.Fprint(w, xml.Header)
	enc := xml.NewEncoder(w)
	enc.Indent("", "  ")
	if err := enc.Encode(all); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

// junitQualification carries a qualification's chapters as the output of a test. It is skipped, since it judges nothing.
func junitQualification(rep *verdict.Report) []junitCase {
	var text strings.Builder
	terminal{w: &text}.chapters(chapters(rep))
	return []junitCase{{
		Name: "what was qualified, and what was not", Class: "wedge.stack", Time: junitTime(0), Output: text.String(),
		Skipped: &junitMessage{Message: count(len(rep.Qualification.NotCovered), "omission") + ": see the output"},
	}}
}

func junitTime(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }

func (all *junitSuites) add(rep *verdict.Report, name string, took time.Duration, cases []junitCase) {
	s := junitSuite{Name: oneLine(name), Tests: len(cases), Time: junitTime(took), Timestamp: rep.Started.UTC().Format("2006-01-02T15:04:05"), Cases: cases}
	for _, c := range cases {
		switch {
		case c.Failure != nil:
			s.Failures++
		case c.Error != nil:
			s.Errors++
		case c.Skipped != nil:
			s.Skipped++
		}
	}
	all.Tests += s.Tests
	all.Failures += s.Failures
	all.Errors += s.Errors
	all.Suites = append(all.Suites, s)
}

func junitArm(rep *verdict.Report, r verdict.Result, a verdict.Arm, took time.Duration) junitCase {
	summary := oneLine(fmt.Sprintf("%s: %s, %s", a.Verdict, a.Runs(), a.Evidence()))
	lines := []string{summary, conditions(r), fmt.Sprintf("%s; stuck rate %s", a.Counts, armRate(a))}
	lines = append(lines, details(a)...)
	for _, reason := range a.Reasons {
		lines = append(lines, reasonHeading(reason)+": "+reason.Text)
	}
	lines = append(lines, verdict.Caveat(r.Timing), origin(rep))
	output := markdown.Printable(strings.Join(lines, "\n"))

	c := junitCase{Name: oneLine(r.Case + " " + string(a.Arm)), Class: "wedge." + oneLine(r.Scenario), Time: junitTime(took), Output: output}
	message := &junitMessage{Message: summary, Type: string(a.Verdict), Text: output}
	switch {
	case a.Regressed():
		message.Type = "regression"
		message.Message = oneLine(a.Baseline.Change())
		c.Failure = message
	case a.Status == verdict.Fail:
		c.Failure = message
	case a.Status == verdict.Undecided:
		c.Error = message
	case a.Status == verdict.Ignored, a.Verdict == verdict.Inconclusive:
		// Even where it is expected, inconclusive is not a pass.
		c.Skipped = &junitMessage{Message: summary}
	}
	return c
}
