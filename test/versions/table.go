package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// table holds the outcomes of each scenario on each version of its subject.
type table struct {
	// rows and columns are by subject.
	rows    map[string][]harness.Scenario
	columns map[string][]string
	cells   map[place]*cell
}

type place struct{ subject, scenario, version string }

type cell struct {
	outcomes      map[record.Outcome]int
	notApplicable bool
}

func newTable(all []harness.Scenario) *table {
	t := &table{rows: map[string][]harness.Scenario{}, columns: map[string][]string{}, cells: map[place]*cell{}}
	for _, s := range all {
		subject := s.Subject.Program.Name
		if !isRelease(s.Unfixed) {
			continue
		}
		t.rows[subject] = append(t.rows[subject], s)
		for _, version := range []string{s.Unfixed, s.Fixed} {
			if isRelease(version) && !slices.Contains(t.columns[subject], version) {
				t.columns[subject] = append(t.columns[subject], version)
			}
		}
		slices.SortFunc(t.columns[subject], func(a, b string) int { return semver.Compare(tag(a), tag(b)) })
	}
	for _, at := range t.places() {
		t.cells[at] = &cell{outcomes: map[record.Outcome]int{}}
	}
	return t
}

func tag(version string) string { return "v" + strings.TrimPrefix(version, "v") }

func isRelease(version string) bool { return semver.IsValid(tag(version)) }

func (t *table) places() (all []place) {
	for _, subject := range slices.Sorted(maps.Keys(t.rows)) {
		for _, s := range t.rows[subject] {
			for _, version := range t.columns[subject] {
				all = append(all, place{subject, s.Name, version})
			}
		}
	}
	return all
}

func (t *table) missing() []place {
	return slices.DeleteFunc(t.places(), func(at place) bool { return t.cells[at].notApplicable || len(t.cells[at].outcomes) > 0 })
}

// add counts those of a run's trials that played a scenario as it now is, on a version alone.
func (t *table) add(records *journal.Records) {
	for _, setup := range records.Setups {
		c, _ := records.Run.Case(setup.Case)
		target := t.cells[place{c.Subject, c.Scenario, setup.Subject.Version}]
		if target == nil || !t.isCurrent(c) || !isPlain(setup) {
			continue
		}
		target.notApplicable = setup.NotApplicable != ""
		for _, trial := range records.Trials {
			if trial.Case == setup.Case && trial.Arm == setup.Arm {
				target.outcomes[trial.Outcome]++
			}
		}
	}
}

func (t *table) isCurrent(c record.Case) bool {
	return slices.ContainsFunc(t.rows[c.Subject], func(s harness.Scenario) bool {
		sameFile := s.File == nil || c.File != nil && c.File.Text == s.File.Text
		sameSchedule := c.Schedule != nil && c.Schedule.Name == s.Schedule
		return s.Name == c.Scenario && sameFile && sameSchedule && len(c.Set) == 0
	})
}

func isPlain(setup record.Setup) bool {
	repaired := setup.Arm == record.Remediated || setup.Arm == record.Upgraded
	return !repaired && setup.Mitigation == "" && len(setup.Args) == 0 && len(setup.Settings) == 0
}

func (t *table) markdown() string {
	var page strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(t.rows)) {
		versions := t.columns[subject]
		fmt.Fprintf(&page, "\n## %s\n\n| Scenario | %s |\n", subject, strings.Join(versions, " | "))
		fmt.Fprintf(&page, "| --- |%s\n", strings.Repeat(" --- |", len(versions)))
		for _, s := range t.rows[subject] {
			fmt.Fprintf(&page, "| `%s` |", s.Name)
			for _, version := range versions {
				fmt.Fprintf(&page, " %s |", t.cells[place{subject, s.Name, version}])
			}
			page.WriteString("\n")
		}
	}
	return page.String()
}

func (c *cell) String() string {
	var parts []string
	for _, outcome := range record.Outcomes() {
		switch n := c.outcomes[outcome]; {
		case n > 0 && outcome == record.Stuck:
			parts = append(parts, fmt.Sprintf("**%d stuck**", n))
		case n > 0:
			parts = append(parts, fmt.Sprint(n, " ", outcome))
		}
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, ", ")
	case c.notApplicable:
		return "does not apply"
	}
	return "not run"
}
