package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/wedge-k8s/wedge/clusters/binaries"
)

// part is a subject whose version a control plane must suit.
type part struct {
	name, version string
	// skew is [clusters.Subject.Skew].
	skew int
}

// release returns the version of Kubernetes that the part is of. It is nil for
// a program that is not versioned with Kubernetes, and for a commit, which is the user's own risk.
func (p part) release() *version.Version {
	release, err := version.ParseGeneric(p.version)
	if p.skew == 0 || err != nil || release.Major() == 0 {
		return nil
	}
	return release
}

// suits reports whether every part may talk to that control plane: it may lag by its skew, and never lead.
func suits(plane string, parts []part) bool {
	server, err := version.ParseGeneric(plane)
	if err != nil {
		return true
	}
	for _, p := range parts {
		if release := p.release(); release != nil {
			if lag := int(server.Minor()) - int(release.Minor()); lag < 0 || lag > p.skew {
				return false
			}
		}
	}
	return true
}

// choosePlane returns a control plane that suits all parts: the preferred one,
// or else the newest that is the version of a part.
func choosePlane(preferred string, parts []part) (string, bool) {
	if suits(preferred, parts) {
		return preferred, true
	}
	var newest *version.Version
	for _, p := range parts {
		if release := p.release(); release != nil && suits(release.String(), parts) && (newest == nil || release.GreaterThan(newest)) {
			newest = release
		}
	}
	if newest == nil {
		return "", false
	}
	return newest.String(), true
}

// describe names the parts that are versioned with Kubernetes, once each.
func describe(parts []part) string {
	var names []string
	for _, p := range parts {
		if name := p.name + " " + p.version; p.release() != nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

func (c *Case) partsOf(arm *Arm) []part {
	main := c.Scenario.Subject
	parts := []part{{main.Program.Name, arm.Subject.Version, main.Skew}}
	if arm.Upgrade != nil {
		parts = append(parts, part{main.Program.Name, arm.Upgrade.Version, main.Skew})
	}
	for i, companion := range c.Scenario.Companions {
		parts = append(parts, part{companion.Subject.Program.Name, arm.Companions[i].Version, companion.Subject.Skew})
	}
	return parts
}

// choosePlanes gives every arm its control plane. Arms should differ in the
// subject alone, so they share one where the skew policy allows it.
// An arm whose stack names a Kubernetes runs on that.
func (r *Resolver) choosePlanes(ctx context.Context, c *Case, request Request) error {
	var all []part
	var sharing []*Arm
	for _, arm := range c.Arms {
		if stack := request.Stacks[arm.Name]; stack.Kubernetes.Version != "" {
			if err := r.useStackPlane(ctx, c, arm, stack); err != nil {
				return err
			}
			continue
		}
		sharing = append(sharing, arm)
		all = append(all, c.partsOf(arm)...)
	}
	preferred, demanded, err := r.preferredPlane(ctx, c.Platform, request, all)
	if err != nil {
		return err
	}
	shared, canShare := choosePlane(preferred, all)
	for _, arm := range sharing {
		own := c.partsOf(arm)
		plane, ok := shared, canShare
		if !ok {
			plane, ok = choosePlane(preferred, own)
		}
		switch {
		case demanded && plane != preferred:
			return fmt.Errorf("%s: Kubernetes %s cannot run %s, which may lag the API server only as far as the skew policy allows and never lead it; pick the arms' versions with --use",
				c.Record.ID, preferred, describe(all))
		case !ok:
			arm.NotApplicable = "no control plane may run both " + describe(own)
			plane = preferred
		}
		arm.Cluster.Kubernetes = plane
	}
	return nil
}

// preferredPlane returns the version that the user or the scenario demands, or else the platform's, or else the default.
func (r *Resolver) preferredPlane(ctx context.Context, platform Platform, request Request, parts []part) (plane string, demanded bool, err error) {
	if wanted := cmp.Or(request.Kubernetes, request.clusterSpec().Kubernetes); wanted != "" {
		pin, err := r.pin(ctx, binaries.Kubernetes("kube-apiserver"), Ref{Text: wanted})
		if err != nil {
			return "", false, fmt.Errorf("--kubernetes: %w", err)
		}
		return strings.TrimPrefix(pin.Version, "v"), true, nil
	}
	own, err := platform.Kubernetes(ctx)
	if own != "" && suits(own, parts) {
		return own, false, err
	}
	return binaries.DefaultKubernetes, false, err
}
