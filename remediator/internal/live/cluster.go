// Package live reads and writes a running cluster. It finds API versions by
// discovery, pages through lists, and never takes a failed read for an absence.
package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

const pageSize = "500"

// Cluster is a connection for one pass: it remembers what discovery said. It
// is safe for concurrent use.
type Cluster struct {
	client *rest.RESTClient
	groups []metav1.APIGroup

	mu       sync.Mutex
	versions map[objects.Kind][]string
}

// Connect reaches the API server and asks which API groups it has.
func Connect(ctx context.Context, config *rest.Config) (*Cluster, error) {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	config = rest.CopyConfig(config)
	config.ContentConfig = rest.ContentConfig{
		ContentType:          runtime.ContentTypeJSON,
		NegotiatedSerializer: serializer.NewCodecFactory(scheme).WithoutConversion(),
	}
	config.UserAgent = "unwedge"
	config.WarningHandler = rest.NoWarnings{}
	config.QPS = -1 // few requests are ever in flight, and the server has its own fairness
	if config.Timeout == 0 {
		config.Timeout = time.Minute
	}
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the cluster: %w", err)
	}
	var groups metav1.APIGroupList
	if err := into(ctx, client.Get().AbsPath("/apis"), &groups); err != nil {
		return nil, fmt.Errorf("cannot reach the cluster at %s: %w", config.Host, err)
	}
	if groups.Kind != "APIGroupList" {
		return nil, fmt.Errorf("%s does not answer like a Kubernetes API server", config.Host)
	}
	return &Cluster{client: client, groups: groups.Groups, versions: map[objects.Kind][]string{}}, nil
}

func send(ctx context.Context, request *rest.Request) ([]byte, error) {
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	return result.Raw()
}

func into(ctx context.Context, request *rest.Request, answer any) error {
	data, err := send(ctx, request)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, answer)
}

// served returns the versions to use for a kind, best first, or none if it is not installed.
func (c *Cluster) served(ctx context.Context, kind objects.Kind) ([]string, error) {
	api := kind.API()
	if api.Group == "" || api.Group == "apps" {
		return api.Versions, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if versions, ok := c.versions[kind]; ok {
		return versions, nil
	}
	var found []string
	for _, group := range c.groups {
		if group.Name != api.Group {
			continue
		}
		for _, v := range group.Versions {
			var list metav1.APIResourceList
			if err := into(ctx, c.client.Get().AbsPath("/apis", v.GroupVersion), &list); err != nil {
				return nil, fmt.Errorf("discovering %s: %w", v.GroupVersion, err)
			}
			if slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == api.Resource }) {
				found = append(found, v.Version)
			}
		}
	}
	versions := slices.DeleteFunc(api.Versions, func(v string) bool { return !slices.Contains(found, v) })
	if len(versions) == 0 && len(found) > 0 {
		return nil, fmt.Errorf("the cluster serves only %s, which this unwedge does not know", strings.Join(found, " and "))
	}
	c.versions[kind] = versions
	return versions, nil
}

func address(kind objects.Kind, version, namespace string, rest ...string) string {
	api := kind.API()
	root := path.Join("/apis", api.Group, version)
	if api.Group == "" {
		root = "/api/" + version
	}
	if api.Namespaced && namespace != "" {
		root = path.Join(root, "namespaces", namespace)
	}
	return path.Join(append([]string{root, api.Resource}, rest...)...)
}

// get returns an object's JSON, or nil if it does not exist.
func (c *Cluster) get(ctx context.Context, kind objects.Kind, namespace, name string) ([]byte, error) {
	versions, err := c.served(ctx, kind)
	// A name comes from another object's body. One that no object can have must not become a path.
	if len(versions) == 0 || name == "" || len(rest.IsValidPathSegmentName(name)) > 0 {
		return nil, err
	}
	data, err := send(ctx, c.client.Get().AbsPath(address(kind, versions[0], namespace, name)))
	if isGone(err, name) {
		return nil, nil
	}
	return data, err
}

// isGone tells the API server's "no such object" from any other 404, such as a gateway's.
func isGone(err error, name string) bool {
	var status *apierrors.StatusError
	return apierrors.IsNotFound(err) && errors.As(err, &status) &&
		status.ErrStatus.Details != nil && status.ErrStatus.Details.Name == name
}

// list passes every matching object to add, a page at a time.
func (c *Cluster) list(ctx context.Context, kind objects.Kind, namespace, fields string, add func(objects.Object)) error {
	versions, err := c.served(ctx, kind)
	if len(versions) == 0 {
		return err
	}
	listed := objects.Type{APIVersion: path.Join(kind.Group(), versions[0]), Kind: kind.Name()}
	return pages(ctx, listed, add, func() *rest.Request {
		request := c.client.Get().AbsPath(address(kind, versions[0], namespace))
		if fields != "" {
			request.Param("fieldSelector", fields)
		}
		return request
	})
}

// pages sends a new request for each page of a list, and passes the items to add.
func pages(ctx context.Context, listed objects.Type, add func(objects.Object), newRequest func() *rest.Request) error {
	for next := ""; ; {
		request := newRequest().Param("limit", pageSize)
		if next != "" {
			request.Param("continue", next)
		}
		data, err := send(ctx, request)
		if err != nil {
			return err
		}
		next, err = objects.DecodePage(data, listed, add)
		if err != nil || next == "" {
			return err
		}
	}
}
