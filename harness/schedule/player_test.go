package schedule_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// rig is a schedule armed before a server that notes what reaches it.
type rig struct {
	*schedule.Player
	config *rest.Config
	puts   sync.WaitGroup

	mu       sync.Mutex
	happened []string
}

func (r *rig) note(what string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.happened = append(r.happened, what)
}

func arm(t *testing.T, text string) *rig {
	g := NewWithT(t)
	r := &rig{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.note(string(body))
		_, _ = w.Write(body)
	}))
	t.Cleanup(server.Close)
	p, err := proxy.Start(&rest.Config{Host: server.URL})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = p.Close() })
	s, err := schedule.Parse([]byte(`version: 1
matchers:
  one: {verb: update, when: object.n == 1}
  two: {verb: update, when: object.n == 2}
  two-stored: {status: 200, when: response.n == 2}
  never: {verb: update, when: object.no.such.field}
` + text))
	g.Expect(err).NotTo(HaveOccurred())
	r.config = p.Config("a")
	r.Player, err = s.Arm(p.Tap(proxy.TapOptions{}), schedule.World{
		Stop:  func() { r.note("stop") },
		Start: func(context.Context) error { r.note("start"); return nil },
		Touch: func(_ context.Context, m *proxy.Message) error { r.note("touch " + m.Name); return nil },
	})
	g.Expect(err).NotTo(HaveOccurred())
	return r
}

func (r *rig) put(t *testing.T, bodies ...string) {
	for _, body := range bodies {
		r.puts.Go(func() {
			client, _ := rest.HTTPClientFor(r.config)
			request, _ := http.NewRequest(http.MethodPut, r.config.Host+"/api/v1/nodes/n", strings.NewReader(body))
			response, err := client.Do(request)
			if err != nil {
				t.Error(err)
				return
			}
			response.Body.Close()
		})
	}
}

func TestStepsDecideTheOrderWhicheverRequestComesFirst(t *testing.T) {
	g := NewWithT(t)
	r := arm(t, "steps: [{hold: one}, {hold: two}, {release: two}, {touch: two}, {restart: subject}, {release: one}]\nwitness: [two-stored, never]")
	r.put(t, `{"n":1}`, `{"n":2}`)
	g.Expect(r.Play(t.Context())).To(Succeed())
	r.puts.Wait()
	g.Expect(r.happened).To(Equal([]string{`{"n":2}`, "touch n", "stop", "start", `{"n":1}`}))
	g.Expect(r.Fired()).To(Equal(6))
	seen, missing := r.Witness(t.Context())
	g.Expect(seen).To(HaveLen(1))
	g.Expect(missing).To(Equal([]string{"never"}))
}

func TestAStepThatNeverFiresNamesItselfAndLetsGo(t *testing.T) {
	g := NewWithT(t)
	r := arm(t, "steps: [{hold: one}, {stop: subject}, {await: never, timeout: 50ms}, {release: one}]")
	r.put(t, `{"n":1}`)
	g.Expect(r.Play(t.Context())).To(MatchError("step 3 (await never) never fired"))
	r.puts.Wait()
	g.Expect(r.happened).To(ConsistOf("stop", "start", `{"n":1}`))
	g.Expect(r.Fired()).To(Equal(2))
}

func TestEachAwaitNeedsAMatchOfItsOwn(t *testing.T) {
	r := arm(t, "steps: [{await: one}, {await: one, timeout: 50ms}]")
	r.put(t, `{"n":1}`)
	NewWithT(t).Expect(r.Play(t.Context())).To(MatchError(ContainSubstring("step 2")))
	r.puts.Wait()
}
