package kind

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"

	"github.com/wedge-k8s/wedge/clusters/internal/features"
)

const scheduler = "kube-scheduler"

// A pod may reach its node just before the kubelet has noticed its DRA plugin,
// and is then not tried again until the next resync: by default, over a minute later.
const kubeletPatch = `
kind: KubeletConfiguration
syncFrequency: 10s
`

func configure(o Options, shared string) (*v1alpha4.Cluster, error) {
	wanted, err := features.For(o.Spec)
	if err != nil {
		return nil, err
	}
	config := &v1alpha4.Cluster{
		FeatureGates: wanted.Gates, RuntimeConfig: map[string]string{},
		KubeadmConfigPatches: append(managerPatches(o.Without), kubeletPatch),
	}
	roles := []v1alpha4.NodeRole{v1alpha4.ControlPlaneRole}
	if o.Worker {
		roles = append(roles, v1alpha4.WorkerRole)
	}
	for _, role := range roles {
		config.Nodes = append(config.Nodes, v1alpha4.Node{
			Role: role, Image: o.Image, Labels: map[string]string{realLabel: "true"},
			ExtraMounts: []v1alpha4.Mount{{HostPath: shared, ContainerPath: sharedMount}},
		})
	}
	for _, api := range wanted.APIs {
		config.RuntimeConfig[api] = "true"
	}
	return config, nil
}

// controllers is the value of kube-controller-manager's flag of that name.
func controllers(without []string) string {
	// The first three are kubeadm's choice.
	names := []string{"*", "bootstrapsigner", "tokencleaner"}
	if slices.Contains(without, "*") {
		names = names[1:]
	}
	for _, name := range without {
		switch left, isLeft := strings.CutPrefix(name, "-"); {
		case isLeft:
			names = append(names, left)
		case name != scheduler && name != "*":
			names = append(names, "-"+name)
		}
	}
	return strings.Join(names, ",")
}

// managerPatches has one patch for each form of kubeadm's configuration, and kind takes the one that fits.
//
// On a busy machine a lost election would restart a component in mid-trial. And
// the Nodes that scenarios make up have no kubelet to keep them alive.
func managerPatches(without []string) []string {
	list := controllers(without)
	return []string{fmt.Sprintf(`
apiVersion: kubeadm.k8s.io/v1beta3
kind: ClusterConfiguration
controllerManager:
  extraArgs: {controllers: %q, leader-elect: "false", node-monitor-grace-period: 1h}
scheduler:
  extraArgs: {leader-elect: "false"}
`, list), fmt.Sprintf(`
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
controllerManager:
  extraArgs:
    - {name: controllers, value: %q}
    - {name: leader-elect, value: "false"}
    - {name: node-monitor-grace-period, value: 1h}
scheduler:
  extraArgs:
    - {name: leader-elect, value: "false"}
`, list)}
}
