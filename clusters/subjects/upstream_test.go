//go:build upstream

package subjects

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/internal/testbed"
)

// These tests run controllers of which wedge knows nothing. Each takes minutes to build, once.

// exercise checks that the subject makes a Job for a new object when it has started, restarted and failed over.
func (b *bench) exercise(subject clusters.Subject, version, yaml, jobSuffix string) {
	instance := b.start(subject, testbed.Binary(b.t, subject.Program, version))
	expectJob := func(name string) {
		object := b.object(yaml)
		object.SetName(name)
		b.Expect(b.admin.Create(b.t.Context(), object)).To(Succeed())
		b.Eventually(func() error {
			return b.admin.Get(b.t.Context(), client.ObjectKey{Namespace: "default", Name: name + jobSuffix}, new(batchv1.Job))
		}).Should(Succeed(), b.logged)
	}
	expectJob("started")
	instance.Stop()
	b.Expect(instance.Start(b.patience())).To(Succeed())
	expectJob("restarted")
	b.Expect(instance.(clusters.Replicated).Failover(b.patience())).To(Succeed())
	expectJob("failed-over")
	b.Expect(instance.Err()).To(Succeed())
}

func TestJobSet(t *testing.T) {
	b := newBench(t)
	subject, err := New(Description{
		Name: "jobset", Module: "sigs.k8s.io/jobset", Install: []string{"config/default"}, Deployment: "jobset-controller-manager", Replicas: 2,
	})
	b.Expect(err).NotTo(HaveOccurred())
	const jobSet = `{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: set, namespace: default},
  spec: {replicatedJobs: [{name: workers, template: {spec: {template: {spec: {containers: [{name: c, image: none}]}}}}}]}}`
	b.exercise(subject, "v0.10.1", jobSet, "-workers-0")
	b.Expect(b.admitted(jobSet)).To(specField("successPolicy", HaveKeyWithValue("operator", "All")), "its webhook sets that")
}

func TestMPIOperator(t *testing.T) {
	b := newBench(t)
	subject, err := New(Description{
		Name: "mpi-operator", Module: "github.com/kubeflow/mpi-operator", Package: "./cmd/mpi-operator",
		Install: []string{"manifests/overlays/standalone"}, Deployment: "mpi-operator", Replicas: 2,
	})
	b.Expect(err).NotTo(HaveOccurred())
	b.exercise(subject, "v0.6.0", `{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, metadata: {namespace: default}, spec: {mpiReplicaSpecs: {
  Launcher: {replicas: 1, template: {spec: {containers: [{name: c, image: none}]}}},
  Worker: {replicas: 1, template: {spec: {containers: [{name: c, image: none}]}}}}}}`, "-launcher")
}

func TestBuiltinsFailOver(t *testing.T) {
	b := newBench(t)
	for _, test := range []struct{ name, version, lease string }{
		{"karpenter", "v1.0.2", "karpenter-leader-election"},
		{"kube-controller-manager", b.cluster.Spec().Kubernetes, "kube-controller-manager"},
	} {
		subject, err := Builtin(test.name, Settings{Replicas: 2})
		b.Expect(err).NotTo(HaveOccurred())
		instance := b.start(subject, testbed.Binary(t, subject.Program, test.version))
		first := b.leaseHolder("kube-system", test.lease)
		b.Expect(instance.(clusters.Replicated).Failover(b.patience())).To(Succeed())
		b.Expect(b.leaseHolder("kube-system", test.lease)).NotTo(BeElementOf("", first))
	}
}
