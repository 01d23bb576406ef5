package subjects

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/manifests"
)

// Controller is any program that needs no more than its manifests applied, some
// arguments, and KUBECONFIG in its environment. Use the arguments to turn off
// leader election and whatever listens on a fixed port: several copies run at once.
func Controller(program clusters.Program, args ...string) clusters.Subject {
	return clusters.Subject{
		Program: program,
		Install: func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
			if err := applyManifests(ctx, site, program.Manifests); err != nil {
				return nil, err
			}
			return process.New(process.Command{
				Path: site.Binary.Path, Args: slices.Concat(args, site.Args),
				Env: []string{"KUBECONFIG=" + site.Kubeconfig}, Dir: site.Dir, Log: site.Log,
			}, nil), nil
		},
	}
}

// applyManifests applies files and folders of the site's binary, as they are.
func applyManifests(ctx context.Context, site clusters.Site, paths []string) error {
	for _, path := range paths {
		objects, err := manifests.ReadDir(filepath.Join(site.Binary.Manifests, path))
		if err != nil {
			return fmt.Errorf("reading the manifests of %s %s: %w", site.Binary.Name, site.Binary.Version, err)
		}
		if err := manifests.Apply(ctx, site.Cluster.Config(), objects...); err != nil {
			return err
		}
	}
	return nil
}
