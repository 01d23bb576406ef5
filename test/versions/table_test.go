package main

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

func scenario(name, unfixed, fixed string) harness.Scenario {
	s := harness.Scenario{Name: name, Unfixed: unfixed, Fixed: fixed, Schedule: "race", File: &harness.File{Text: "as it is"}}
	s.Subject.Program.Name = "shop"
	return s
}

func run(text string, setup record.Setup, version string, outcomes ...record.Outcome) *journal.Records {
	setup.Case = "a"
	setup.Subject.Version = version
	records := &journal.Records{Setups: []record.Setup{setup}}
	records.Run.Cases = []record.Case{{ID: "a", Scenario: "a", Subject: "shop", Schedule: &record.Schedule{Name: "race"}, File: &record.File{Text: text}}}
	for _, outcome := range outcomes {
		records.Trials = append(records.Trials, record.Trial{Case: "a", Arm: setup.Arm, Outcome: outcome})
	}
	return records
}

func TestOnlyTrialsOfTheVersionAloneAreCounted(t *testing.T) {
	g := NewWithT(t)
	table := newTable([]harness.Scenario{scenario("a", "v0.9.0", "v0.10.0"), scenario("b", "v0.2.0", ""), scenario("c", "stand-in", "")})
	table.add(run("as it is", record.Setup{Arm: record.Unfixed}, "v0.9.0", record.Stuck, record.Missed))
	table.add(run("as it is", record.Setup{Arm: record.Candidate}, "v0.9.0", record.Stuck))
	table.add(run("as it is", record.Setup{Arm: record.Candidate, NotApplicable: "too old"}, "v0.2.0"))
	table.add(run("as it is", record.Setup{Arm: record.Remediated}, "v0.9.0", record.Healed))
	table.add(run("as it is", record.Setup{Arm: record.Fixed, Mitigation: "drain"}, "v0.9.0", record.Clean))
	table.add(run("as it was", record.Setup{Arm: record.Fixed}, "v0.10.0", record.Clean))

	g.Expect(table.markdown()).To(Equal(`
## shop

| Scenario | v0.2.0 | v0.9.0 | v0.10.0 |
| --- | --- | --- | --- |
| ` + "`a`" + ` | does not apply | **2 stuck**, 1 missed | not run |
| ` + "`b`" + ` | not run | not run | not run |
`))
	g.Expect(table.missing()).To(HaveLen(4))
}
