package live

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// parallel is how many reads a scan has in flight.
const parallel = 4

// resource is a kind as the cluster serves it.
type resource struct {
	metav1.APIResource
	groupVersion string
}

func (r resource) address(namespace string) string {
	root := "/apis/" + r.groupVersion
	if !strings.Contains(r.groupVersion, "/") {
		root = "/api/" + r.groupVersion
	}
	if r.Namespaced && namespace != "" {
		root = path.Join(root, "namespaces", namespace)
	}
	return path.Join(root, r.Name)
}

// catalogue is every kind that a cluster stores.
type catalogue struct {
	resources map[objects.Kind]resource
	// failed has the groups whose kinds are not all known.
	failed map[string]error
}

// discover asks each version of each group for its kinds, and keeps the most preferred version of each kind.
func (c *Cluster) discover(ctx context.Context) *catalogue {
	versions := []string{"v1"}
	for _, group := range c.groups {
		// The server lists a group's versions from the most preferred.
		for _, v := range group.Versions {
			versions = append(versions, v.GroupVersion)
		}
	}
	lists := make([]metav1.APIResourceList, len(versions))
	errs := make([]error, len(versions))
	var reads errgroup.Group
	reads.SetLimit(2 * parallel)
	for i, version := range versions {
		reads.Go(func() error {
			errs[i] = into(ctx, c.client.Get().AbsPath(resource{groupVersion: version}.address("")).MaxRetries(0), &lists[i])
			return nil
		})
	}
	_ = reads.Wait() // the errors are in errs

	found := &catalogue{resources: map[objects.Kind]resource{}, failed: map[string]error{}}
	for i, version := range versions {
		group := objects.Group(version)
		if errs[i] != nil {
			found.failed[group] = fmt.Errorf("discovering %s: %w", version, errs[i])
		}
		for _, r := range lists[i].APIResources {
			kind := objects.KindOf(group, r.Kind)
			_, known := found.resources[kind]
			// What cannot be deleted is computed, as metrics are, and cannot be stuck.
			stored := slices.Contains(r.Verbs, "list") && (slices.Contains(r.Verbs, "delete") || kind.API().Known())
			if !known && stored && !strings.Contains(r.Name, "/") {
				found.resources[kind] = resource{r, version}
			}
		}
	}
	return found
}

// listAny passes every object of a kind to add, a page at a time.
func (c *Cluster) listAny(ctx context.Context, kind objects.Kind, r resource, namespace string, add func(objects.Object)) error {
	accept := "application/json"
	// These hold data and no status. With no second choice, the server cannot answer with whole Secrets.
	if kind == objects.KindSecret || kind == "ConfigMap" || kind == "ControllerRevision.apps" {
		accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	}
	return pages(ctx, objects.Type{APIVersion: r.groupVersion, Kind: r.Kind}, add, func() *rest.Request {
		return c.client.Get().AbsPath(r.address(namespace)).SetHeader("Accept", accept)
	})
}

// Leaving reports whether an object that was listed has since gone, or begun to.
// A scan's lists are of different moments, between which such an object looks stuck.
func (r *Reader) Leaving(kind objects.Kind, namespace, name string) bool {
	served, ok := r.discovered().resources[kind]
	listed, presence := r.Get(kind, namespace, name)
	if !ok || presence != objects.Present || len(rest.IsValidPathSegmentName(name)) > 0 {
		return false
	}
	request := r.cluster.client.Get().AbsPath(served.address(namespace), name).SetHeader("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
	var now metav1.PartialObjectMetadata
	if err := into(r.ctx, request, &now); err != nil {
		return isGone(err, name)
	}
	return string(now.UID) != listed.Metadata().UID || now.DeletionTimestamp != nil && !listed.Metadata().Deleting()
}
