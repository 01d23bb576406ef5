package plan

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/kind"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/repair"
	"github.com/wedge-k8s/wedge/reports/record"
)

const kindName = "kind"

// kindPlatform is a full cluster in Docker.
type kindPlatform struct {
	// image, if set, is the node image of every cluster. Otherwise it follows the version.
	image string
	note  func(string)
	// inspected describes each image that has been read.
	inspected map[string]record.Binary
}

func (*kindPlatform) Adapt(ctx context.Context, s harness.Scenario) (harness.Scenario, error) {
	if err := kind.Check(ctx); err != nil {
		return s, err
	}
	if s.Subject.OnNode != nil {
		s.Subject = *s.Subject.OnNode
	} else if s.Subject.PerNode {
		s.Subject.Check = func(context.Context) error {
			return fmt.Errorf("%s cannot run on kind's nodes; use --cluster envtest", s.Subject.Program.Name)
		}
	}
	workload := s.Workload
	s.Workload = func(ctx context.Context, t *harness.Trial) error {
		if err := awaitServiceAccount(ctx, t); err != nil {
			return fmt.Errorf("waiting for the namespace's service account: %w", err)
		}
		return workload(ctx, t)
	}
	return s, nil
}

// awaitServiceAccount is needed because a full cluster refuses pods in a namespace that has none yet.
func awaitServiceAccount(ctx context.Context, t *harness.Trial) error {
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: "default"}, &corev1.ServiceAccount{})
		return err == nil, client.IgnoreNotFound(err)
	})
}

func (k *kindPlatform) Kubernetes(ctx context.Context) (string, error) {
	if k.image == "" {
		return "", nil
	}
	image, err := k.inspect(ctx, k.image)
	return image.Version, err
}

// Provides sees to it that the node image holds the version that the records will name.
func (k *kindPlatform) Provides(ctx context.Context, wanted string) ([]record.Binary, error) {
	name := k.imageOf(wanted)
	image, err := k.inspect(ctx, name)
	if err == nil && image.Version != wanted {
		return nil, fmt.Errorf("the node image %s holds %s", name, image.Version)
	}
	return []record.Binary{image}, err
}

// Needs is empty, since the node image has it all.
func (*kindPlatform) Needs(string) []Need { return nil }

func (k *kindPlatform) Start(ctx context.Context, s harness.Scenario, spec clusters.Spec, _ []clusters.Binary, dir string) (clusters.Cluster, error) {
	options := kind.Options{Spec: spec, Image: k.imageOf(spec.Kubernetes), Worker: s.Subject.PerNode, Dir: dir}
	for _, subject := range Programs(s) {
		options.Without = append(options.Without, subject.Replaces...)
	}
	return kind.Start(ctx, options)
}

func (*kindPlatform) Repair() repair.Method { return repair.Chart{} }

// Limits allow for the two versions of one case. A full cluster keeps a core busy while it starts.
func (*kindPlatform) Limits() Limits {
	return Limits{Lanes: 2, TrialsPerLane: 1, Heavy: true, Lifetime: 20 * time.Minute}
}

func (k *kindPlatform) imageOf(kubernetes string) string {
	return cmp.Or(k.image, kind.DefaultImage(kubernetes))
}

func (k *kindPlatform) inspect(ctx context.Context, name string) (image record.Binary, err error) {
	if known, ok := k.inspected[name]; ok {
		return known, nil
	}
	k.note("using the node image " + name + ", which Docker pulls if it must")
	image = record.Binary{Name: "kind-node", Source: "image " + name}
	if image.Version, err = kind.ImageVersion(ctx, name); err != nil {
		return image, err
	}
	if image.SHA256, err = kind.ImageDigest(ctx, name); err != nil {
		return image, err
	}
	k.inspected[name] = image
	return image, nil
}
