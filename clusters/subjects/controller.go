package subjects

import (
	"context"
	"slices"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/manifests"
)

// Controller is any program that needs no more than its manifests applied as they
// are, some arguments, and KUBECONFIG in its environment. Use the arguments to turn
// off leader election and whatever listens on a fixed port: several copies run at
// once. [New] takes a controller that needs more.
func Controller(program clusters.Program, args ...string) clusters.Subject {
	return clusters.Subject{
		Program: program,
		Install: func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
			objects, err := readManifests(site.Binary, program.Manifests)
			if err != nil {
				return nil, err
			}
			if err := manifests.Apply(ctx, site.Cluster.Config(), objects...); err != nil {
				return nil, err
			}
			site.Args = slices.Concat(args, site.Args)
			return install(ctx, installation{Description: Description{Name: program.Name}, site: site})
		},
	}
}
