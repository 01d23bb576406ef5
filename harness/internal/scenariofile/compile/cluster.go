package compile

import (
	"cmp"
	"context"

	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

func (c *compiler) addCluster(s *harness.Scenario) {
	for _, node := range c.file.Manifests {
		text, err := yaml.Marshal(node)
		if c.checkObject(node) && err == nil {
			s.Manifests += "---\n" + string(text)
		}
	}
	entries := c.file.Cluster
	if len(entries) == 0 {
		return
	}
	conditions := make([]*template.Expression, len(entries))
	for i, entry := range entries {
		conditions[i] = c.withParameters.Condition(entry.Line("if"), string(entry.If))
		if entry.Has("kubernetes") && !release.MatchString(entry.Kubernetes) {
			c.faults.Add(entry.Line("kubernetes"), "kubernetes must be a release with three numbers, such as 1.34.3")
		}
	}
	story := c.story
	spec := func(values harness.Values) (clusters.Spec, error) {
		var spec clusters.Spec
		for i, entry := range entries {
			counts, err := conditions[i].Holds(story.parametersIn(values))
			if err != nil {
				return spec, err
			}
			if counts {
				extend(&spec, entry)
			}
		}
		return spec, nil
	}
	// Scenario.Cluster has no error, so each trial asks again and gets it.
	s.Cluster = func(values harness.Values) clusters.Spec {
		asked, _ := spec(values)
		return asked
	}
	story.preparations = append(story.preparations, func(_ context.Context, t *trial) error {
		_, err := spec(t.Values())
		return err
	})
}

func extend(spec *clusters.Spec, entry format.Cluster) {
	spec.Kubernetes = cmp.Or(entry.Kubernetes, spec.Kubernetes)
	spec.DRA = spec.DRA || entry.DRA
	for gate, on := range entry.FeatureGates {
		if spec.FeatureGates == nil {
			spec.FeatureGates = map[string]bool{}
		}
		spec.FeatureGates[gate] = on
	}
}
