// Package plan turns what a user asks for into cases that can be run. Every
// wrong call is found here, before a cluster starts.
package plan

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Request asks for one case. Its versions are not yet resolved.
type Request struct {
	ID       string
	Scenario harness.Scenario
	// BuiltIn says that the scenario came with this program.
	BuiltIn bool
	Timing  record.Timing
	Cluster string
	Arms    []record.Arm
	// Picks holds the builds that the user picked.
	Picks Picks
	// Stacks holds the stack of each arm that has one: its settings, and its own Kubernetes if it names a version.
	Stacks map[record.Arm]record.Stack
	// Kubernetes is the control plane's version, if the user picked one.
	Kubernetes  string
	Schedule    *schedule.Schedule
	Set         map[string]string
	Varied      string
	SubjectArgs []string
	Settle      time.Duration
}

// Subject returns the name of the scenario's main subject.
func (r Request) Subject() string { return r.Scenario.Subject.Program.Name }

var unsafeInID = regexp.MustCompile(`[^A-Za-z0-9.]+`)

// Variant returns a copy of the request for a run that has its scenario more than once. Its ID is safe as a folder's name.
func (r Request) Variant(suffix string) Request {
	r.ID += "-" + unsafeInID.ReplaceAllString(suffix, "-")
	r.Picks = maps.Clone(r.Picks)
	return r
}

// Record describes a request as the journal stores it.
func (r Request) Record() (record.Case, error) {
	s := r.Scenario
	c := record.Case{
		ID: r.ID, Scenario: s.Name, Summary: s.Summary, Victim: s.Victim, Links: s.Links, Subject: r.Subject(),
		Timing: r.Timing, Cluster: r.Cluster, Set: r.Set, Varied: r.Varied, SubjectArgs: r.SubjectArgs,
		Settle: r.Settle, Deadline: s.Oracle.Deadline, WhyFinal: s.Oracle.WhyFinal, Arms: r.Arms,
		Chosen: len(r.Picks) > 0 || r.Kubernetes != "",
	}
	if s.File != nil {
		c.File = &record.File{Name: s.File.Name, Text: s.File.Text, SHA256: digest(s.File.Text), BuiltIn: r.BuiltIn}
	}
	if r.Schedule == nil {
		return c, nil
	}
	// What the scenario says of its own bug would be false of another.
	if r.Schedule.Undisturbed != nil {
		c.Summary = "a schedule that explore derived from the workload of " + s.Name
		c.Victim = "the outcome of an undisturbed trial"
		c.Links = nil
		c.WhyFinal = ""
	}
	text, err := r.Schedule.YAML()
	c.Schedule = &record.Schedule{Name: r.Schedule.Name, YAML: string(text), Sentences: r.Schedule.Sentences(r.Subject())}
	for _, step := range r.Schedule.Steps {
		c.Schedule.Steps = append(c.Schedule.Steps, step.String())
	}
	return c, err
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
