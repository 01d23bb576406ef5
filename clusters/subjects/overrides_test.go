package subjects

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
)

func TestOverridesGoOverAScenariosSettings(t *testing.T) {
	type tree = map[string]any
	scenario := Settings{Args: []string{"--feature-gates=A=true,B=true", "--v=2"}, Config: tree{"wait": tree{"timeout": "1s", "block": true}}}
	stack := clusters.Overrides{FeatureGates: map[string]bool{"A": false}, Args: []string{"--v=4"}, Config: tree{"wait": tree{"timeout": "5m"}, "gone": nil}}
	g := NewWithT(t)
	g.Expect(scenario.overridden(stack)).To(Equal(Settings{
		FeatureGates: map[string]bool{"A": false, "B": true},
		Args:         []string{"--v=2", "--v=4"},
		Config:       tree{"wait": tree{"timeout": "5m", "block": true}, "gone": nil},
	}))
	g.Expect(scenario.Config).To(Equal(tree{"wait": tree{"timeout": "1s", "block": true}}), "the control keeps its own")
}
