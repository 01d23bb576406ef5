package explore

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

func TestAConditionTellsAWriteFromEarlierOnes(t *testing.T) {
	g := NewWithT(t)
	reserved := factsOf([]byte(`{"status":{"conditions":[{"type":"Reserved","status":"True","message":"at 10:02"}]}}`))
	evicted := factsOf([]byte(`{"status":{"conditions":[{"type":"Reserved","status":"True"},{"type":"Evicted","status":"True"}]}}`))
	condition, alike := evicted.distinguish(evicted.without(reserved), []facts{reserved, reserved})
	g.Expect(condition).To(Equal(`object.status.conditions.exists(c, c.type == "Evicted" && c.status == "True")`))
	g.Expect(alike).To(BeZero())
	g.Expect(plain(condition)).To(Equal("Evicted=True"))

	_, alike = evicted.distinguish(nil, []facts{reserved, evicted, evicted})
	g.Expect(alike).To(Equal(2), "only its position can tell a repetition")
}

func TestAWriteIsBlamedOnSomeoneElsesNewsBeforeItsOwnEchoes(t *testing.T) {
	write := func(client, resource string, sent, answered int64) *proxy.Message {
		request := proxy.Message{Kind: proxy.Request, Client: client, Verb: "patch", Resource: resource, Name: "x", Time: time.Unix(sent, 0)}
		response := request
		response.Kind, response.Request, response.Status, response.Time = proxy.Response, &request, 200, time.Unix(answered, 0)
		return &response
	}
	event := func(resource string, at int64) *proxy.Message {
		return &proxy.Message{Kind: proxy.Event, Client: "subject", Verb: "watch", Event: "MODIFIED", Resource: resource, Name: "x", Time: time.Unix(at, 0)}
	}
	trace := newTrace("subject", []recording{{name: "trial", messages: []*proxy.Message{
		write("subject", "queues", 1, 2), write("subject", "quotas", 1, 2), write("cloud", "requests", 3, 4),
		event("requests", 5), event("quotas", 6), event("queues", 7), event("nodes", 9),
		write("subject", "workloads", 8, 10),
	}}})
	NewWithT(t).Expect(trace.triggers(trace.moments[len(trace.moments)-1])).To(
		HaveExactElements(HaveField("Resource", "requests"), HaveField("Resource", "queues")))
}

func TestNamesThatChangeBecomePatterns(t *testing.T) {
	stable := map[string]bool{"job": true, "1": true}
	for name, want := range map[string]string{"job-5d2a1-t0abc-1": "job-*-1", "job-": "job-*", "t0abc": "", "job": "job"} {
		NewWithT(t).Expect(pattern(name, stable)).To(Equal(want))
	}
}

func TestShrinkingKeepsWhatIsNeededAndStaysValid(t *testing.T) {
	g := NewWithT(t)
	s, err := schedule.Parse([]byte(`{version: 1, matchers: {a: {verb: create}, b: {verb: update}, c: {verb: delete}}, steps: [
		{hold: a}, {hold: b}, {stop: subject}, {release: a}, {start: subject}, {await: c}, {quiet: x}, {release: b}]}`))
	g.Expect(err).NotTo(HaveOccurred())
	shrunk := shrink(*s, func(smaller schedule.Schedule) bool {
		text, err := smaller.YAML()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(schedule.Parse(text)).Error().NotTo(HaveOccurred(), "%s", text)
		return slices.Contains(smaller.Steps, step{Hold: "b"}) && slices.Contains(smaller.Steps, step{Await: "c"})
	})
	g.Expect(shrunk.Steps).To(Equal([]step{{Hold: "b"}, {Await: "c"}, {Quiet: "x"}, {Release: "b"}}))
	g.Expect(shrunk.Matchers).NotTo(HaveKey("a"))
}

func TestCountsThatVaryUndisturbedAreNoEvidence(t *testing.T) {
	NewWithT(t).Expect(agreed([]map[string]int{{"Pod": 2, "Job": 1}, {"Pod": 3, "Job": 1, "Node": 1}}).Objects).To(
		Equal(map[string]int{"Pod": schedule.AnyNumber, "Job": 1, "Node": schedule.AnyNumber}))
}
