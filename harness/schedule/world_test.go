package schedule_test

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// armIn arms a schedule, given without its version, before a server that nothing reaches.
func armIn(t *testing.T, world schedule.World, text string) (*schedule.Player, *rest.Config, error) {
	p, err := proxy.Start(&rest.Config{Host: "http://127.0.0.1:0"})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = p.Close() })
	player, err := parse(t, text).Arm(p.Tap(proxy.TapOptions{}), world)
	return player, p.Config("kueue"), err
}

func parse(t *testing.T, text string) *schedule.Schedule {
	s, err := schedule.Parse([]byte("version: 1\n" + text))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return s
}

// twoSubjects is a world whose subjects note what is done to them. Only kueue can fail over.
func twoSubjects(done *[]string) schedule.World {
	note := func(what string) func(context.Context) error {
		return func(context.Context) error {
			*done = append(*done, what)
			return nil
		}
	}
	subject := func(name string) schedule.Subject {
		return schedule.Subject{Stop: func() { *done = append(*done, "stop "+name) }, Start: note("start " + name)}
	}
	kueue := subject("kueue")
	kueue.Failover = note("fail over kueue")
	return schedule.World{Main: "kueue", Subjects: map[string]schedule.Subject{"kueue": kueue, "jobset": subject("jobset")}}
}

func TestStepsNameTheirSubjects(t *testing.T) {
	for steps, want := range map[string][]string{
		"{stop: jobset}, {restart: subject}, {start: jobset}, {failover: kueue}": {"stop jobset", "stop kueue", "start kueue", "start jobset", "fail over kueue"},
		"{stop: kueue}, {stop: jobset}":                                          {"stop kueue", "stop jobset", "start jobset", "start kueue"},
		"{stop: kueue}, {stop: subject}, {start: kueue}, {start: subject}":       {"stop kueue", "start kueue"},
	} {
		g := NewWithT(t)
		var done []string
		player, _, err := armIn(t, twoSubjects(&done), "steps: ["+steps+"]")
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(player.Play(t.Context())).To(Succeed())
		g.Expect(done).To(Equal(want), steps)
	}
}

func TestAStepThatTheWorldCannotPlayIsRefused(t *testing.T) {
	world := twoSubjects(new([]string))
	for _, c := range []struct {
		world       schedule.World
		step, cause string
	}{
		{world, "{restart: kuee}", "step 1 (restart kuee) names no subject (there are: jobset, kueue, subject)"},
		{world, "{failover: jobset}", "two replicas"},
		{schedule.World{}, "{stop: subject}", "only steers traffic"},
	} {
		_, _, err := armIn(t, c.world, "steps: ["+c.step+"]")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.cause)))
	}
}

func TestASubjectThatIsStillStarting(t *testing.T) {
	broken := errors.New("it crashed")
	for _, c := range []struct {
		then     string
		outcomes []error // of each start, once its list is answered or given up
		want     error
	}{
		{then: "{release: list}", outcomes: []error{broken}, want: broken},
		{then: "{restart: subject}", outcomes: []error{context.Canceled, nil}},
	} {
		g := NewWithT(t)
		var config *rest.Config
		outcomes := c.outcomes
		world := schedule.World{Stop: func() {}, Start: func(ctx context.Context) error {
			corev1client.NewForConfigOrDie(config).RESTClient().Get().AbsPath("/api/v1/pods").MaxRetries(0).Do(ctx)
			outcome := outcomes[0]
			outcomes = outcomes[1:]
			return outcome
		}}
		player, connection, err := armIn(t, world, "matchers: {list: {verb: list}}\nsteps: [{restart: subject}, {hold: list}, "+c.then+"]")
		g.Expect(err).NotTo(HaveOccurred())
		config = connection
		g.Expect(errors.Is(player.Play(t.Context()), c.want)).To(BeTrue(), c.then)
		g.Expect(player.Fired()).To(Equal(3))
		g.Expect(outcomes).To(BeEmpty())
	}
}
