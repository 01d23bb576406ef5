package schedule_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

const (
	patience = time.Minute
	moment   = 200 * time.Millisecond
	protobuf = "application/vnd.kubernetes.protobuf"
)

// trial is set up as the harness sets one up: a namespace, a tap with that
// scope, a user of that scope, and a subject that serves the whole cluster.
type trial struct {
	*WithT
	t         *testing.T
	namespace string
	proxy     *proxy.Proxy
	tap       *proxy.Tap
	user      corev1client.ConfigMapInterface
	subject   *controller

	player *schedule.Player
	played chan error

	mu       sync.Mutex
	messages []*proxy.Message
}

func newTrial(t *testing.T, admin *rest.Config) *trial {
	t.Parallel()
	r := &trial{WithT: NewWithT(t), t: t, namespace: "trial-" + rand.String(8), played: make(chan error, 1)}
	r.SetDefaultEventuallyTimeout(patience)
	r.SetDefaultConsistentlyDuration(moment)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.namespace}}
	r.Expect(corev1client.NewForConfigOrDie(admin).Namespaces().Create(t.Context(), namespace, metav1.CreateOptions{})).NotTo(BeNil())

	var err error
	r.proxy, err = proxy.Start(admin)
	r.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = r.proxy.Close() })
	r.tap = r.proxy.Tap(proxy.TapOptions{Scope: r.namespace, Record: func(m *proxy.Message) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.messages = append(r.messages, m)
	}})
	user, err := r.proxy.Connect(proxy.Client{Name: "user", Scope: r.namespace})
	r.Expect(err).NotTo(HaveOccurred())
	r.user = corev1client.NewForConfigOrDie(user).ConfigMaps(r.namespace)
	r.subject = &controller{config: r.proxy.Config("shop"), namespace: r.namespace, life: t.Context()}
	return r
}

// arm arms a schedule, given without its version.
func (r *trial) arm(text string) {
	s, err := schedule.Parse([]byte("version: 1\ntimeout: 1m\n" + text))
	r.Expect(err).NotTo(HaveOccurred())
	r.player, err = s.Arm(r.tap, schedule.World{
		Recreate: stage.Recreator(dynamic.NewForConfigOrDie(r.proxy.Config("schedule"))),
		Main:     "shop",
		Subjects: map[string]schedule.Subject{"shop": {Stop: r.subject.stop, Start: r.subject.start}},
	})
	r.Expect(err).NotTo(HaveOccurred())
}

// play arms a schedule and plays it in the background.
func (r *trial) play(text string) {
	r.arm(text)
	go func() { r.played <- r.player.Play(r.t.Context()) }()
}

func (r *trial) awaitStep(n int) { r.Eventually(r.player.Fired).Should(BeNumerically(">=", n)) }

func (r *trial) awaitEnd() {
	r.Eventually(r.played).Should(Receive(BeNil()))
	_, missing := r.player.Witness(r.t.Context())
	r.Expect(missing).To(BeEmpty())
}

// signal does the act that a schedule awaits as {verb: act}.
func (r *trial) signal() {
	r.Expect(r.tap.Act(r.t.Context(), "user", "signal", func() error { return nil })).To(Succeed())
}

func (r *trial) recorded(wanted func(*proxy.Message) bool) []*proxy.Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.messages), func(m *proxy.Message) bool { return !wanted(m) })
}

func configMap(name, state string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string]string{"state": state}}
}

func (r *trial) create(name, state string) *corev1.ConfigMap {
	created, err := r.user.Create(r.t.Context(), configMap(name, state), metav1.CreateOptions{})
	r.Expect(err).NotTo(HaveOccurred())
	return created
}

func (r *trial) update(name, state string) *corev1.ConfigMap {
	updated, err := r.user.Update(r.t.Context(), configMap(name, state), metav1.UpdateOptions{})
	r.Expect(err).NotTo(HaveOccurred())
	return updated
}

func (r *trial) delete(name string) {
	r.Expect(r.user.Delete(r.t.Context(), name, metav1.DeleteOptions{})).To(Succeed())
}

// controller is a real informer of all ConfigMaps. It is ready once its cache has synced.
type controller struct {
	config    *rest.Config
	namespace string
	life      context.Context
	// plain makes it list as client-go did before 0.35.
	plain bool
	kill  func()

	mu   sync.Mutex
	seen []string
}

// IsWatchListSemanticsUnSupported is how a client tells an informer not to stream its list.
func (c *controller) IsWatchListSemanticsUnSupported() bool { return c.plain }

func (c *controller) start(ctx context.Context) error {
	api := corev1client.NewForConfigOrDie(c.config).RESTClient()
	source := cache.NewListWatchFromClient(api, "configmaps", metav1.NamespaceAll, fields.Everything())
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.ToListWatcherWithWatchListSemantics(source, c),
		ObjectType:    &corev1.ConfigMap{},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { c.note("add", object) },
			UpdateFunc: func(_, object any) { c.note("update", object) },
			DeleteFunc: func(object any) { c.note("delete", object) },
		},
	})
	life, cancel := context.WithCancel(logr.NewContext(c.life, logr.Discard()))
	var running sync.WaitGroup
	running.Go(func() { informer.RunWithContext(life) })
	c.kill = func() {
		cancel()
		running.Wait()
	}
	cache.WaitForCacheSync(ctx.Done(), informer.HasSynced)
	return ctx.Err()
}

func (c *controller) stop() {
	c.kill()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen = nil
}

func (c *controller) note(what string, object any) {
	if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
		what, object = "miss", missed.Obj
	}
	if m := object.(*corev1.ConfigMap); m.Namespace == c.namespace {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.seen = append(c.seen, strings.Join([]string{what, m.Name, m.Data["state"]}, " "))
	}
}

// events returns what the informer has told its handler since it started.
func (c *controller) events() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.seen)
}
