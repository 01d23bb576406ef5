package oracle

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

func endWith(t *testing.T, objects ...string) End {
	end := End{Trial: "trial", Subjects: []string{"subject"}, At: time.Now()}
	for _, text := range objects {
		var object unstructured.Unstructured
		NewWithT(t).Expect(yaml.Unmarshal([]byte(text), &object.Object)).To(Succeed())
		object.SetNamespace("trial")
		end.Objects = append(end.Objects, object)
	}
	return end
}

func TestAnEndIsComparedWithWhatUndisturbedOnesAgreeOn(t *testing.T) {
	const (
		job         = `{kind: Job, metadata: {uid: job}, status: {conditions: [{type: Complete, status: "True"}]}}`
		pod         = `{kind: Pod, metadata: {ownerReferences: [{uid: job}]}, status: {phase: Succeeded}}`
		pending     = `{kind: Pod, metadata: {ownerReferences: [{uid: job}]}, status: {phase: Pending}}`
		orphan      = `{kind: Pod, metadata: {ownerReferences: [{uid: gone}]}}`
		terminating = `{kind: Pod, metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}`
		node        = `{kind: Node, status: {conditions: [{type: Ready, status: "True"}]}}`
	)
	usual := Widen(Widen(nil, endWith(t, job, pod).Usual()), endWith(t, job, pod, node).Usual())
	for _, c := range []struct {
		objects  []string
		objector Generic
		symptom  string
	}{
		{[]string{job, pod}, "", ""},
		{[]string{job, pod, node, node}, "", ""},
		{[]string{job, pod, orphan}, "", ""},
		{[]string{job, pod, pod}, LeftOver, "a Pod is left over: there are 2, and undisturbed 1"},
		{[]string{job}, Missing, "a Pod is missing: there are 0, and undisturbed 1"},
		{[]string{job, terminating}, Terminating, "a Pod terminates for ever"},
		{[]string{job, pending}, OtherState, "a Pod lacks phase=Succeeded: 0 have it, and undisturbed 1"},
	} {
		objector, symptom := endWith(t, c.objects...).compare(usual, time.Minute)
		NewWithT(t).Expect([]any{objector, symptom}).To(Equal([]any{c.objector, c.symptom}), "%s", c.objects)
	}
}

// traffic sends requests such as "user PUT [a]" through a proxy. Each PUT stores a new version of one object, with those finalizers.
func traffic(t *testing.T, requests ...string) End {
	g := NewWithT(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	}))
	t.Cleanup(server.Close)
	p, err := proxy.Start(&rest.Config{Host: server.URL})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = p.Close() })
	var messages []*proxy.Message
	tap := p.Tap(proxy.TapOptions{Record: func(m *proxy.Message) { messages = append(messages, m) }})
	var object string
	for i, line := range requests {
		words := strings.Fields(line)
		object = fmt.Sprintf(`{"kind":"Node","metadata":{"uid":"u","resourceVersion":"%d","finalizers":%s}}`, i+1, words[2])
		config := p.Config(words[0])
		client, err := rest.HTTPClientFor(config)
		g.Expect(err).NotTo(HaveOccurred())
		request, err := http.NewRequest(words[1], config.Host+"/api/v1/nodes/n", strings.NewReader(object))
		g.Expect(err).NotTo(HaveOccurred())
		response, err := client.Do(request)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(response.Body.Close()).To(Succeed())
	}
	tap.Close()
	end := endWith(t, object)
	end.Messages = messages
	return end
}

func TestOnlyWhatASubjectHadNotSeenIsLost(t *testing.T) {
	const created, added, removed = `user PUT []`, `user PUT ["keep"]`, `subject PUT []`
	lost := func(requests ...string) string {
		end := traffic(t, requests...)
		return lostField(end.Messages, end.Subjects, end.Objects)
	}
	g := NewWithT(t)
	g.Expect(lost(created, added, removed)).To(Equal("subject undid what user wrote to a Node, without having seen it: no longer finalizers has keep"))
	g.Expect(lost(created, added, `subject GET []`, removed)).To(BeEmpty(), "it has read it")
	g.Expect(lost(created, added, `subject PUT ["keep","own"]`, removed)).To(BeEmpty(), "an answer has shown it")
	g.Expect(lost(created, added, removed, added)).To(BeEmpty(), "it is back")
	g.Expect(lost(created, `subject PUT ["keep"]`, removed)).To(BeEmpty(), "it was its own")
	g.Expect(lost(created, added, `operator PUT []`)).To(BeEmpty(), "that is no subject")
}

func TestAnotherVersionMayMakeOtherKinds(t *testing.T) {
	g := NewWithT(t)
	usual := endWith(t, `{kind: Job}`, `{kind: Pod}`).Usual()
	usual.Objects = ForOtherVersions(usual.Objects, func(kind string) bool { return kind == "Job" })
	objectorTo := func(objects ...string) Generic {
		objector, _ := endWith(t, objects...).compare(usual, time.Minute)
		return objector
	}
	g.Expect(objectorTo(`{kind: Job}`, `{kind: Service}`)).To(BeEmpty())
	g.Expect(objectorTo(`{kind: Job}`, `{kind: Job}`)).To(Equal(LeftOver))
	g.Expect(objectorTo(`{kind: Job}`, `{kind: Pod, metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}`)).To(Equal(Terminating))
}
