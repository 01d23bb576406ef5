package explore

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

func TestStatesAreNotComparedAfterAnErrorWithinADelay(t *testing.T) {
	g := NewWithT(t)
	state := NewState()
	state.Undisturbed = &schedule.Undisturbed{States: map[string]int{"Job Complete": 1}}
	s := &search{State: state, queue: newQueue(state)}
	s.queue.add(&Attempt{Candidate: idea.Candidate{Key: "delay", Fault: idea.Delays}})
	failure := &Attempt{Candidate: idea.Candidate{Fault: idea.Errors}}
	g.Expect(s.withOracles(failure).Undisturbed.States).To(HaveLen(1))
	failure.Under = "delay"
	g.Expect(s.withOracles(failure).Undisturbed.States).To(BeEmpty())
}

// inTurn records writes to one pod, a second apart. Each is a client and a verb, or "step" for a step that fires.
func inTurn(writes ...string) trace.Recording {
	r := trace.Recording{Name: "trial"}
	for i, write := range writes {
		client, verb, _ := strings.Cut(write, " ")
		now := time.Unix(int64(i), 0)
		if client == "step" {
			r.Course.Steps = append(r.Course.Steps, now)
			continue
		}
		request := proxy.Message{Kind: proxy.Request, Time: now, Client: client, Verb: verb, Resource: "pods"}
		response := request
		response.Kind = proxy.Response
		response.Request = &request
		response.Status = http.StatusOK
		r.Messages = append(r.Messages, trace.Message{Message: &response})
	}
	return r
}

func TestOnlyAWorkloadThatOvertakesAfterAFaultExcusesWorkLeftUndone(t *testing.T) {
	g := NewWithT(t)
	s := &search{reader: trace.NewReader([]string{"subject"}, []trace.Recording{inTurn("subject delete", "user create")})}
	g.Expect(s.workloadOvertook(s.reader.Read(inTurn("step", "user create", "subject delete")))).To(BeTrue())
	g.Expect(s.workloadOvertook(s.reader.Read(inTurn("user create", "subject delete", "step")))).To(BeFalse())
}

func TestAnObjectThatTheWorkloadClaimsInTimeIsNotLeftOver(t *testing.T) {
	g := NewWithT(t)
	s := &search{reader: trace.NewReader([]string{"subject"}, []trace.Recording{inTurn("user patch", "subject delete")})}
	g.Expect(s.workloadForestalledDeletion(s.reader.Read(inTurn("user patch", "step", "user patch")))).To(BeTrue())
	g.Expect(s.workloadForestalledDeletion(s.reader.Read(inTurn("user patch", "step")))).To(BeFalse())
}
