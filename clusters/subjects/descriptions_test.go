package subjects

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters/manifests"
)

func TestACRDLosesItsDescriptionsAndNothingOfThatName(t *testing.T) {
	g := NewWithT(t)
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a},
  spec: {versions: [{name: v0}, {name: v1, schema: {openAPIV3Schema: {%[1]s type: object, properties: {
    description: {%[1]s type: string},
    notes: {type: array, items: {%[1]s type: object, default: {description: none}, additionalProperties: {%[1]s type: string}}}}}}}]}}`
	described, err := manifests.Decode(fmt.Appendf(nil, crd, "description: words,"))
	g.Expect(err).NotTo(HaveOccurred())
	bare, err := manifests.Decode(fmt.Appendf(nil, crd, ""))
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(withoutDescriptions(described[0])).To(Equal(bare[0]))
	g.Expect(described[0]).NotTo(Equal(bare[0]), "the original is left as it was")
}
