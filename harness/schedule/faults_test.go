package schedule_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

func TestFaultsOnARealAPIServer(t *testing.T) {
	admin := testbed.Start(t, clusters.Spec{}).Config()
	for name, test := range map[string]func(*trial){
		"a failure repeats for a count":                failsForACount,
		"a failure repeats until it is released":       failsUntilReleased,
		"a held request is refused":                    refusesAHeldRequest,
		"a held answer is replaced":                    replacesAHeldAnswer,
		"client-go retries a 429 unseen":               retriesA429,
		"an event expires with no hold before it":      expiresAnEvent,
		"a restarted informer gets an older view":      lagsAfterARestart,
		"only reads that may be stale are stale":       lagsOnlyWhereAllowed,
		"a lag that made nothing stale does not fire":  lagsNoStreamedList,
		"a failed stream falls back to a stale list":   lagsAfterAFailedStream,
		"matchers tell groups and namespaces apart":    matchesGroupAndNamespace,
		"one matcher fits a write in every form":       matchesEveryForm,
		"a stale writer is judged by what it believed": matchesTheWritersView,
		"an object is made again under its name":       recreates,
		"the end of a play passes everything on":       drainsAtTheEnd,
	} {
		t.Run(name, func(t *testing.T) { test(newTrial(t, admin)) })
	}
	for name, test := range map[string]func(*trial){
		"a watch expires":                expiresAHeldWatch,
		"a list is held during start-up": holdsAList("hold"),
		"a list's answer is held":        holdsAList("holdResponse"),
	} {
		inEveryStyle(t, name, admin, test)
	}
}

func TestAServerThatCannotStreamLists(t *testing.T) {
	admin := testbed.Start(t, clusters.Spec{FeatureGates: map[string]bool{"WatchList": false}}).Config()
	t.Run("the answer that is held is the plain list's", func(t *testing.T) {
		r := newTrial(t, admin)
		r.play("matchers: {list: {verb: list}}\nsteps: [{holdResponse: list}, {release: list}]")
		r.Expect(r.subject.start(t.Context())).To(Succeed())
		r.awaitEnd()
		held := r.recorded(func(m *proxy.Message) bool { return m.Fault == proxy.Held })
		r.Expect(held).To(HaveExactElements(And(HaveField("Verb", "list"), HaveField("Status", http.StatusOK))))
	})
	t.Run("the refused stream is not counted", func(t *testing.T) {
		r := newTrial(t, admin)
		second := r.tap.Fail(proxy.Match{Verb: "list", Skip: 1}, http.StatusInternalServerError)
		r.Expect(r.subject.start(t.Context())).To(Succeed())
		r.Expect(second.Message()).To(BeNil())
	})
}

// inEveryStyle runs a test with plain and streamed lists, in JSON and in protobuf.
func inEveryStyle(t *testing.T, name string, admin *rest.Config, test func(*trial)) {
	for _, plain := range []bool{true, false} {
		for encoding, contentType := range map[string]string{"JSON": "application/json", "protobuf": protobuf} {
			t.Run(fmt.Sprintf("%s, plain=%t, %s", name, plain, encoding), func(t *testing.T) {
				r := newTrial(t, admin)
				r.subject.plain = plain
				r.subject.config.ContentType = contentType
				test(r)
				streamed := r.recorded(func(m *proxy.Message) bool { return m.StreamedList && m.Status == http.StatusOK })
				if plain {
					r.Expect(streamed).To(BeEmpty())
				} else {
					r.Expect(streamed).NotTo(BeEmpty())
				}
			})
		}
	}
}

func (r *trial) tryToCreate(name string) error {
	_, err := r.user.Create(r.t.Context(), configMap(name, "new"), metav1.CreateOptions{})
	return err
}

func failsForACount(r *trial) {
	r.play("matchers: {create: {verb: create}}\nsteps: [{fail: create, status: 503, times: 3}, {await: create}]")
	for range 3 {
		r.Expect(r.player.Fired()).To(BeZero())
		r.Expect(r.tryToCreate("a")).To(MatchError(apierrors.IsServiceUnavailable, "503"))
	}
	r.Expect(r.tryToCreate("a")).To(Succeed())
	r.awaitEnd()
}

func failsUntilReleased(r *trial) {
	r.play(`
matchers: {create: {verb: create}, signal: {verb: act}}
steps: [{fail: create, untilReleased: true}, {await: signal}, {release: create}, {await: signal}]`)
	for range 20 {
		r.Expect(r.tryToCreate("a")).To(MatchError(apierrors.IsInternalError, "500"))
	}
	r.signal()
	r.awaitStep(3)
	r.Expect(r.tryToCreate("a")).To(Succeed())
	r.signal()
	r.awaitEnd()
}

func refusesAHeldRequest(r *trial) {
	r.play(`
matchers: {create: {verb: create}, signal: {verb: act}}
steps: [{hold: create}, {await: signal}, {release: create, status: 504}]`)
	answer := make(chan error, 1)
	go func() { answer <- r.tryToCreate("a") }()
	r.awaitStep(1)
	r.Expect(answer).NotTo(Receive())
	r.signal()
	r.Eventually(answer).Should(Receive(MatchError(apierrors.IsTimeout, "504")))
	r.awaitEnd()
	r.Expect(r.tryToCreate("a")).To(Succeed(), "the refused request must not have been sent on")
}

func replacesAHeldAnswer(r *trial) {
	r.play("matchers: {create: {verb: create}}\nsteps: [{holdResponse: create}, {release: create, status: 504}]")
	r.Expect(r.tryToCreate("a")).To(MatchError(apierrors.IsTimeout, "504"))
	r.awaitEnd()
	r.Expect(r.tryToCreate("a")).To(MatchError(apierrors.IsAlreadyExists, "the first write has committed"))
}

func retriesA429(r *trial) {
	r.play("matchers: {create: {verb: create}}\nsteps: [{fail: create, status: 429}]")
	r.Expect(r.tryToCreate("a")).To(Succeed())
	r.Expect(r.recorded(func(m *proxy.Message) bool { return m.Kind == proxy.Response })).
		To(HaveExactElements(HaveField("Status", http.StatusTooManyRequests), HaveField("Status", http.StatusCreated)))
}

func expiresAHeldWatch(r *trial) {
	r.create("changed", "1")
	r.create("deleted", "1")
	r.Expect(r.subject.start(r.t.Context())).To(Succeed())
	r.Eventually(r.subject.events).Should(ContainElements("add changed 1", "add deleted 1"))
	r.play(`
matchers:
  watch: {client: shop, verb: watch, group: core, resource: configmaps}
  signal: {verb: act}
  gone: {client: shop, verb: watch, event: ERROR, when: object.code == 410}
  relist: {client: shop, verb: list, after: gone}
steps: [{hold: watch}, {await: signal}, {expire: watch}, {await: relist}]
witness: [gone]`)
	r.awaitStep(1)
	r.create("brief", "1")
	r.delete("brief")
	r.update("changed", "2")
	r.update("changed", "3")
	r.update("deleted", "2")
	r.delete("deleted")
	r.signal()
	r.awaitEnd()
	r.Eventually(r.subject.events).Should(ConsistOf("add changed 1", "add deleted 1", "update changed 3", "miss deleted 1"))
	r.update("changed", "4")
	r.Eventually(r.subject.events).Should(ContainElement("update changed 4"))
}

func expiresAnEvent(r *trial) {
	r.create("a", "1")
	r.Expect(r.subject.start(r.t.Context())).To(Succeed())
	r.play("matchers: {gone: {client: shop, verb: watch, name: a, event: DELETED}}\nsteps: [{expire: gone}]")
	r.update("a", "2")
	r.delete("a")
	r.awaitEnd()
	r.Eventually(r.subject.events).Should(Equal([]string{"add a 1", "update a 2", "miss a 2"}))
}

func holdsAList(action string) func(*trial) {
	return func(r *trial) {
		r.create("a", "1")
		r.Expect(r.subject.start(r.t.Context())).To(Succeed())
		r.play(`
matchers: {list: {client: shop, verb: list, resource: configmaps}, signal: {verb: act}}
steps: [{restart: shop}, {` + action + `: list}, {await: signal}, {release: list}]`)
		r.awaitStep(2)
		r.Consistently(r.subject.events).Should(BeEmpty())
		r.signal()
		r.awaitEnd()
		r.Eventually(r.subject.events).Should(Equal([]string{"add a 1"}))
	}
}

const lagMatchers = `
matchers:
  lists: {client: shop, verb: list, resource: configmaps}
  past: {client: user, verb: update, when: object.data.state == "2"}
  signal: {verb: act}
`

// writeHistory leaves a in state 4, and b and no c, where the past had a in state 2, c and no b.
func (r *trial) writeHistory() (past, present string) {
	r.create("a", "1")
	r.create("c", "1")
	past = r.update("a", "2").ResourceVersion
	r.update("a", "3")
	r.create("b", "1")
	r.delete("c")
	return past, r.update("a", "4").ResourceVersion
}

func (r *trial) expectOlderViewAndCatchingUp(restartStep int) {
	r.writeHistory()
	r.signal()
	r.awaitStep(restartStep)
	older := []string{"add a 2", "add c 1"}
	r.Eventually(r.subject.events).Should(ConsistOf(older))
	r.Consistently(r.subject.events).Should(ConsistOf(older))
	r.signal()
	r.awaitEnd()
	r.Eventually(func() []string { return r.subject.events()[2:] }).Should(Equal([]string{"update a 3", "add b 1", "delete c 1", "update a 4"}))
}

func lagsAfterARestart(r *trial) {
	r.subject.plain = true
	r.subject.config.ContentType = protobuf
	r.Expect(r.subject.start(r.t.Context())).To(Succeed())
	r.play(lagMatchers + "steps: [{await: signal}, {lag: lists, asOf: past}, {restart: subject}, {await: signal}, {release: lists}]")
	r.expectOlderViewAndCatchingUp(3)
}

func lagsAfterAFailedStream(r *trial) {
	r.Expect(r.subject.start(r.t.Context())).To(Succeed())
	r.play(lagMatchers + "steps: [{await: signal}, {lag: lists, asOf: past}, {restart: subject}, {fail: lists}, {await: signal}, {release: lists}]")
	r.expectOlderViewAndCatchingUp(4)
}

func lagsNoStreamedList(r *trial) {
	r.Expect(r.subject.start(r.t.Context())).To(Succeed())
	r.play(lagMatchers + "steps: [{await: signal}, {lag: lists, asOf: past}, {restart: subject}, {release: lists, timeout: 200ms}]")
	r.writeHistory()
	r.signal()
	r.Eventually(r.played).Should(Receive(MatchError("step 4 (release lists) never fired")))
	r.Eventually(r.subject.events).Should(ConsistOf("add a 4", "add b 1"))
}

func lagsOnlyWhereAllowed(r *trial) {
	r.play(lagMatchers + "steps: [{lag: lists, asOf: past}, {await: signal}, {release: lists}]")
	first := r.create("0", "1").ResourceVersion
	past, present := r.writeHistory()
	r.awaitStep(1)
	shop := corev1client.NewForConfigOrDie(r.subject.config).ConfigMaps(r.namespace)
	const notOlder, exact = metav1.ResourceVersionMatchNotOlderThan, metav1.ResourceVersionMatchExact
	for options, want := range map[metav1.ListOptions]string{
		{}:                                 "4",
		{ResourceVersion: "0", Limit: 500}: "2",
		{ResourceVersion: first}:           "2",
		{ResourceVersion: past, ResourceVersionMatch: notOlder}:    "2",
		{ResourceVersion: present, ResourceVersionMatch: notOlder}: "4",
		{ResourceVersion: present}:                                 "4",
		{ResourceVersion: first, ResourceVersionMatch: exact}:      "",
		{ResourceVersion: first, Limit: 500}:                       "",
	} {
		list, err := shop.List(r.t.Context(), options)
		r.Expect(err).NotTo(HaveOccurred())
		state := ""
		for _, item := range list.Items {
			if item.Name == "a" {
				state = item.Data["state"]
			}
		}
		r.Expect(state).To(Equal(want), "%+v", options)
	}
	r.Expect(shop.Get(r.t.Context(), "a", metav1.GetOptions{})).To(HaveField("ResourceVersion", present))
	r.Expect(r.recorded(func(m *proxy.Message) bool { return m.Fault == proxy.Stale })).To(HaveLen(3))
	r.signal()
	r.awaitEnd()
}

func matchesGroupAndNamespace(r *trial) {
	r.play(`
matchers:
  new-events: {verb: list, group: events.k8s.io, resource: events}
  old-events: {verb: list, group: core, resource: events}
  system: {client: shop, verb: get, namespace: kube-system}
  ours: {client: shop, verb: get, namespace: "{{trial}}"}
  our-kind: {verb: list, group: "{{trial}}.example.com"}
  no-verb: {client: shop, resource: nodes}
  other-trials: {client: shop, verb: get, namespace: "*", name: theirs}
steps:
- {fail: other-trials, status: 418}
- {fail: no-verb, status: 418}
- {fail: our-kind, status: 507}
- {fail: new-events, status: 501}
- {fail: old-events, status: 502}
- {fail: system, status: 503}
- {fail: ours, status: 504}`)
	shop := corev1client.NewForConfigOrDie(r.subject.config).RESTClient()
	for _, c := range []struct {
		path string
		want int
	}{
		{"/api/v1/namespaces/default/configmaps/theirs", http.StatusNotFound},
		{"/api/v1/nodes", http.StatusOK},
		{"/apis/batch/v1/jobs", http.StatusOK},
		{"/apis/" + r.namespace + ".example.com/v1/orders", http.StatusInsufficientStorage},
		{"/api/v1/events", http.StatusBadGateway},
		{"/apis/events.k8s.io/v1/events", http.StatusNotImplemented},
		{"/api/v1/namespaces/" + r.namespace + "/configmaps/a", http.StatusGatewayTimeout},
		{"/api/v1/namespaces/kube-system/configmaps/theirs", http.StatusServiceUnavailable},
	} {
		var status int
		shop.Get().AbsPath(c.path).Do(r.t.Context()).StatusCode(&status)
		r.Expect(status).To(Equal(c.want), c.path)
	}
}

func matchesEveryForm(r *trial) {
	r.play(`
matchers:
  claim:
    verb: change
    when: oldObject.data.state == "open" && newObject.data.state == "claimed" && newObject.data.owner == "ann"
steps: [{fail: claim, status: 503, times: 5}]`)
	ctx := r.t.Context()
	patch := func(kind types.PatchType, format string) func(string) error {
		return func(state string) error {
			_, err := r.user.Patch(ctx, "order", kind, fmt.Appendf(nil, format, state), metav1.PatchOptions{})
			return err
		}
	}
	order := configMap("order", "open")
	order.Data["owner"] = "ann"
	r.Expect(r.user.Create(ctx, order, metav1.CreateOptions{})).NotTo(BeNil())
	for form, write := range map[string]func(state string) error{
		"update": func(state string) error {
			order.Data["state"] = state
			_, err := r.user.Update(ctx, order, metav1.UpdateOptions{})
			return err
		},
		"merge patch":     patch(types.MergePatchType, `{"data":{"state":%q}}`),
		"strategic patch": patch(types.StrategicMergePatchType, `{"data":{"state":%q}}`),
		"JSON patch":      patch(types.JSONPatchType, `[{"op":"replace","path":"/data/state","value":%q}]`),
		"apply": func(state string) error {
			applied := corev1apply.ConfigMap("order", r.namespace).WithData(map[string]string{"state": state})
			_, err := r.user.Apply(ctx, applied, metav1.ApplyOptions{FieldManager: "shop", Force: true})
			return err
		},
	} {
		r.Expect(write("closed")).To(Succeed(), form)
		r.Expect(write("claimed")).To(Succeed(), form)
		r.Expect(write("open")).To(Succeed(), form)
		r.Expect(write("claimed")).To(MatchError(apierrors.IsServiceUnavailable, "503"), form)
	}
	r.awaitEnd()
}

func matchesTheWritersView(r *trial) {
	r.Expect(r.subject.start(r.t.Context())).To(Succeed())
	r.play(`
matchers:
  closing: {client: shop, verb: watch, when: oldObject.data.state == "open" && newObject.data.state == "closed"}
  claim: {client: shop, verb: change, when: oldObject.data.state == "open" && newObject.data.state == "claimed"}
steps: [{hold: closing}, {await: claim}]
witness: [closing]`)
	r.create("order", "open")
	r.update("order", "closed")
	r.awaitStep(1)
	shop := corev1client.NewForConfigOrDie(r.subject.config).ConfigMaps(r.namespace)
	r.Expect(shop.Patch(r.t.Context(), "order", types.MergePatchType, []byte(`{"data":{"state":"claimed"}}`), metav1.PatchOptions{})).NotTo(BeNil())
	r.awaitEnd()
}

func drainsAtTheEnd(r *trial) {
	ctx := r.t.Context()
	r.create("doomed", "1")
	watcher, err := corev1client.NewForConfigOrDie(r.subject.config).ConfigMaps(r.namespace).Watch(ctx, metav1.ListOptions{})
	r.Expect(err).NotTo(HaveOccurred())
	defer watcher.Stop()
	r.Eventually(watcher.ResultChan()).Should(Receive(HaveField("Type", watch.Added)))
	r.play(`
matchers:
  event: {client: shop, verb: watch, name: late}
  delete: {verb: delete}
  never: {verb: deletecollection}
steps: [{hold: event}, {hold: delete}, {await: never}]`)
	r.create("late", "1")
	go func() { _ = r.user.Delete(ctx, "doomed", metav1.DeleteOptions{}) }()
	r.awaitStep(2)
	r.player.Hurry()
	r.Expect(<-r.played).To(MatchError("step 3 (await never) never fired"))
	passedOn := r.recorded(func(m *proxy.Message) bool { return m.Held > 0 && m.Event != "DELETED" })
	r.Expect(passedOn).To(ConsistOf(
		And(HaveField("Name", "late"), HaveField("Event", "ADDED")),
		And(HaveField("Name", "doomed"), HaveField("Status", http.StatusOK)),
	))
	r.Eventually(watcher.ResultChan()).Should(Receive(HaveField("Object.Name", "late")))
}

func recreates(r *trial) {
	r.play(`matchers:
  made: {client: user, verb: create}
  changed: {client: user, verb: update}
steps: [{await: changed}, {recreate: made}]`)
	first, err := r.user.Create(r.t.Context(), configMap("order", "new"), metav1.CreateOptions{})
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(r.user.Update(r.t.Context(), configMap("order", "claimed"), metav1.UpdateOptions{})).NotTo(BeNil())
	r.awaitEnd()
	second, err := r.user.Get(r.t.Context(), "order", metav1.GetOptions{})
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(second.UID).NotTo(Equal(first.UID))
	r.Expect(second.Data).To(Equal(first.Data))
}
