package bundle

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/reports/record"
)

func TestOfAStackOnlyTheGatesAreReplayed(t *testing.T) {
	g := NewWithT(t)
	gates := map[string]bool{"MergePatch": true}
	r := sample()
	for i := range r.Setups {
		r.Setups[i].Settings = map[string]record.Settings{"kueue": {FeatureGates: gates, Config: map[string]any{"qps": 7}, Args: []string{"--token", "hunter2hunter2"}}}
	}
	read, files := packAndRead(t, r)
	g.Expect(read.Setup.Settings).To(Equal(map[string]record.Settings{"kueue": {FeatureGates: gates}}))
	g.Expect(read.Warnings).To(ContainElement(SatisfyAll(ContainSubstring("qps"), ContainSubstring("left out"))))
	g.Expect(files).To(ContainElement(ContainSubstring("A replay sets only the feature gates")))
	g.Expect(files).NotTo(ContainElement(ContainSubstring("hunter2")))
}
