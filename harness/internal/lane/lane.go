// Package lane runs trials, one after another, on a warm cluster and subject.
package lane

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Config describes a lane.
type Config struct {
	Scenario harness.Scenario
	// NewCluster starts a cluster that keeps its files in dir.
	NewCluster func(ctx context.Context, dir string) (clusters.Cluster, error)
	// Support holds a binary for each of the scenario's supporting programs.
	Support    []clusters.Binary
	Remediator harness.Remediator
	// InstallsChart says that the remediator runs in the cluster, from its chart.
	InstallsChart bool
	Dir           string
}

// Spec describes one trial. Unless the subject is per-node, all trials of a
// lane must name the same Subject and Args.
type Spec struct {
	// Name goes into the names of the trial's objects.
	Name    string
	Seed    uint64
	Subject clusters.Binary
	Args    []string
	// Schedule is nil unless the timing is forced.
	Schedule *schedule.Schedule
	// Draw has the parameters that are not Set drawn from the seed.
	Draw       bool
	Jitter     time.Duration
	Set        map[string]string
	Settle     time.Duration
	Mitigation *harness.Mitigation
	// Once the trial is stuck, Remediate runs the remediator and Upgrade switches the subject.
	Remediate bool
	Upgrade   *clusters.Binary
	// Linger lets the subject finish its work before the objects are read.
	Linger bool
	// Keep, if set, is offered the cluster of a trial that ends stuck, and says whether it took it.
	Keep func(*Kept) bool
}

// Result is how a trial went. Of the record it fills in what only the lane knows.
type Result struct {
	record.Trial
	// NotApplicable is set, in place of an outcome, if the subject cannot be in the scenario's situation.
	NotApplicable string
	// Messages is the traffic, and Objects are the trial's objects, up to the first judgement.
	Messages []*proxy.Message
	Objects  []unstructured.Unstructured
	// Artifacts renders the bulky records.
	Artifacts func() *record.Artifacts
}

// Lane owns a test bed, and replaces it when it is no longer fit for a trial.
// If the subject is per-node, Run may be called concurrently.
type Lane struct {
	config Config

	mu      sync.Mutex
	current *bed
	// untidy gathers the errors of closing beds, which are no trial's fault.
	untidy error
}

// New returns a lane. Nothing starts before its first trial.
func New(config Config) *Lane { return &Lane{config: config} }

// Run runs one trial. If ctx ends before it is judged, the result has no outcome, or is an error that is nobody's fault.
func (l *Lane) Run(ctx context.Context, spec Spec) Result {
	t := &trial{config: l.config, spec: spec}
	t.result.Started = time.Now()
	var err error
	if t.bed, err = l.acquire(ctx, spec); err != nil {
		t.fail(err)
		return t.result
	}
	fit := t.run(ctx)
	if t.result.Outcome == record.Stuck && spec.Keep != nil && spec.Keep(&Kept{Name: spec.Name, lane: l, trial: t}) {
		l.mu.Lock()
		defer l.mu.Unlock()
		t.bed.spoiled = true
		return t.result
	}
	l.release(t.bed, t.tidy(ctx, fit))
	return t.result
}

func (l *Lane) acquire(ctx context.Context, spec Spec) (*bed, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A subject that died between two trials is not replaced here, out of
	// sight: the next trial finds it dead and says so. So does a dead bed's.
	if l.current == nil || l.current.spoiled {
		b, err := startBed(ctx, l.config)
		if l.current = b; err != nil {
			return nil, err
		}
	}
	b, scenario := l.current, l.config.Scenario
	if !scenario.Subject.PerNode && b.subject == nil {
		var err error
		if b.subject, err = b.launch(ctx, scenario.Subject, clusters.Site{Binary: spec.Subject, Args: spec.Args}, newLog()); err != nil {
			if broken := b.examine(ctx); broken != nil {
				l.retire(b)
				return nil, fmt.Errorf("the test bed failed: %w", broken)
			}
			return nil, err
		}
	}
	if scenario.Setup != nil && !b.setUp {
		if err := scenario.Setup(ctx, b.cluster.Config()); err != nil {
			l.retire(b)
			return nil, fmt.Errorf("setting up the scenario: %w", err)
		}
		b.setUp = true
	}
	b.users++
	return b, nil
}

func (l *Lane) release(b *bed, fit bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b.users--; !fit || b.spoiled {
		l.retire(b)
	}
}

// retire takes a bed out of use, and closes it unless a trial still has it.
func (l *Lane) retire(b *bed) {
	if b.spoiled = true; b.users == 0 {
		l.untidy = errors.Join(l.untidy, b.close())
	}
}

// Close ends the lane's bed.
func (l *Lane) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil && !l.current.spoiled {
		l.retire(l.current)
	}
	return l.untidy
}
