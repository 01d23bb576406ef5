package binaries

import (
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
)

const (
	// DefaultKubernetes is the control plane's version unless something asks for another.
	DefaultKubernetes = "1.34.3"
	// EtcdVersion is the etcd under every control plane.
	EtcdVersion = "v3.6.17"

	kubernetesModule = "k8s.io/kubernetes"
	etcdModule       = "go.etcd.io/etcd/server/v3"
)

// Kubernetes describes one of Kubernetes's own programs, such as "kubelet".
func Kubernetes(name string) clusters.Program {
	return clusters.Program{
		Name: name, Module: kubernetesModule, Package: kubernetesModule + "/cmd/" + name,
		ImagePaths: []string{"/usr/local/bin/" + name, "/usr/bin/" + name},
	}
}

// Etcd describes etcd.
func Etcd() clusters.Program {
	return clusters.Program{Name: "etcd", Module: etcdModule, Package: etcdModule, ImagePaths: []string{"/usr/local/bin/etcd"}}
}

// tag is a version as Go modules and git write it.
func tag(version string) string { return "v" + strings.TrimPrefix(version, "v") }

// display is a version as reports write it: Kubernetes's go without the v.
func display(program clusters.Program, version string) string {
	if program.Module == kubernetesModule {
		return strings.TrimPrefix(version, "v")
	}
	return tag(version)
}
