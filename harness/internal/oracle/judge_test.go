package oracle

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// endedSchedule has played to its end. finish stands for the wait for its witness.
type endedSchedule struct{ finish func() }

func (endedSchedule) Ended() <-chan struct{} {
	ended := make(chan struct{})
	close(ended)
	return ended
}

func (s endedSchedule) Finish(context.Context) { s.finish() }

func newJudge(t *testing.T, look func() harness.Sight, finish func()) *Judge {
	t.Helper()
	p, err := proxy.Start(&rest.Config{Host: "http://127.0.0.1:1"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	s, _ := stage.New(t.Context(), stage.Options{Name: "trial", Proxy: p, Random: rand.New(rand.NewPCG(1, 1))})
	t.Cleanup(s.Close)
	return &Judge{Stage: s, Schedule: endedSchedule{finish}, Oracle: harness.Oracle{
		Look:   func(context.Context, *harness.Trial) (harness.Sight, error) { return look(), nil },
		Settle: time.Millisecond, Deadline: time.Nanosecond,
	}}
}

func TestWhatTheWitnessUndoesIsNotThrough(t *testing.T) {
	sight := harness.Through("it runs")
	judge := newJudge(t, func() harness.Sight { return sight }, func() { sight = harness.Stuck("the retry has ended it") })
	NewWithT(t).Expect(judge.Await(t.Context())).To(Equal(harness.Stuck("the retry has ended it")))
}

func TestAVictimThatKeepsChangingIsNeitherStuckNorThrough(t *testing.T) {
	g := NewWithT(t)
	looks := 0
	judge := newJudge(t, func() harness.Sight {
		looks++
		if looks%2 == 1 {
			return harness.Through("it runs")
		}
		return harness.Stuck("it is wedged")
	}, func() {})
	g.Expect(judge.Await(t.Context())).To(Equal(harness.Waiting("it keeps changing, and last it is wedged")))
}

func TestABreachCountsWhenItBegins(t *testing.T) {
	g := NewWithT(t)
	// With no kinds to list, etcd's word is asked for with no objects, and agrees.
	w := &invariantWatch{invariant: harness.Invariant{Check: func(_ *harness.Trial, objects []unstructured.Unstructured) (string, error) {
		if len(objects) == 1 {
			return "", nil
		}
		return "not just one", nil
	}}}
	revision := uint64(0)
	after := func(name string, deleted bool) (string, error) {
		revision++
		g.Expect(w.history.add(change{revision, object("Pod", name, revision), deleted})).To(Succeed())
		return w.finish(t.Context())
	}
	g.Expect(after("a", false)).To(BeEmpty())
	g.Expect(after("b", false)).To(Equal("not just one"))
	g.Expect(after("b", false)).To(BeEmpty(), "it is the same breach still")
	g.Expect(after("b", true)).To(BeEmpty())
	g.Expect(after("c", false)).To(Equal("not just one"))
}
