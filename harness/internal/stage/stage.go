// Package stage holds what one trial works with: its clients, its tap on the
// proxy, its timeline and its objects. harness.Trial is its public face.
package stage

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// Options describe a trial to its stage.
type Options struct {
	Name    string
	Cluster clusters.Spec
	Proxy   *proxy.Proxy
	// Admin and Dynamic bypass the proxy.
	Admin   client.Client
	Dynamic dynamic.Interface
	// Program returns a subject or a supporting program by name, or nil.
	Program  func(name string) clusters.Instance
	Random   *rand.Rand
	Values   map[string]string
	Deadline time.Duration
	Jitter   time.Duration
	// KillsSubjects says that the schedule does, so that a webhook may be down while it plays.
	KillsSubjects bool
	// Around, if set, runs in place of every act.
	Around func(ctx context.Context, name string, do func() error) error
}

// NotApplicable is the error of a subject that cannot be in the scenario's situation.
type NotApplicable string

func (e NotApplicable) Error() string { return string(e) }

// Stage is the state of one trial. Its fields must stay unexported, since
// harness.Trial shares them.
type Stage struct {
	options  Options
	ctx      context.Context
	cancel   context.CancelCauseFunc
	tap      *proxy.Tap
	timeline *Timeline
	ledger   *ledger
	work     sync.WaitGroup
	locals   sync.Map

	mu      sync.Mutex
	subject clusters.Instance
	log     func() []byte
	clients map[string]client.Client
	// Deadlines are suspended while a schedule plays. resumed is when it ended.
	suspended bool
	resumed   time.Time
	// waits holds the calls of Until that have ended.
	waits []Wait
}

// New opens a stage, and returns the context within which its trial runs.
func New(ctx context.Context, options Options) (*Stage, context.Context) {
	s := &Stage{options: options, timeline: newTimeline(), ledger: newLedger(), clients: map[string]client.Client{}}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	s.tap = options.Proxy.Tap(proxy.TapOptions{
		Scope: options.Name, Record: s.record, Jitter: options.Jitter, Seed: options.Random.Uint64(),
	})
	return s, s.ctx
}

func (s *Stage) record(m *proxy.Message) {
	s.ledger.add(m, s.options.Name)
	s.timeline.add(m)
}

// Local returns the trial's value for a key. The first call for a key makes it.
func (s *Stage) Local(key any, create func() any) any {
	get, _ := s.locals.LoadOrStore(key, sync.OnceValue(create))
	return get.(func() any)()
}

// Program returns a subject or a supporting program by name, or nil.
func (s *Stage) Program(name string) clusters.Instance { return s.options.Program(name) }

// Halt ends the trial's context and waits for its background work. The tap goes on recording.
func (s *Stage) Halt() {
	s.cancel(context.Canceled)
	s.work.Wait()
}

// Close halts the trial and closes its tap.
func (s *Stage) Close() {
	s.Halt()
	s.tap.Close()
}

// Abort ends the trial's context with a cause.
func (s *Stage) Abort(cause error) { s.cancel(cause) }

// Go runs work until the trial ends, and aborts the trial if it fails.
func (s *Stage) Go(work func(context.Context) error) {
	s.work.Go(func() {
		if err := work(s.ctx); err != nil {
			s.cancel(err)
		}
	})
}

// Config connects an actor to the proxy.
func (s *Stage) Config(actor string) *rest.Config {
	// Only credentials of a client's own can make Connect fail.
	config, _ := s.options.Proxy.Connect(proxy.Client{Name: actor, Scope: s.options.Name})
	config.UserAgent = actor
	config.WarningHandler = rest.NoWarnings{}
	if s.options.KillsSubjects {
		config.Wrap(s.retryWebhooks)
	}
	return config
}

// Client returns an actor's client.
func (s *Stage) Client(actor string) client.Client {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clients[actor] == nil {
		c, err := client.New(s.Config(actor), client.Options{Mapper: s.options.Admin.RESTMapper()})
		if err != nil {
			// The config is our own, so this is a bug and no trial's fault.
			panic(fmt.Sprintf("making a client of the proxy: %v", err))
		}
		s.clients[actor] = c
	}
	return s.clients[actor]
}

// Act does something outside the API server.
func (s *Stage) Act(ctx context.Context, actor, name string, do func() error) error {
	act := func() error { return s.tap.Act(ctx, actor, name, do) }
	if s.options.Around != nil {
		return s.options.Around(ctx, name, act)
	}
	return act()
}

// SetSubject gives the stage its subject and that subject's log.
func (s *Stage) SetSubject(subject clusters.Instance, log func() []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subject = subject
	s.log = log
}

// Subject returns the subject, or nil before there is one.
func (s *Stage) Subject() clusters.Instance {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.subject
}

// Log returns what the subject has printed during the trial.
func (s *Stage) Log() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.log == nil {
		return nil
	}
	return s.log()
}

// Name returns the trial's name.
func (s *Stage) Name() string { return s.options.Name }

// Admin returns a client that bypasses the proxy.
func (s *Stage) Admin() client.Client { return s.options.Admin }

// Dynamic returns a dynamic client that bypasses the proxy.
func (s *Stage) Dynamic() dynamic.Interface { return s.options.Dynamic }

// Cluster describes the cluster.
func (s *Stage) Cluster() clusters.Spec { return s.options.Cluster }

// Rand returns the trial's seeded generator.
func (s *Stage) Rand() *rand.Rand { return s.options.Random }

// Values returns the trial's parameters.
func (s *Stage) Values() map[string]string { return s.options.Values }

// Tap returns the trial's tap.
func (s *Stage) Tap() *proxy.Tap { return s.tap }

// Timeline returns the trial's timeline.
func (s *Stage) Timeline() *Timeline { return s.timeline }
