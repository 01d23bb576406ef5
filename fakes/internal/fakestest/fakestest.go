// Package fakestest sets up the tests of the fakes that talk to an API server.
package fakestest

import (
	"context"
	"testing"
	"time"

	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

// Moment is how long a test watches for something that must not happen.
const Moment = 300 * time.Millisecond

// Trial is one test's namespace on a cluster that it shares with others.
type Trial struct {
	*gomega.WithT
	corev1client.CoreV1Interface
	T      *testing.T
	Config *rest.Config
	Name   string
}

// RunAll runs the tests side by side, each in a namespace of its own.
func RunAll(t *testing.T, admin *rest.Config, tests map[string]func(*Trial)) {
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := &Trial{WithT: gomega.NewWithT(t), CoreV1Interface: corev1client.NewForConfigOrDie(admin), T: t, Config: admin, Name: "trial-" + rand.String(8)}
			r.SetDefaultEventuallyTimeout(time.Minute)
			r.SetDefaultConsistentlyDuration(Moment)
			_, err := r.Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.Name}}, metav1.CreateOptions{})
			r.Expect(err).NotTo(gomega.HaveOccurred())
			test(r)
		})
	}
}

// Start runs a fake until the test ends, and fails the test if the fake does.
func (r *Trial) Start(run func(context.Context, *rest.Config) error) {
	ended := make(chan error, 1)
	go func() { ended <- run(r.T.Context(), r.Config) }()
	r.T.Cleanup(func() { r.Expect(<-ended).To(gomega.Succeed()) })
}

// AddPod creates a pod with one container, after change has had its say.
func (r *Trial) AddPod(name string, change func(*corev1.Pod)) {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "none"}}},
	}
	change(pod)
	_, err := r.Pods(r.Name).Create(r.T.Context(), pod, metav1.CreateOptions{})
	r.Expect(err).NotTo(gomega.HaveOccurred())
}

// AddNode creates a node.
func (r *Trial) AddNode(node *corev1.Node) {
	_, err := r.Nodes().Create(r.T.Context(), node, metav1.CreateOptions{})
	r.Expect(err).NotTo(gomega.HaveOccurred())
}

// Pod returns a function that reads a pod.
func (r *Trial) Pod(name string) func() (*corev1.Pod, error) {
	return func() (*corev1.Pod, error) { return r.Pods(r.Name).Get(r.T.Context(), name, metav1.GetOptions{}) }
}

// Node returns a function that reads a node.
func (r *Trial) Node(name string) func() (*corev1.Node, error) {
	return func() (*corev1.Node, error) { return r.Nodes().Get(r.T.Context(), name, metav1.GetOptions{}) }
}
