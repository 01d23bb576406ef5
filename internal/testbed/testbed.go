// Package testbed gives tests real binaries and a real control plane.
package testbed

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/envtest"
)

// Sources is where tests get binaries unless WEDGE_SOURCES says otherwise: from
// package registries, which a closed network usually mirrors.
const Sources = "conda,module"

// Start returns a control plane that is closed when the test ends. It skips the test under -short.
func Start(t testing.TB, spec clusters.Spec) clusters.Cluster {
	t.Helper()
	spec.Kubernetes = cmp.Or(spec.Kubernetes, binaries.DefaultKubernetes)
	cluster, err := envtest.Start(t.Context(), envtest.Options{
		Spec:      spec,
		Etcd:      Binary(t, binaries.Etcd(), binaries.EtcdVersion).Path,
		APIServer: Binary(t, binaries.Kubernetes("kube-apiserver"), spec.Kubernetes).Path,
		Dir:       t.TempDir(),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := cluster.Close(); err != nil {
			t.Error(err)
		}
	})
	return cluster
}

// Binary returns a version of a program from the user's cache, getting it first
// if need be. It skips the test under -short.
func Binary(t testing.TB, program clusters.Program, version string) clusters.Binary {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short: this test needs a real %s", program.Name)
	}
	store, err := binaries.Open(binaries.Options{
		Sources:  cmp.Or(os.Getenv("WEDGE_SOURCES"), Sources),
		Progress: func(line string) { t.Log(line) },
	})
	if err != nil {
		t.Fatal(err)
	}
	binary, err := store.Get(t.Context(), program, version)
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// Kubeconfig writes a kubeconfig for a test bed's administrator, and returns its path.
func Kubeconfig(t testing.TB, admin *rest.Config) string {
	t.Helper()
	const name = "bed"
	path := filepath.Join(t.TempDir(), "kubeconfig")
	if err := clientcmd.WriteToFile(api.Config{
		Clusters:       map[string]*api.Cluster{name: {Server: admin.Host, CertificateAuthorityData: admin.CAData}},
		AuthInfos:      map[string]*api.AuthInfo{name: {ClientCertificateData: admin.CertData, ClientKeyData: admin.KeyData}},
		Contexts:       map[string]*api.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path); err != nil {
		t.Fatal(err)
	}
	return path
}
