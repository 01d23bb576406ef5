package oracle

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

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

func TestAcceptedWritesCanBeEndlessToo(t *testing.T) {
	g := NewWithT(t)
	now := time.Now()
	subjects := []string{"subject"}
	g.Expect(endlessWrite(answers(5, 200, now), subjects, now)).To(Equal("subject's update of pods never dies down"))
	g.Expect(endlessWrite(answers(4, 200, now), subjects, now)).To(BeEmpty())
	g.Expect(endlessWrite(answers(50, 200, now.Add(-minFinalQuiet)), subjects, now)).To(BeEmpty(), "it has died down")
	g.Expect(endlessWrite(answers(50, 200, now), []string{"other"}, now)).To(BeEmpty(), "it is no subject's")
	g.Expect(hasFallenQuiet(answers(1, 200, now.Add(-time.Second)), subjects, now)).To(BeFalse(), "a slow heartbeat turns the oracle off")
}

func TestDeletingOneObjectTwiceCountsOnce(t *testing.T) {
	g := NewWithT(t)
	answer := func(verb string, status int) *proxy.Message {
		return &proxy.Message{Kind: proxy.Response, Client: "subject", Verb: verb, Resource: "pods", Name: "a", Status: status}
	}
	count := func(answers ...*proxy.Message) map[string]int { return deletions(answers, []string{"subject"}) }
	once := count(answer("create", 201), answer("delete", 200), answer("delete", 200), answer("delete", 404))
	twice := count(answer("delete", 200), answer("create", 201), answer("delete", 200))
	g.Expect(once).To(Equal(map[string]int{"pods": 1}))
	g.Expect(needlessDeletion(once, twice)).To(HavePrefix("too many pods were deleted: 2"))
	g.Expect(needlessDeletion(twice, once)).To(BeEmpty())
	g.Expect(needlessDeletion(nil, twice)).To(BeEmpty())
}
