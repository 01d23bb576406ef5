package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/kind"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Kind is the platform of a full cluster in Docker.
type Kind struct {
	// Image, if set, is the node image of every cluster. Otherwise it follows the version.
	Image string

	// versions holds the version of Kubernetes in each image that has been looked at.
	versions map[string]string
}

// Adapt implements [Platform].
func (*Kind) Adapt(_ context.Context, s harness.Scenario) (harness.Scenario, error) {
	if s.Subject.OnNode != nil {
		s.Subject = *s.Subject.OnNode
	} else if s.Subject.PerNode {
		s.Subject.Check = func(context.Context) error {
			return fmt.Errorf("%s cannot run on kind's nodes; use --cluster envtest", s.Subject.Program.Name)
		}
	}
	workload := s.Workload
	s.Workload = func(ctx context.Context, t *harness.Trial) error {
		// A full cluster refuses pods in a namespace until it has given that a service account.
		if err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			err := t.Reader().Get(ctx, client.ObjectKey{Namespace: t.Name(), Name: "default"}, &corev1.ServiceAccount{})
			return err == nil, client.IgnoreNotFound(err)
		}); err != nil {
			return fmt.Errorf("waiting for the namespace's service account: %w", err)
		}
		return workload(ctx, t)
	}
	return s, nil
}

// Needs implements [Platform]. The node image has it all.
func (*Kind) Needs(string) []Need { return nil }

// Start implements [Platform].
func (k *Kind) Start(ctx context.Context, s harness.Scenario, spec clusters.Spec, _ []clusters.Binary, dir string) (clusters.Cluster, error) {
	options := kind.Options{Spec: spec, Image: k.image(spec.Kubernetes), Worker: s.Subject.PerNode, Dir: dir}
	for _, subject := range append([]clusters.Subject{s.Subject}, s.Support...) {
		options.Without = append(options.Without, subject.Replaces...)
	}
	return kind.Start(ctx, options)
}

func (k *Kind) image(kubernetes string) string { return cmp.Or(k.Image, kind.DefaultImage(kubernetes)) }

// Resolve is [Resolver.Resolve] for a request of this platform. It also sees to
// it that each arm's node image holds the version that its records will name.
func (k *Kind) Resolve(ctx context.Context, r *Resolver, request Request) (*Case, error) {
	if err := kind.Check(ctx); err != nil {
		return nil, err
	}
	if k.Image != "" {
		version, err := k.versionOf(ctx, r, k.Image)
		if err != nil {
			return nil, err
		}
		if request.Kubernetes == "" && clusterSpec(request).Kubernetes == "" && takesPlane(request, version) {
			request.Kubernetes = version
		}
	}
	c, err := r.Resolve(ctx, request)
	if err != nil || c.CannotRun != "" {
		return c, err
	}
	for _, arm := range c.Arms {
		if err := k.vet(ctx, r, arm); err != nil {
			c.CannotRun, c.Arms = err.Error(), nil
			return c, ctx.Err()
		}
	}
	return c, nil
}

// takesPlane reports whether every arm's subject may talk to that control plane.
func takesPlane(request Request, plane string) bool {
	return !slices.ContainsFunc(request.Arms, func(arm record.Arm) bool {
		return !suits(plane, request.Scenario.Subject.Skew, request.refOf(arm).Text)
	})
}

func (k *Kind) vet(ctx context.Context, r *Resolver, arm *Arm) error {
	if arm.NotApplicable != "" {
		return nil
	}
	if arm.Name == record.Remediated {
		err := kind.CheckUnwedge()
		if _, ok := r.Remediator.(lane.Charted); !ok {
			err = errors.New("this remediator has none")
		}
		if err != nil {
			return fmt.Errorf("on kind the remediated arm installs unwedge's chart, and %w; --arms can leave that arm out", err)
		}
	}
	image := k.image(arm.Cluster.Kubernetes)
	version, err := k.versionOf(ctx, r, image)
	if err == nil && version != arm.Cluster.Kubernetes {
		err = fmt.Errorf("the %s arm needs Kubernetes %s, and the node image %s holds %s", arm.Name, arm.Cluster.Kubernetes, image, version)
	}
	return err
}

func (k *Kind) versionOf(ctx context.Context, r *Resolver, image string) (string, error) {
	if version, ok := k.versions[image]; ok {
		return version, nil
	}
	r.Note("using the node image " + image + ", which Docker pulls if it must")
	version, err := kind.ImageVersion(ctx, image)
	if err != nil {
		return "", err
	}
	if k.versions == nil {
		k.versions = map[string]string{}
	}
	k.versions[image] = version
	return version, nil
}
