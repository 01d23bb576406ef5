package subjects

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

func TestBadSettings(t *testing.T) {
	for _, test := range []struct {
		name     string
		settings Settings
		want     string
	}{
		{"volcano", Settings{}, "there are karpenter, kube-controller-manager, kube-scheduler, kueue"},
		{"karpenter", Settings{Config: map[string]any{"a": 1}}, "config: karpenter has no such setting"},
		{"kueue", Settings{Controllers: []string{"job"}}, "controllers: kueue has no such setting"},
		{"kube-scheduler", Settings{Integrations: []string{"pod"}}, "integrations: kube-scheduler has no such setting"},
		{"kueue", Settings{Replicas: 3}, "replicas: there can be 1 or 2"},
		{"kueue", Settings{Args: []string{"--feature-gates=A"}}, `args: --feature-gates has "A"`},
		{"kueue", Settings{Args: []string{"--feature-gates"}}, "args: --feature-gates lacks its value"},
	} {
		NewWithT(t).Expect(Builtin(test.name, test.settings)).Error().To(MatchError(ContainSubstring(test.want)))
	}
}

func TestLastWordOnAGateHolds(t *testing.T) {
	g := NewWithT(t)
	settings := Settings{FeatureGates: map[string]bool{"A": true, "B": true, "C": true}, Args: []string{"-feature-gates", "B=false,C=false", "-v=1"}}
	gates, args, err := settings.gatesAndArgs([]string{"--feature-gates=C=true,D=true", "-v=2"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(gates).To(Equal(map[string]bool{"A": true, "B": false, "C": true, "D": true}))
	g.Expect(args).To(Equal([]string{"-v=1", "-v=2"}))
	g.Expect(settings.FeatureGates).To(HaveEach(true), "the settings serve every lane, and must not change")
}

const (
	queuedJob = `{apiVersion: batch/v1, kind: Job, metadata: {name: j, namespace: default, labels: {kueue.x-k8s.io/queue-name: q}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: none}]}}}}`
	queuedPod = `{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: default, labels: {kueue.x-k8s.io/queue-name: q}},
  spec: {containers: [{name: c, image: none}]}}`
)

func specField(name string, value any) OmegaMatcher {
	return HaveField("Object", HaveKeyWithValue("spec", HaveKeyWithValue(name, value)))
}

func TestKueue(t *testing.T) {
	shared := newBench(t)

	t.Run("without a sandbox its webhooks answer once it is ready, after a restart too", func(t *testing.T) {
		b := shared.in(t)
		site := b.site(testbed.Binary(t, Kueue().Program, "v0.12.3"))
		instance := b.installed(installKueue(b.patience(), site, Settings{}, errors.New("no namespaces")))
		for range 2 {
			b.Expect(instance.Start(b.patience())).To(Succeed())
			b.Expect(b.admitted(queuedJob)).To(specField("suspend", true))
			instance.Stop()
		}
		b.Expect(b.admitted(queuedPod)).Error().To(Succeed(), "the integration for pods is off, so its webhook is left out")
	})

	t.Run("upgraded, with settings and two replicas", func(t *testing.T) {
		b := shared.in(t)
		subject, err := Builtin("kueue", Settings{
			Replicas: 2, Integrations: []string{"pod"}, FeatureGates: map[string]bool{"LocalQueueMetrics": true},
			Config: map[string]any{
				"integrations": map[string]any{"labelKeysToCopy": []string{"{{not a template}}"}},
				"metrics":      map[string]any{"bindAddress": ":8443"},
			},
		})
		b.Expect(err).NotTo(HaveOccurred())
		instance := b.start(subject, testbed.Binary(t, subject.Program, "v0.17.8"), "--feature-gates=WorkloadRequestUseMergePatch=true")
		b.Expect(b.admitted(queuedPod)).To(specField("schedulingGates", ContainElement(HaveKeyWithValue("name", "kueue.x-k8s.io/admission"))))

		commandLine, files := instance.(clusters.Configured).Configuration()
		b.Expect(commandLine).To(MatchRegexp(`^kueue \S*--config=\S+/config.yaml\S*$`))
		var config map[string]any
		b.Expect(yaml.UnmarshalStrict([]byte(files["config.yaml"]), &config)).To(Succeed())
		b.Expect(config).To(And(
			HaveKeyWithValue("featureGates", map[string]any{"LocalQueueMetrics": true, "WorkloadRequestUseMergePatch": true, "VisibilityOnDemand": false}),
			HaveKeyWithValue("integrations", map[string]any{"frameworks": []any{"batch/job", "pod"}, "labelKeysToCopy": []any{"{{not a template}}"}}),
			HaveKeyWithValue("metrics", map[string]any{"bindAddress": "0"}),
			HaveKey("controller"),
		))

		first := b.leaseHolder("kueue-system", "kueue")
		var failover errgroup.Group
		over := make(chan struct{})
		failover.Go(func() error {
			defer close(over)
			return instance.(clusters.Replicated).Failover(b.patience())
		})
		b.Eventually(func() chan struct{} {
			b.Expect(b.admitted(queuedJob)).To(specField("suspend", true))
			return over
		}).Should(BeClosed())
		b.Expect(failover.Wait()).To(Succeed())
		b.Expect(b.leaseHolder("kueue-system", "kueue")).NotTo(BeElementOf("", first))
		b.Expect(instance.Err()).To(Succeed())
	})
}

func TestSchedulerTakesAConfiguration(t *testing.T) {
	b := newBench(t)
	subject, err := Builtin("kube-scheduler", Settings{Replicas: 2, Config: map[string]any{"profiles": []any{map[string]any{"schedulerName": "gpus"}}}})
	b.Expect(err).NotTo(HaveOccurred())
	// It is ready only once its profile has judged a pod.
	instance := b.start(subject, testbed.Binary(t, subject.Program, b.cluster.Spec().Kubernetes))
	first := b.leaseHolder("kube-system", "kube-scheduler")
	b.Expect(instance.(clusters.Replicated).Failover(b.patience())).To(Succeed())
	b.Expect(b.leaseHolder("kube-system", "kube-scheduler")).NotTo(BeElementOf("", first))

	instance.Stop()
	b.Expect(instance.(clusters.Replicated).Failover(b.patience())).To(MatchError(ContainSubstring("cannot fail over")))
}
