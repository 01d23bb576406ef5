package main

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/reports/record"
	"github.com/wedge-k8s/wedge/scenarios"
)

func TestAMissCountsAgainstTheMedian(t *testing.T) {
	g := NewWithT(t)
	g.Expect(summary([]int{30, 0, 4})).To(Equal("2 of 3 found, median 30"))
	g.Expect(summary([]int{30, 0, 4, 5})).To(Equal("3 of 4 found, median 17.5"))
	g.Expect(summary([]int{4, 0})).To(Equal("1 of 2 found"))
}

func TestOnlyAFindingThatTheFixClearsIsTheBug(t *testing.T) {
	stuck := counts{record.Stuck: 5}
	r := result{Findings: []finding{
		{Trials: 1, Unfixed: stuck, Fixed: stuck},
		{Trials: 2, Unfixed: stuck, Fixed: counts{record.Clean: 4, record.Missed: 1}},
		{Trials: 3, Unfixed: counts{record.Clean: 5}, Fixed: counts{record.Clean: 5}},
		{Trials: 4, Unfixed: stuck, Generic: true},
		{Trials: 5, Unfixed: stuck, Fixed: counts{record.Clean: 5}},
	}}
	NewWithT(t).Expect(r.foundAfter()).To(Equal(5))
}

func TestScenariosThatNeedNoFaultAreLeftOut(t *testing.T) {
	g := NewWithT(t)
	g.Expect(forced(scenarios.All())).To(And(
		ContainElement(HaveField("Name", "stale-retry")), Not(ContainElement(HaveField("Name", "stuck-nodeclaim")))))
}
