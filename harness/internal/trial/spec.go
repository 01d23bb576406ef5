package trial

import (
	"math/rand/v2"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/internal/repair"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Spec describes one trial.
type Spec struct {
	Scenario harness.Scenario
	// Name goes into the names of the trial's objects.
	Name    string
	Seed    uint64
	Subject lane.Build
	// Schedule is nil unless the timing is forced.
	Schedule *schedule.Schedule
	// Draw has the parameters that are not Set drawn from the seed.
	Draw       bool
	Jitter     time.Duration
	Set        map[string]string
	Settle     time.Duration
	Mitigation *harness.Mitigation
	// Once the trial is stuck, Repair runs the Remediator, or Upgrade replaces the subject. At most one is set.
	Repair     repair.Method
	Remediator harness.Remediator
	Upgrade    *clusters.Binary
	// WaitForRetries lets the subject finish its work before the objects are read.
	WaitForRetries bool
	// Keep, if set, is offered the cluster of a trial that ends stuck, and says whether it took it.
	Keep func(*Kept) bool
}

// Result is how a trial went. Of the record it fills in what only the trial knows.
// The outcome is empty if the trial was interrupted.
type Result struct {
	record.Trial
	// NotApplicable is set if the subject cannot be in the scenario's situation.
	NotApplicable string
	// NeverStarted says that the outcome is an error because a program never got ready.
	NeverStarted bool
	// Messages is the traffic, and Objects are the trial's objects, up to the first judgement.
	Messages []*proxy.Message
	Objects  []unstructured.Unstructured
	Course   Course
	// Artifacts renders the bulky records. It is nil if the trial never began.
	Artifacts func() *record.Artifacts
}

// oracle is the scenario's, with this trial's settling time. The deadline grows
// with a settling time that the user has made longer, so that the victim gets that much more time too.
func (s Spec) oracle() harness.Oracle {
	oracle := s.Scenario.Oracle
	oracle.Deadline += max(s.Settle-oracle.Settle, 0)
	oracle.Settle = s.Settle
	return oracle
}

func (s Spec) parameters(random *rand.Rand) map[string]string {
	values := map[string]string{}
	for _, p := range s.Scenario.Parameters {
		name, _, value := p.Describe()
		// Drawing even those that are set keeps the other draws as they were.
		drawn := p.Pick(random)
		if s.Draw {
			value = drawn
		}
		if set, ok := s.Set[name]; ok {
			value = set
		}
		values[name] = value
	}
	return values
}

// subjectNames returns the names of the subject and its companions.
func (s Spec) subjectNames() []string {
	names := []string{s.Scenario.Subject.Program.Name}
	for _, companion := range s.Scenario.Companions {
		names = append(names, companion.Subject.Program.Name)
	}
	return names
}
