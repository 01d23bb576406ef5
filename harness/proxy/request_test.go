package proxy_test

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"pgregory.net/rapid"

	"github.com/wedge-k8s/wedge/harness/proxy"
	. "github.com/wedge-k8s/wedge/harness/proxy/proxytest"
)

func TestWithNoTrapsItIsTransparent(t *testing.T) {
	e := startEcho(t)
	e.Tap(proxy.TapOptions{Record: func(m *proxy.Message) { m.JSON() }})
	config := e.Config("a")
	rapid.Check(t, func(t *rapid.T) {
		method := rapid.SampledFrom([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}).Draw(t, "method")
		uri := rapid.SampledFrom([]string{"/version", "/apis", pods, pods + "/a%2Fb/status?fieldManager=x&dryRun=All", "/apis/g/v1/things/x"}).Draw(t, "uri")
		body := rapid.SampledFrom([]string{"", "{", "k8s\x00"}).Draw(t, "start") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "body"))
		status := rapid.SampledFrom([]int{200, 201, 404, 409, 500}).Draw(t, "status")
		before := len(e.requests())
		g := NewWithT(t)
		g.Expect(<-send(config, method, uri, body, "Answer-With", strconv.Itoa(status))).To(Equal(answer{Status: status, Body: body}))
		g.Expect(e.requests()[before:]).To(Equal([]seen{{method, uri, body, "Bearer admin"}}))
	})
}

func TestItLendsCredentialsOnlyForItsTokens(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	for _, token := range []string{"", "admin", "guess"} {
		config := e.Config("a")
		config.BearerToken = token
		g.Expect((<-send(config, "GET", pods, "")).Status).To(Equal(http.StatusUnauthorized))
	}
	g.Expect(e.requests()).To(BeEmpty())
	g.Expect(e.Config("a").Host).To(HavePrefix("https://127.0.0.1:"))
}

func TestRequestsAreReadAsTheAPIServerReadsThem(t *testing.T) {
	e := startEcho(t)
	for _, c := range []struct {
		method, path, body, contentType string
		want                            [6]string
	}{
		{"GET", pods, "", "", [6]string{"list", "", "pods", "", "ns", ""}},
		{"GET", "/api/v1/namespaces/ns", "", "", [6]string{"get", "", "namespaces", "", "", "ns"}},
		{"PUT", "/api/v1/namespaces/ns/finalize", "{}", "", [6]string{"update", "", "namespaces", "finalize", "", "ns"}},
		{"POST", pods, `{"kind":"Pod","metadata":{"generateName":"a-"}}`, "", [6]string{"create", "", "pods", "", "ns", "a-"}},
		{"POST", pods, string(protobufPod("b")), protobufType, [6]string{"create", "", "pods", "", "ns", "b"}},
		{"PATCH", "/apis/g/v1/things/x/status", "a: b", "application/apply-patch+yaml", [6]string{"apply", "g", "things", "status", "", "x"}},
		{"DELETE", pods, "", "", [6]string{"deletecollection", "", "pods", "", "ns", ""}},
	} {
		var log recorder
		tap := e.Tap(proxy.TapOptions{Record: log.add})
		<-send(e.Config("a"), c.method, c.path, c.body, "Content-Type", c.contentType)
		tap.Close()
		m := log.of(proxy.Request)[0]
		NewWithT(t).Expect([6]string{m.Verb, m.Group, m.Resource, m.Subresource, m.Namespace, m.Name}).To(Equal(c.want), c.path)
	}
}

func TestProtobufAndYAMLBodiesAreSeenAsJSON(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	var log recorder
	e.Tap(proxy.TapOptions{Record: log.add})
	<-send(e.Config("a"), "PUT", pods+"/p", string(protobufPod("p")))
	<-send(e.Config("a"), "PATCH", pods+"/p", "spec: {nodeName: node}")
	g.Expect(log.of(proxy.Request)).To(HaveLen(2))
	for _, m := range log.of(proxy.Request) {
		g.Expect(string(m.JSON())).To(ContainSubstring(`"nodeName":"node"`))
	}
}

func TestHoldKeepsOneRequestFromTheServer(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	trap := e.Tap(proxy.TapOptions{}).Hold(proxy.Match{Client: "a", Verb: "write", Name: "p*"})
	g.Eventually(send(e.Config("b"), "PUT", pods+"/p1", "another client")).Should(Receive())
	held := send(e.Config("a"), "PUT", pods+"/p1", "first")
	g.Eventually(trap).Should(HaveCaught())
	g.Eventually(send(e.Config("a"), "PUT", pods+"/p1", "second")).Should(Receive())
	g.Consistently(held).ShouldNot(Receive())
	g.Expect(e.requests()).To(HaveLen(2))

	trap.Release()
	g.Eventually(trap).Should(BeAnsweredWith(200))
	g.Expect(<-held).To(Equal(answer{Status: 200, Body: "first"}))
	g.Expect(e.requests()[2].Body).To(Equal("first"))
	g.Expect(trap.Response().Held).To(BeNumerically(">=", moment))
}

func TestARequestWhoseClientGaveUpIsNeverSent(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	trap := e.Tap(proxy.TapOptions{}).Hold(proxy.Match{Verb: "delete"})
	config := e.Config("a")
	client, err := rest.HTTPClientFor(config)
	g.Expect(err).NotTo(HaveOccurred())
	ctx, giveUp := context.WithCancel(t.Context())
	go func() { <-trap.Caught(); giveUp() }()
	request, _ := http.NewRequestWithContext(ctx, http.MethodDelete, config.Host+pods+"/p", nil)
	response, err := client.Do(request)
	if err == nil {
		response.Body.Close()
	}
	g.Expect(err).To(MatchError(context.Canceled))
	g.Eventually(trap.Done()).Should(BeClosed())
	trap.Release()
	g.Consistently(e.requests).Should(BeEmpty())
}

func TestFaults(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	tap := e.Tap(proxy.TapOptions{})
	config := e.Config("a")

	tap.Fail(proxy.Match{Name: "failed"}, 409)
	refused := <-send(config, "PUT", pods+"/failed", "{}")
	g.Expect(refused.Status).To(Equal(409))
	g.Expect(refused.Body).To(ContainSubstring(`"reason":"Conflict"`))
	g.Expect(e.requests()).To(BeEmpty())

	tap.LoseResponse(proxy.Match{Name: "lost"})
	g.Expect((<-send(config, "PUT", pods+"/lost", "{}")).Err).To(HaveOccurred())
	g.Expect(e.requests()).To(HaveLen(1))

	trap := tap.HoldResponse(proxy.Match{Name: "late"})
	late := send(config, "PUT", pods+"/late", "{}")
	g.Eventually(trap).Should(HaveCaught())
	g.Expect(e.requests()).To(HaveLen(2))
	g.Consistently(late).ShouldNot(Receive())
	trap.Release()
	g.Expect((<-late).Status).To(Equal(200))

	delayed := tap.Delay(proxy.Match{Name: "slow"}, moment)
	g.Expect((<-send(config, "PUT", pods+"/slow", "{}")).Status).To(Equal(200))
	g.Expect(delayed.Response().Held).To(BeNumerically(">=", moment))
}

func TestSkipAndAfter(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	tap := e.Tap(proxy.TapOptions{})
	config := e.Config("a")
	second := tap.Fail(proxy.Match{Name: "x", Skip: 1}, 500)
	afterY := tap.Fail(proxy.Match{Name: "x", After: &proxy.Match{Name: "y"}}, 503)
	afterItself := tap.Await(proxy.Match{Name: "y", After: &proxy.Match{Name: "y", Status: 200}})
	var statuses []int
	for _, name := range []string{"x", "x", "x", "y", "x", "x"} {
		statuses = append(statuses, (<-send(config, "PUT", pods+"/"+name, "{}")).Status)
	}
	g.Expect(statuses).To(Equal([]int{200, 500, 200, 200, 503, 200}))
	g.Expect([]*proxy.Gate{second, afterY}).To(HaveEach(HaveCaught()))
	g.Expect(afterItself).NotTo(HaveCaught())
}

func TestAScopedTapSeesOnlyItsOwn(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	var log recorder
	e.Tap(proxy.TapOptions{Scope: "t1", Record: log.add})
	ours, _ := e.Connect(proxy.Client{Name: "ours", Scope: "t1"})
	theirs, _ := e.Connect(proxy.Client{Name: "theirs", Scope: "t2"})
	shared := e.Config("shared")
	<-send(shared, "PUT", pods+"/other", "{}")
	<-send(theirs, "PUT", pods+"/t1-but-theirs", "{}")
	<-send(shared, "PUT", pods+"/t1-pod", "{}")
	<-send(shared, "PUT", pods+"/labelled", `{"metadata":{"labels":{"pool":"t1"}}}`)
	<-send(shared, "DELETE", pods+"/labelled", "")
	<-send(ours, "PUT", pods+"/anything", "{}")
	var names []string
	for _, m := range log.of(proxy.Request) {
		names = append(names, m.Name)
	}
	g.Expect(names).To(Equal([]string{"t1-pod", "labelled", "labelled", "anything"}))
}

func TestActsCanBeHeld(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	tap := e.Tap(proxy.TapOptions{})
	trap := tap.Hold(proxy.Match{Verb: "act", Name: "reboot"})
	failure := errors.New("no power")
	done := make(chan error, 1)
	go func() { done <- tap.Act(t.Context(), "machine", "reboot", func() error { return failure }) }()
	g.Eventually(trap).Should(HaveCaught())
	g.Consistently(done).ShouldNot(Receive())
	tap.Close()
	g.Eventually(done).Should(Receive(Equal(failure)))
}

func TestQuietWaitsForRequestsUnderWay(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	tap := e.Tap(proxy.TapOptions{})
	began := make(chan struct{})
	finish := make(chan struct{})
	quiet := make(chan error, 1)
	go func() { _ = tap.Act(t.Context(), "a", "work", func() error { close(began); <-finish; return nil }) }()
	<-began
	go func() { quiet <- tap.Quiet(t.Context(), "a", time.Millisecond) }()
	g.Consistently(quiet).ShouldNot(Receive())
	close(finish)
	g.Eventually(quiet).Should(Receive(BeNil()))
}
