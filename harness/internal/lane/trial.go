package lane

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

// trial is the runner's side of one trial.
type trial struct {
	config Config
	spec   Spec
	bed    *bed
	stage  *stage.Stage
	// subject changes in an upgrade, while the watchdog reads it.
	subject atomic.Pointer[program]

	player *schedule.Player
	// played is closed once nothing is held any more, and unfired then says why a step did not fire.
	played  chan struct{}
	unfired error
	witness []*proxy.Message

	lastSight string
	result    Result
}

func (t *trial) public() *harness.Trial { return (*harness.Trial)(t.stage) }

// deadline grows with a settling time that the user has made longer: they doubt that waiting would not help.
func (t *trial) deadline() time.Duration {
	oracle := t.config.Scenario.Oracle
	return oracle.Deadline + max(t.spec.Settle-oracle.Settle, 0)
}

// run plays the trial and fills in its result. It reports whether the bed is fit for another.
func (t *trial) run(outer context.Context) (fit bool) {
	ctx := t.open(outer)
	t.result.Started = time.Now()
	err := t.play(ctx)
	if cause := context.Cause(ctx); cause != nil && err != nil {
		err = cause
	}
	t.result.Took = time.Since(t.result.Started)
	if t.player != nil {
		t.result.Fired = t.player.Fired()
	}
	t.conclude(outer, err)
	t.result.Artifacts = t.artifacts()
	failed := t.result.Outcome == record.Error || t.result.Outcome == record.Stalled
	if t.config.Scenario.Subject.PerNode {
		return !failed || t.bed.examine(outer) == nil
	}
	return !failed && t.spec.Upgrade == nil
}

func (t *trial) open(outer context.Context) (ctx context.Context) {
	random := rand.New(rand.NewPCG(t.spec.Seed, 0))
	t.result.Parameters = t.drawParameters(random)
	options := stage.Options{
		Name: t.spec.Name, Cluster: t.bed.cluster.Spec(), Proxy: t.bed.proxy, Admin: t.bed.admin, Random: random,
		Values: t.result.Parameters, Deadline: t.deadline(), Jitter: t.spec.Jitter,
	}
	if m := t.spec.Mitigation; m != nil && m.Around != nil {
		options.Around = func(ctx context.Context, name string, do func() error) error {
			if name != m.Act {
				return do()
			}
			return m.Around(ctx, t.public(), do)
		}
	}
	t.stage, ctx = stage.New(outer, options)
	t.played = make(chan struct{})
	return ctx
}

func (t *trial) drawParameters(random *rand.Rand) map[string]string {
	values := map[string]string{}
	for _, p := range t.config.Scenario.Parameters {
		name, _, value := p.Describe()
		// Drawing even those that are set keeps the other draws as they were.
		if drawn := p.Pick(random); t.spec.Draw {
			value = drawn
		}
		if set, ok := t.spec.Set[name]; ok {
			value = set
		}
		values[name] = value
	}
	return values
}

// play sets the outcome, unless it returns an error.
func (t *trial) play(ctx context.Context) error {
	if err := t.prepare(ctx); err != nil {
		return err
	}
	if err := t.config.Scenario.Workload(ctx, t.public()); err != nil {
		return err
	}
	sight, err := t.judge(ctx)
	if err != nil {
		return err
	}
	t.result.Reason = sight.String()
	if sight.IsThrough() {
		t.result.Outcome = record.Clean
		if t.player != nil {
			t.player.Hurry()
		}
	}
	if missing := t.testify(ctx); missing != "" && sight.IsThrough() {
		t.result.Outcome, t.result.Reason = record.Missed, "the victim got through, but "+missing
	}
	if err := t.inspect(ctx, sight); err != nil {
		return err
	}
	t.snapshot(ctx)
	switch {
	case sight.IsThrough():
		return context.Cause(ctx)
	case !sight.IsStuck():
		return &stage.Overdue{What: "the victim: " + sight.String(), Deadline: t.deadline()}
	case t.spec.Remediate:
		return t.remediate(ctx)
	case t.spec.Upgrade != nil:
		return t.upgrade(ctx)
	}
	t.result.Outcome = record.Stuck
	return nil
}

func (t *trial) prepare(ctx context.Context) error {
	if err := t.bed.admin.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: t.spec.Name}}); err != nil {
		return fmt.Errorf("creating the trial's namespace: %w", err)
	}
	subject := t.bed.subject
	if subject == nil {
		var err error
		site := clusters.Site{Binary: t.spec.Subject, Args: t.spec.Args, Node: t.spec.Name, Act: t.stage.Act}
		if subject, err = t.bed.install(ctx, t.config.Scenario.Subject, site, newLog()); err != nil {
			return err
		}
	}
	subject.log.Reset()
	t.setSubject(subject)
	t.stage.Go(t.watchdog)
	if t.spec.Schedule == nil {
		close(t.played)
		return nil
	}
	return t.startSchedule()
}

func (t *trial) setSubject(p *program) {
	t.subject.Store(p)
	t.stage.SetSubject(p.Instance, p.output)
}

// watchdog ends the trial as soon as a process dies.
func (t *trial) watchdog(ctx context.Context) error {
	for ticker := time.Tick(100 * time.Millisecond); ; {
		if err := errors.Join(t.bed.broken(), t.subject.Load().Err()); err != nil {
			return err
		}
		select {
		case <-ticker:
		case <-ctx.Done():
			return nil
		}
	}
}

// conclude checks the outcome against what has died, or finds one for an error.
// The test bed's failure counts first, since it explains any other.
func (t *trial) conclude(ctx context.Context, err error) {
	if ctx.Err() != nil {
		t.result.Outcome = ""
		return
	}
	var died error
	if subject := t.subject.Load(); subject != nil {
		died = subject.Err()
	}
	broken := t.bed.broken()
	if broken == nil && (err != nil || died != nil || t.result.Outcome == record.Stuck) {
		broken = t.bed.examine(ctx)
	}
	_, overdue := errors.AsType[*stage.Overdue](err)
	switch {
	case broken != nil:
		t.fail(fmt.Errorf("the test bed failed: %w", broken))
		return
	case died != nil && t.subjectStarted():
		t.result.Outcome, t.result.Reason = record.Stalled, "the subject died: "+died.Error()
	case died != nil:
		t.fail(fmt.Errorf("%s never started: %w", t.config.Scenario.Subject.Program.Name, died))
	case overdue:
		t.result.Outcome, t.result.Reason = record.Stalled, err.Error()
	case err != nil:
		t.fail(err)
	}
	if t.result.Messages == nil {
		t.snapshot(ctx)
	}
}

func (t *trial) subjectStarted() bool {
	subject := t.config.Scenario.Subject
	return !subject.PerNode || slices.ContainsFunc(t.stage.Timeline().Messages(), func(m *proxy.Message) bool {
		return m.Client == subject.Program.Name
	})
}

func (t *trial) fail(err error) {
	t.result.Outcome, t.result.Reason = record.Error, err.Error()
	if reason, ok := errors.AsType[stage.NotApplicable](err); ok {
		t.result.NotApplicable = string(reason)
	}
}

// tidy removes what the trial made, and reports whether the bed is still fit.
func (t *trial) tidy(ctx context.Context, fit bool) bool {
	defer t.stage.Close()
	t.stage.Halt()
	subject := t.config.Scenario.Subject
	if p := t.subject.Load(); subject.PerNode && p != nil && p.close() != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	return fit && t.stage.Sweep(ctx, t.bed.dynamic, subject.Program.Name) == nil
}
