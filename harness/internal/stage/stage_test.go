package stage

import (
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// newStage opens a stage on a proxy that is never asked anything, with these config maps in the cluster.
func newStage(t *testing.T, configMaps ...string) *Stage {
	t.Helper()
	p, err := proxy.Start(&rest.Config{Host: "http://127.0.0.1:1"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	var objects []runtime.Object
	for _, name := range configMaps {
		objects = append(objects, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "trial", Name: name}})
	}
	s, _ := New(t.Context(), Options{
		Name: "trial", Proxy: p, Random: rand.New(rand.NewPCG(1, 1)), Deadline: time.Nanosecond,
		Dynamic: dynamicfake.NewSimpleDynamicClient(scheme.Scheme, objects...),
	})
	t.Cleanup(s.Close)
	return s
}

func answer(verb, name string, status int) *proxy.Message {
	return &proxy.Message{
		Kind: proxy.Response, Client: "subject", Verb: verb, Version: "v1", Resource: "configmaps", Namespace: "trial", Name: name, Status: status,
	}
}

func TestSweepFindsWhatWasMadeAfterTheTimelineFilled(t *testing.T) {
	g := NewWithT(t)
	s := newStage(t, "older", "late", "kube-root-ca.crt")
	for range maxEntries {
		s.record(answer("update", "older", http.StatusOK))
	}
	s.record(answer("create", "late", http.StatusCreated))
	s.record(answer("create", "kube-root-ca.crt", http.StatusCreated))
	g.Expect(s.Timeline().Messages()).To(HaveLen(maxEntries))
	g.Expect(s.Writes()).To(And(HaveLen(maxWrites), ContainElement(HaveField("Name", "late"))))

	g.Expect(s.Sweep(t.Context(), []string{"subject"})).To(Succeed())
	left, err := s.Objects(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(left).To(HaveExactElements(HaveField("GetName()", "older"), HaveField("GetName()", "kube-root-ca.crt")))
}

func TestDeadlinesStandStillWhileSuspended(t *testing.T) {
	g := NewWithT(t)
	s := newStage(t)
	resume := s.SuspendDeadlines()
	var asked int
	err := s.Until(t.Context(), "nothing", func() (bool, error) {
		asked++
		if asked == 3 {
			resume()
		}
		s.record(answer("update", "a", http.StatusOK))
		return false, nil
	})
	g.Expect(err).To(MatchError(ContainSubstring("in vain for nothing")))
	g.Expect(asked).To(Equal(4))
}

func TestTheTimelineKeepsNoSecret(t *testing.T) {
	g := NewWithT(t)
	g.Expect(confidential("secrets", "")).To(BeTrue())
	g.Expect(confidential("serviceaccounts", "token")).To(BeTrue())
	g.Expect(confidential("pods", "status")).To(BeFalse())
	g.Expect(withoutManagedFields([]byte(`{"metadata":{"name":"a","managedFields":[{}]}}`))).To(MatchJSON(`{"metadata":{"name":"a"}}`))
}
