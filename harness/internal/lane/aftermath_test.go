package lane

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

func TestDifference(t *testing.T) {
	g, usual := NewWithT(t), map[string]int{"Pod": 1, "Node": schedule.AnyNumber}
	g.Expect(difference(usual, map[string]int{"Pod": 1, "Node": 7})).To(BeEmpty())
	g.Expect(difference(usual, map[string]int{"Pod": 2})).To(HavePrefix("a Pod is left over"))
	g.Expect(difference(usual, map[string]int{})).To(HavePrefix("a Pod is missing"))
	g.Expect(difference(usual, map[string]int{"terminating Pod": 1})).To(Equal("a Pod terminates for ever"))
}

func TestOnlyAWriteThatGoesOnFailingFailsForEver(t *testing.T) {
	answers := func(n, status int, age time.Duration) []*proxy.Message {
		return slices.Repeat([]*proxy.Message{{
			Kind: proxy.Response, Client: "subject", Verb: "update", Resource: "pods", Name: "a", Status: status, Time: time.Now().Add(-age),
		}}, n)
	}
	g := NewWithT(t)
	g.Expect(failingWrite(answers(5, 422, 0), "subject", time.Hour)).To(Equal("subject's update of pods fails for ever, with 422"))
	g.Expect(failingWrite(answers(4, 422, 0), "subject", time.Hour)).To(BeEmpty())
	g.Expect(failingWrite(answers(9, 422, time.Hour), "subject", time.Hour)).To(BeEmpty(), "it has given up")
	g.Expect(failingWrite(append(answers(9, 409, 0), answers(1, 200, 0)...), "subject", time.Hour)).To(BeEmpty(), "it has worked since")
}
