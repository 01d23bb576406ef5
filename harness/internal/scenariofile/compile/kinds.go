package compile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
)

// learnKinds notes the group of each kind that the file names with one.
func (c *compiler) learnKinds(steps []format.Step) {
	f := c.file
	objects := slices.Clone(f.Manifests)
	for _, named := range f.Objects {
		objects = append(objects, named...)
	}
	var kinds []format.Kind
	for _, step := range steps {
		objects = append(objects, step.Create...)
		if target := cmp.Or(step.Patch, step.Delete); target != nil {
			kinds = append(kinds, target.Kind)
		}
	}
	for _, observation := range f.Observe {
		kinds = append(kinds, observation.Kind)
	}
	for _, reactor := range f.Fakes.Reactors {
		kinds = append(kinds, reactor.Kind)
	}
	if f.Fakes.Autoscaler != nil {
		kinds = append(kinds, "ProvisioningRequest.autoscaling.x-k8s.io")
	}

	for _, object := range objects {
		if apiVersion := textAt(object, "apiVersion"); !strings.Contains(apiVersion, "{{") {
			c.learnKind(textAt(object, "kind"), parseAPIVersion(apiVersion).Group)
		}
		if textAt(object, "kind") == "CustomResourceDefinition" {
			c.learnKind(textAt(object, "spec", "names", "kind"), textAt(object, "spec", "group"))
		}
	}
	for _, kind := range kinds {
		if name, group, hasGroup := strings.Cut(string(kind), "."); hasGroup {
			c.learnKind(name, group)
		}
	}
}

func (c *compiler) learnKind(kind, group string) {
	if !slices.Contains(c.groups[kind], group) {
		c.groups[kind] = append(c.groups[kind], group)
	}
}

// parseAPIVersion also takes a group alone, which leaves the version to the cluster.
func parseAPIVersion(text string) schema.GroupVersion {
	if group, version, ok := strings.Cut(text, "/"); ok {
		return schema.GroupVersion{Group: group, Version: version}
	}
	if groupVersion.MatchString(text) {
		return schema.GroupVersion{Version: text}
	}
	return schema.GroupVersion{Group: text}
}

func textAt(node *yaml.Node, keys ...string) string {
	for _, key := range keys {
		node = document.Value(node, key)
	}
	if node == nil {
		return ""
	}
	return node.Value
}

var kindName = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*(\.[a-z0-9.-]*)?$`)

// kind finds the group of a kind: the one that is given, the one that the file gives elsewhere, or Kubernetes' own.
func (c *compiler) kind(line int, text format.Kind) schema.GroupKind {
	name, group, hasGroup := strings.Cut(string(text), ".")
	groups := c.groups[name]
	if hasGroup {
		groups = []string{group}
	} else if len(groups) == 0 {
		groups = builtInGroups(name)
	}
	switch {
	case !kindName.MatchString(string(text)):
		c.faults.Add(line, "%.40q is not a kind, such as Pod or JobSet.jobset.x-k8s.io", text)
	case len(groups) == 0:
		c.faults.Add(line, "the kind %s is not Kubernetes' own, and the file never gives its group: write %[1]s.GROUP", name)
	case len(groups) > 1:
		c.faults.Add(line, "the kind %s is in the groups %q: write %[1]s.GROUP", name, slices.Sorted(slices.Values(groups)))
	default:
		return schema.GroupKind{Group: groups[0], Kind: name}
	}
	return schema.GroupKind{Kind: name}
}

func builtInGroups(kind string) []string {
	var groups []string
	for known := range scheme.Scheme.AllKnownTypes() {
		// These two groups only repeat kinds of others.
		repeats := known.Group == "extensions" || known.Group == "events.k8s.io"
		if known.Kind == kind && !repeats && !slices.Contains(groups, known.Group) {
			groups = append(groups, known.Group)
		}
	}
	return groups
}
