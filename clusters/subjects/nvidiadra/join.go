package nvidiadra

import (
	"context"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/fakes/gpu"
)

var (
	//go:embed node.yaml
	nodeManifest string
	//go:embed daemonset.yaml
	daemonSetManifest string
)

func (m *machine) Join(ctx context.Context, cards []gpu.GPU, connect func(actor string) *rest.Config) error {
	m.change(func() { m.cards = len(cards) })
	fill := strings.NewReplacer("$NODE", m.Node(), "$GPUS", strconv.Itoa(len(cards)))
	kubelet := connect("kubelet")
	if err := create(ctx, kubelet, fill.Replace(nodeManifest)); err != nil {
		return fmt.Errorf("registering the node: %w", err)
	}
	if err := create(ctx, connect("user"), fill.Replace(daemonSetManifest)); err != nil {
		return fmt.Errorf("creating the plugin's DaemonSet: %w", err)
	}
	m.work.Go(func() { m.runKubelet(m.life, kubelet) })
	return nil
}

func create(ctx context.Context, config *rest.Config, manifest string) error {
	objects, err := manifests.Decode([]byte(manifest))
	if err != nil {
		return err
	}
	c, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	return c.Create(ctx, objects[0])
}
