package kind

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/cluster/nodes"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"

	"github.com/wedge-k8s/wedge/clusters/internal/images"
)

// Node is a container that plays a machine.
type Node struct {
	// Name is the container's, the host's and the Node's.
	Name string

	cluster *Cluster
	node    nodes.Node

	mu     sync.Mutex
	loaded []string
}

func (c *Cluster) findNodes(provider *cluster.Provider) error {
	found, err := provider.ListNodes(c.name)
	for _, node := range found {
		c.nodes = append(c.nodes, &Node{Name: node.String(), cluster: c, node: node})
	}
	// NAME-control-plane comes before NAME-worker.
	slices.SortFunc(c.nodes, func(a, b *Node) int { return strings.Compare(a.Name, b.Name) })
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("the cluster %s has no nodes", c.name)
	}
	return err
}

// ControlPlane returns the node that runs the API server.
func (c *Cluster) ControlPlane() *Node { return c.nodes[0] }

// Worker returns the node that [Options.Worker] asked for, or else the only one.
func (c *Cluster) Worker() *Node { return c.nodes[len(c.nodes)-1] }

// Shell runs a script on the node, as root and with the arguments $1, $2 and so on, and returns its output.
func (n *Node) Shell(ctx context.Context, script string, args ...string) (string, error) {
	return docker(ctx, append([]string{"exec", n.Name, "sh", "-ec", script, "sh"}, args...)...)
}

// Reboot cuts the node's power and turns it on again. It returns while the node is booting.
func (n *Node) Reboot(ctx context.Context) error {
	// Cut short, it would leave the node off for the next trial.
	_, err := docker(context.WithoutCancel(ctx), "restart", "-t", "0", n.Name)
	return err
}

// Load assembles an image and gives it to the node's containerd, unless it has done so before.
func (n *Node) Load(ctx context.Context, image images.Image) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if slices.Contains(n.loaded, image.Name) {
		return nil
	}
	archive, writer := io.Pipe()
	defer archive.Close()
	go func() { writer.CloseWithError(image.Write(ctx, writer)) }()
	if err := n.Import(archive); err != nil {
		return fmt.Errorf("loading the image %s: %w", image.Name, err)
	}
	n.loaded = append(n.loaded, image.Name)
	return nil
}

// Import gives the node's containerd the images of an archive.
func (n *Node) Import(archive io.Reader) error {
	if err := nodeutils.LoadImageArchive(n.node, archive); err != nil {
		return explain(err)
	}
	return nil
}
