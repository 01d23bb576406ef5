package explore

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/wedge-k8s/wedge/harness/internal/trial"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// simulation stands in for lanes and a folder. Its subject creates one object of each resource, and tries again after an error.
type simulation struct {
	t         *testing.T
	resources []string
	// react changes how a trial goes.
	react func(*simulatedTrial)

	mu    sync.Mutex
	tried map[string]bool
	saved []byte
}

func simulate(t *testing.T, react func(*simulatedTrial), resources ...string) *simulation {
	sim := &simulation{t: t, resources: resources, react: react, tried: map[string]bool{}}
	if err := sim.SaveState(NewState()); err != nil {
		t.Fatal(err)
	}
	return sim
}

func (*simulation) SaveTrial(int, trial.Result, bool) error { return nil }

func (sim *simulation) SaveState(state *State) (err error) {
	sim.saved, err = json.Marshal(state)
	return err
}

type simulatedTrial struct {
	trial.Result
	number   int
	schedule *schedule.Schedule
	settle   time.Duration
	// isFirst says that no trial has had this schedule.
	isFirst bool
	// writes are the resources that the subject creates, until it gets to the one at which it gives up.
	writes    []string
	givesUpAt string
}

func (sim *simulation) run(_ context.Context, number int, s *schedule.Schedule, settle time.Duration) (string, trial.Result) {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	r := &simulatedTrial{number: number, schedule: s, settle: settle, writes: slices.Clone(sim.resources)}
	r.Outcome = record.Clean
	if s != nil {
		if err := s.Validate(); err != nil {
			sim.t.Errorf("%s: %v", s.Name, err)
		}
		r.Fired = len(s.Steps)
		r.isFirst = !sim.tried[s.Description]
		sim.tried[s.Description] = true
	}
	sim.react(r)
	r.makeTraffic()
	return "trial", r.Result
}

func (r *simulatedTrial) makeTraffic() {
	r.Started = time.Unix(1000, 0)
	now := r.Started
	create := func(resource string, status int, fault proxy.Fault) {
		now = now.Add(10 * time.Millisecond)
		request := proxy.Message{Kind: proxy.Request, Time: now, Client: "subject", Verb: "create", Resource: resource, Name: "x"}
		response := request
		response.Kind = proxy.Response
		response.Request = &request
		response.Status = status
		response.Fault = fault
		r.Messages = append(r.Messages, &request, &response)
	}
	for _, resource := range r.writes {
		if r.fails(resource) {
			create(resource, http.StatusInternalServerError, proxy.Failed)
			r.Course.Steps = append(r.Course.Steps, now)
		}
		if resource == r.givesUpAt {
			break
		}
		create(resource, http.StatusCreated, "")
	}
	r.Course.WorkloadEnded = true
	r.Course.Through = now.Add(time.Second)
	r.Took = time.Minute
}

func (r *simulatedTrial) idea() string {
	if r.schedule == nil {
		return ""
	}
	return r.schedule.Name
}

func (r *simulatedTrial) isLong() bool { return r.settle >= time.Minute }

func (r *simulatedTrial) has(wanted func(step) bool) bool {
	return r.schedule != nil && slices.ContainsFunc(r.schedule.Steps, wanted)
}

func (r *simulatedTrial) fails(resource string) bool {
	return r.has(func(st step) bool { return st.Fail == "create-"+resource && !st.UntilReleased })
}

func (r *simulatedTrial) loses(resource string) bool {
	return r.has(func(st step) bool { return st.LoseResponse == "create-"+resource })
}

func (r *simulatedTrial) restarts() bool {
	return r.has(func(st step) bool { return st.Restart != "" })
}

func (r *simulatedTrial) stuck(reason string) {
	r.Outcome = record.Stuck
	r.Reason = reason
}

func (r *simulatedTrial) stuckIf(condition bool) {
	if condition {
		r.stuck("it is wedged")
	}
}

func (r *simulatedTrial) giveUpIf(condition bool, resource string) {
	if condition && r.givesUpAt == "" {
		r.givesUpAt = resource
		r.stuckIf(true)
	}
}
