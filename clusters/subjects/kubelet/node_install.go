package kubelet

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/kind"
	"github.com/wedge-k8s/wedge/clusters/internal/remote"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/internal/ports"
)

var (
	//go:embed takeover.sh
	takeover string
	//go:embed plugin.yaml
	pluginManifest string
)

// installOnNode takes over the cluster's worker, which trials use one after another.
func installOnNode(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
	cluster, ok := site.Cluster.(*kind.Cluster)
	if !ok {
		return nil, errors.New("this cluster has no real node")
	}
	folder, err := cluster.NewFolder()
	if err != nil {
		return nil, err
	}
	m := &onNode{site: site, node: cluster.Worker(), folder: folder}
	m.pods, err = remote.Listen(folder.Here)
	if err != nil {
		return nil, err
	}
	m.stopLog, err = remote.Follow(m.path("log"), site.Log)
	if err != nil {
		return nil, errors.Join(err, m.pods.Close())
	}
	for _, step := range []func(context.Context, *kind.Cluster) error{m.takeOver, m.forgetLastTrial, m.deployPlugin} {
		if err := step(ctx, cluster); err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	return m, nil
}

func (m *onNode) path(name string) string { return filepath.Join(m.folder.Here, name) }

func (m *onNode) takeOver(ctx context.Context, cluster *kind.Cluster) error {
	if err := errors.Join(remote.Copy(m.site.Binary.Path, m.path("kubelet")), remote.Copy(m.site.Kubeconfig, m.path("kubeconfig"))); err != nil {
		return err
	}
	port, err := ports.OfLoopback(m.site.Proxy.Host)
	if err != nil {
		return err
	}
	if err := cluster.Expose(ctx, port); err != nil {
		return err
	}
	_, err = m.node.Shell(ctx, takeover, m.folder.OnNode, shellescape.QuoteCommand(m.site.Args))
	return err
}

// forgetLastTrial takes a cordon and the devices off the Node. A pod that was
// scheduled onto devices of the last trial would be refused before any reboot.
func (m *onNode) forgetLastTrial(ctx context.Context, cluster *kind.Cluster) error {
	nodes := cluster.API().CoreV1().Nodes()
	if _, err := nodes.Patch(ctx, m.node.Name, types.MergePatchType, []byte(`{"spec":{"unschedulable":null}}`), metav1.PatchOptions{}); err != nil {
		return err
	}
	_, err := nodes.PatchStatus(ctx, m.node.Name, fmt.Appendf(nil, `{"status":{"capacity":{%[1]q:null},"allocatable":{%[1]q:null}}}`, m.Facts().Resource))
	return err
}

func (m *onNode) deployPlugin(ctx context.Context, cluster *kind.Cluster) error {
	image, err := remote.Image()
	if err != nil {
		return err
	}
	if err := m.node.Load(ctx, image); err != nil {
		return err
	}
	command, err := remote.Command(pluginHelper)
	if err != nil {
		return err
	}
	objects, err := manifests.Decode([]byte(strings.NewReplacer("$TRIAL", m.site.Node, "$NODE", m.node.Name,
		"$IMAGE", image.Name, "$COMMAND", strings.Join(command, ", "), "$FOLDER", m.folder.OnNode).Replace(pluginManifest)))
	if err != nil {
		return err
	}
	return manifests.Apply(ctx, cluster.Config(), objects...)
}

func (m *onNode) Close() error {
	m.Stop()
	m.stopLog()
	return errors.Join(m.stopErr, m.pods.Close(), os.RemoveAll(m.folder.Here))
}
