package lane_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/reports/record"
)

// world stands in for clusters and programs, and notes what is done to them.
type world struct {
	server *httptest.Server
	mu     sync.Mutex
	events []string
}

func (w *world) note(event string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.events = append(w.events, event)
}

// since returns what has happened since it was last called.
func (w *world) since() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	events := w.events
	w.events = nil
	return events
}

type fakeCluster struct {
	clusters.Cluster
	*world
}

func (c fakeCluster) Config() *rest.Config { return &rest.Config{Host: c.server.URL} }

func (fakeCluster) Err() error { return nil }

func (c fakeCluster) Close() error {
	c.note("close cluster")
	return nil
}

type fakeProgram struct {
	*world
	name string
	site clusters.Site
}

func (p fakeProgram) Start(ctx context.Context) error {
	p.note("start " + p.name + p.site.Binary.Version)
	if slices.Contains(p.site.Args, "--fail") {
		return errors.New("not ready")
	}
	// Whatever the answer, the proxy has heard from it.
	_ = kubernetes.NewForConfigOrDie(p.site.Proxy).CoreV1().ConfigMaps("default").Delete(ctx, "a", metav1.DeleteOptions{})
	return nil
}

func (p fakeProgram) Stop() { p.note("stop " + p.name) }

func (fakeProgram) Err() error { return nil }

func (p fakeProgram) Close() error {
	p.note("close " + p.name)
	return nil
}

func (w *world) subject(name string) clusters.Subject {
	return clusters.Subject{Program: clusters.Program{Name: name}, Install: func(_ context.Context, site clusters.Site) (clusters.Instance, error) {
		return fakeProgram{w, name, site}, nil
	}}
}

func newWorld(t *testing.T) (*world, lane.Config) {
	// The least that a client needs to read a namespace.
	answers := map[string]string{
		"/api":                       `{"versions": ["v1"]}`,
		"/apis":                      `{}`,
		"/api/v1":                    `{"groupVersion": "v1", "resources": [{"name": "namespaces", "kind": "Namespace"}]}`,
		"/api/v1/namespaces/default": `{"apiVersion": "v1", "kind": "Namespace"}`,
	}
	w := &world{server: httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(out, answers[r.URL.Path])
	}))}
	t.Cleanup(w.server.Close)
	return w, lane.Config{
		Scenario: harness.Scenario{Subject: w.subject("main")}, Dir: t.TempDir(), Say: func(string) {},
		NewCluster: func(context.Context, string) (clusters.Cluster, error) {
			w.note("start cluster")
			return fakeCluster{world: w}, nil
		},
	}
}

func borrow(t *testing.T, pool *lane.Pool, name string) (*lane.Seat, lane.Loan) {
	t.Helper()
	g := NewWithT(t)
	seat := pool.Take()
	l, err := seat.Lane(t.Context(), lane.Build{})
	g.Expect(err).NotTo(HaveOccurred())
	loan, err := l.Lend(t.Context(), lane.Request{Trial: name})
	g.Expect(err).NotTo(HaveOccurred())
	return seat, loan
}

func TestWhatEachOutcomeLeavesForTheNextTrial(t *testing.T) {
	g := NewWithT(t)
	w, config := newWorld(t)
	config.Scenario.Companions = []harness.Companion{{Subject: w.subject("other")}}
	config.Companions = make([]clusters.Binary, 1)
	pool := lane.NewPool(config, 1, 1)
	fresh := []string{"start cluster", "start other", "start main"}
	restarted := []string{"stop other", "start other", "stop main", "start main"}
	replaced := append([]string{"close main", "close other", "close cluster"}, fresh...)

	seat, loan := borrow(t, pool, "a")
	g.Expect(w.since()).To(Equal(fresh))
	for outcome, want := range map[record.Outcome][]string{
		record.Clean: nil, record.Stuck: restarted, record.Healed: restarted, record.Missed: restarted, record.Stalled: replaced, record.Error: replaced,
	} {
		seat.Leave(loan.End(t.Context(), outcome))
		seat, loan = borrow(t, pool, "a")
		g.Expect(w.since()).To(Equal(want), "after a trial that is %s", outcome)
	}

	loan.Subject().Stop()
	seat.Leave(loan.End(t.Context(), record.Clean))
	seat, loan = borrow(t, pool, "a")
	g.Expect(w.since()).To(HaveExactElements("stop main", "stop main", "start main"), "after a clean trial that left it stopped")

	g.Expect(loan.Upgrade(t.Context(), lane.Build{Binary: clusters.Binary{Version: "2"}})).To(Succeed())
	g.Expect(w.since()).To(Equal([]string{"stop main", "start main2", "close main"}))
	g.Expect(loan.End(t.Context(), record.Healed)).To(BeFalse(), "the lane has the wrong version now")
	seat.Leave(false)
	g.Expect(pool.Close()).To(Succeed())
	g.Expect(os.ReadDir(config.Dir)).To(BeEmpty())
}

func TestASharedLaneStaysUntilItsLastTrialHasLeft(t *testing.T) {
	g := NewWithT(t)
	w, config := newWorld(t)
	config.Scenario.Subject.PerNode = true
	pool := lane.NewPool(config, 1, 2)
	first, loan := borrow(t, pool, "one")
	second, _ := borrow(t, pool, "two")
	g.Expect(w.since()).To(Equal([]string{"start cluster"}))
	g.Expect(loan.Concerns("", "node-one")).To(BeTrue())
	g.Expect(loan.Concerns("two", "pod")).To(BeFalse())

	first.Leave(false)
	third, _ := borrow(t, pool, "three")
	g.Expect(w.since()).To(Equal([]string{"start cluster"}), "a retired lane takes no more trials")
	second.Leave(true)
	g.Expect(w.since()).To(Equal([]string{"close cluster"}))

	release := third.Keep()
	g.Expect(pool.Close()).To(Succeed())
	g.Expect(w.since()).To(BeEmpty(), "a kept lane outlives its pool")
	g.Expect(release()).To(Succeed())
	g.Expect(w.since()).To(Equal([]string{"close cluster"}))
}

func TestPartsOfKubernetesStartOnceTheCRDsAreThere(t *testing.T) {
	w, config := newWorld(t)
	scheduler := w.subject("scheduler")
	scheduler.Skew = 1
	config.Scenario.Companions = []harness.Companion{{Subject: scheduler}, {Subject: w.subject("other")}}
	config.Scenario.Support = []clusters.Subject{w.subject("collector")}
	config.Companions = make([]clusters.Binary, 2)
	config.Support = make([]clusters.Binary, 1)
	pool := lane.NewPool(config, 1, 1)
	seat, _ := borrow(t, pool, "a")
	defer seat.Leave(false)
	NewWithT(t).Expect(w.since()).To(Equal([]string{"start cluster", "start other", "start main", "start scheduler", "start collector"}))
}

func TestASubjectThatNeverStartsLeavesNothing(t *testing.T) {
	g := NewWithT(t)
	w, config := newWorld(t)
	_, err := lane.NewPool(config, 1, 1).Take().Lane(t.Context(), lane.Build{Args: []string{"--fail"}})
	g.Expect(err).To(MatchError("main never started: not ready"))
	g.Expect(w.since()).To(Equal([]string{"start cluster", "start main", "close main", "close cluster"}))
	g.Expect(os.ReadDir(config.Dir)).To(BeEmpty())
}

func TestAPoolKnowsHowLongItsLaneTookToStart(t *testing.T) {
	g := NewWithT(t)
	const delay = 50 * time.Millisecond
	_, config := newWorld(t)
	newCluster := config.NewCluster
	config.NewCluster = func(ctx context.Context, dir string) (clusters.Cluster, error) {
		time.Sleep(delay)
		return newCluster(ctx, dir)
	}
	pool := lane.NewPool(config, 1, 2)
	g.Expect(pool.LastStart()).To(BeZero())

	first, _ := borrow(t, pool, "one")
	defer first.Leave(false)
	start := pool.LastStart()
	g.Expect(start).To(BeNumerically(">=", delay))

	second, _ := borrow(t, pool, "two")
	defer second.Leave(false)
	g.Expect(pool.LastStart()).To(Equal(start), "joining a warm lane is no start")
}
