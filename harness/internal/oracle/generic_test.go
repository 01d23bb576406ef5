package oracle

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

func TestDifference(t *testing.T) {
	g := NewWithT(t)
	usual := map[string]int{"Pod": 1, "Node": schedule.AnyNumber}
	g.Expect(difference(usual, map[string]int{"Pod": 1, "Node": 7})).To(BeEmpty())
	g.Expect(difference(usual, map[string]int{"Pod": 2})).To(HavePrefix("a Pod is left over"))
	g.Expect(difference(usual, map[string]int{})).To(HavePrefix("a Pod is missing"))
	g.Expect(difference(usual, map[string]int{"terminating Pod": 1})).To(Equal("a Pod terminates for ever"))
}

func answers(n, status int, at time.Time) []*proxy.Message {
	answer := &proxy.Message{Kind: proxy.Response, Client: "subject", Verb: "update", Resource: "pods", Name: "a", Status: status, Time: at}
	return slices.Repeat([]*proxy.Message{answer}, n)
}

func refusals(answers ...[]*proxy.Message) map[write][]*proxy.Message {
	return refusedWrites(slices.Concat(answers...), []string{"subject"})
}

func TestOnlyAWriteThatGoesOnFailingFailsForEver(t *testing.T) {
	g := NewWithT(t)
	now := time.Now()
	g.Expect(failingWrite(refusals(answers(5, 422, now)), time.Hour)).To(Equal("subject's update of pods fails for ever, with 422"))
	g.Expect(failingWrite(refusals(answers(4, 422, now)), time.Hour)).To(BeEmpty())
	g.Expect(failingWrite(refusals(answers(9, 422, now.Add(-time.Hour))), time.Hour)).To(BeEmpty(), "it has given up")
	g.Expect(failingWrite(refusals(answers(9, 409, now), answers(1, 200, now)), time.Hour)).To(BeEmpty(), "it has worked since")
}

func TestTheNextRetryIsWaitedFor(t *testing.T) {
	g := NewWithT(t)
	now := time.Now()
	backingOff := slices.Concat(answers(1, 500, now.Add(-5*time.Second)), answers(1, 500, now.Add(-time.Second)))
	g.Expect(nextRetry(refusals(backingOff), now)).To(Equal(11 * time.Second))
	g.Expect(nextRetry(refusals(backingOff, answers(1, 200, now)), now)).To(BeZero())
}
