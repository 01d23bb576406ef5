package kubelet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
)

// overridable returns the kubelet's [clusters.Subject.With]. The kubelet adds the gates of its flags to those of its file.
func overridable(subject clusters.Subject) func(clusters.Overrides) (clusters.Subject, error) {
	return func(o clusters.Overrides) (clusters.Subject, error) {
		if len(o.Config) > 0 {
			return subject, errors.New("config: the kubelet's file is wedge's own, so give its flags under args")
		}
		if slices.ContainsFunc(o.Args, func(arg string) bool { return arg == "--config" || strings.HasPrefix(arg, "--config=") }) {
			return subject, errors.New("args: wedge sets --config itself, so leave it out")
		}
		var args []string
		for _, gate := range slices.Sorted(maps.Keys(o.FeatureGates)) {
			args = append(args, fmt.Sprintf("--feature-gates=%s=%t", gate, o.FeatureGates[gate]))
		}
		overridden := subject
		overridden.Install = func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
			site.Args = slices.Concat(args, o.Args, site.Args)
			return subject.Install(ctx, site)
		}
		return overridden, nil
	}
}
