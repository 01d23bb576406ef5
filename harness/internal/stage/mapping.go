package stage

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
)

// Mapping finds a kind in the version that the cluster prefers. A kind with no
// group is the core group's, or else that of the one group which has such a kind.
func (s *Stage) Mapping(kind schema.GroupKind) (*meta.RESTMapping, error) {
	mapper := s.Admin().RESTMapper()
	mapping, err := mapper.RESTMapping(kind)
	if kind.Group != "" || !meta.IsNoMatchError(err) {
		return mapping, err
	}
	client, err := discovery.NewDiscoveryClientForConfig(s.Config("wedge"))
	if err != nil {
		return nil, err
	}
	// The answer may be partial, which matters only if the kind is not in it.
	lists, incomplete := client.ServerPreferredResources()
	var groups []string
	for _, list := range lists {
		if slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind.Kind }) {
			groups = append(groups, schema.FromAPIVersionAndKind(list.GroupVersion, kind.Kind).Group)
		}
	}
	switch len(groups) {
	case 0:
		return nil, errors.Join(fmt.Errorf("the cluster has no kind %s", kind.Kind), incomplete)
	case 1:
		return mapper.RESTMapping(schema.GroupKind{Group: groups[0], Kind: kind.Kind})
	}
	return nil, fmt.Errorf("several groups have the kind %s: name one of %s", kind.Kind, strings.Join(groups, ", "))
}
