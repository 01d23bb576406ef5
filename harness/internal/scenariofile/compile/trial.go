package compile

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
)

// story is what all the trials of a file share. It does not change once the file is compiled.
type story struct {
	// parameters and observations are by their variables' names.
	parameters   map[string]*parameter
	observations map[string]*observation
	// preparations come before the workload's first step.
	preparations []action
}

// action is a compiled step.
type action func(ctx context.Context, t *trial) error

// trial is a harness.Trial with what the file's steps have left behind in it.
type trial struct {
	*harness.Trial
	story *story

	mu         sync.Mutex
	remembered map[string]any
	silent     map[string]bool
	probes     int
	// wakers tell the fakes that something of the above has changed.
	wakers []chan struct{}
}

func (s *story) trial(t *harness.Trial) *trial {
	return (*stage.Stage)(t).Local(s, func() any {
		return &trial{Trial: t, story: s, remembered: map[string]any{}, silent: map[string]bool{}}
	}).(*trial)
}

// run makes an action into a function of a harness.Scenario.
func (s *story) run(do action) func(context.Context, *harness.Trial) error {
	return func(ctx context.Context, t *harness.Trial) error { return do(ctx, s.trial(t)) }
}

func (t *trial) stage() *stage.Stage { return (*stage.Stage)(t.Trial) }

func (s *story) parametersIn(values harness.Values) template.Variables {
	return func(name string) (any, error) { return s.parameters[name].in(values), nil }
}

// variable gives any variable that is not an observation.
func (t *trial) variable(name string) (any, error) {
	if p := t.story.parameters[name]; p != nil {
		return p.in(t.Values()), nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch name {
	case "trial":
		return t.Name(), nil
	case "now":
		return time.Now(), nil
	case "probe":
		return fmt.Sprintf("probe-%d", t.probes), nil
	}
	return t.remembered[name], nil
}

// update changes the trial's state, and has the fakes look again.
func (t *trial) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	for _, waker := range t.wakers {
		select {
		case waker <- struct{}{}:
		default:
		}
	}
}

func (t *trial) newWaker() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	waker := make(chan struct{}, 1)
	t.wakers = append(t.wakers, waker)
	return waker
}

func (t *trial) isSilent(node string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.silent[node]
}
