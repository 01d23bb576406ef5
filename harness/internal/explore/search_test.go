package explore

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// searchWith searches a subject that makes two writes. react says how a disturbed trial ends.
func searchWith(ctx context.Context, react func(s *schedule.Schedule, settle time.Duration) record.Trial) (Summary, error) {
	var messages []*proxy.Message
	for _, resource := range []string{"pods", "nodes"} {
		request := proxy.Message{Kind: proxy.Request, Client: "subject", Verb: "create", Resource: resource, Name: "x"}
		response := request
		response.Kind = proxy.Response
		response.Request = &request
		response.Status = http.StatusCreated
		messages = append(messages, &response)
	}
	var mu sync.Mutex
	return Search(ctx, Options{
		Subject: "subject", For: time.Hour, Settle: time.Second, LongSettle: time.Minute, Lanes: 1, Say: func(string) {},
		Run: func(_ context.Context, s *schedule.Schedule, settle time.Duration) (string, trial.Result) {
			if s == nil {
				return "trial", trial.Result{Trial: record.Trial{Outcome: record.Clean}, Messages: messages}
			}
			mu.Lock()
			defer mu.Unlock()
			return "trial", trial.Result{Trial: react(s, settle)}
		},
	})
}

func ended(s *schedule.Schedule, stuck bool) record.Trial {
	if stuck {
		return record.Trial{Outcome: record.Stuck, Reason: "it is wedged", Fired: len(s.Steps)}
	}
	return record.Trial{Outcome: record.Clean, Fired: len(s.Steps)}
}

func TestAFindingIsCreditedWithEveryTrialBeforeIt(t *testing.T) {
	g := NewWithT(t)
	trials, firstHit := recordings, 0
	summary, err := searchWith(t.Context(), func(s *schedule.Schedule, _ time.Duration) record.Trial {
		trials++
		if s.Name == "restart" && firstHit == 0 {
			firstHit = trials
		}
		// The very first schedule meets a flake with the same symptom.
		return ended(s, trials == recordings+1 || s.Name == "restart")
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(firstHit).To(BeNumerically(">", recordings+1+repetitions))
	g.Expect(summary.Findings).To(HaveExactElements(HaveField("Trials", firstHit)))
}

func TestALastingSymptomIsKeptThoughItsScheduleOftenMisses(t *testing.T) {
	g := NewWithT(t)
	short, long := 0, 0
	summary, err := searchWith(t.Context(), func(s *schedule.Schedule, settle time.Duration) record.Trial {
		if s.Steps[0].Fail != "create-pods" {
			return ended(s, false)
		}
		if settle == time.Minute {
			long++
			return ended(s, long == 5)
		}
		short++
		return ended(s, short <= 5)
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(summary.Findings).To(HaveLen(1))
}

func TestASavedScheduleHasNoStepThatNeverFires(t *testing.T) {
	g := NewWithT(t)
	summary, err := searchWith(t.Context(), func(s *schedule.Schedule, _ time.Duration) record.Trial {
		result := ended(s, s.Steps[0].HoldResponse == "create-pods")
		if at := slices.IndexFunc(s.Steps, func(st step) bool { return st.Restart != "" }); at >= 0 && result.Outcome == record.Stuck {
			result.Fired = at
		}
		return result
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(summary.Findings).To(HaveLen(1))
	saved := summary.Findings[0].Schedule
	g.Expect(saved.Steps).To(Equal([]step{{HoldResponse: "create-pods"}}))
	g.Expect(saved.Description).NotTo(ContainSubstring("restart"))
}

func TestAnInterruptKeepsWhatWasConfirmed(t *testing.T) {
	g := NewWithT(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	trials := 0
	summary, err := searchWith(ctx, func(s *schedule.Schedule, _ time.Duration) record.Trial {
		trials++
		if trials > 1+repetitions {
			interrupt()
			return record.Trial{}
		}
		return ended(s, true)
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(summary.Findings).To(HaveExactElements(HaveField("Schedule.Description", HaveSuffix("whether that lasts."))))
}

func TestAShrunkScheduleBlamesNoStepThatIsGone(t *testing.T) {
	s := schedule.Schedule{Matchers: map[string]schedule.Matcher{"a": {}, "b": {}}, Fatal: "b"}
	NewWithT(t).Expect(withSteps(s, []step{{Fail: "a"}})).To(And(HaveField("Fatal", ""), HaveField("Matchers", HaveLen(1))))
}
