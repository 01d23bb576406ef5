package subjects

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// withoutDescriptions returns a copy of a CRD whose fields are not described. The
// descriptions are most of its size, and a starting API server goes through them many times.
func withoutDescriptions(crd *unstructured.Unstructured) *unstructured.Unstructured {
	crd = crd.DeepCopy()
	found, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	versions, _ := found.([]any)
	for _, version := range versions {
		fields, _ := version.(map[string]any)
		schema, _, _ := unstructured.NestedFieldNoCopy(fields, "schema", "openAPIV3Schema")
		dropDescriptions(schema)
	}
	return crd
}

func dropDescriptions(schema any) {
	keys, isSchema := schema.(map[string]any)
	if !isSchema {
		return
	}
	delete(keys, "description")
	dropDescriptions(keys["items"])
	dropDescriptions(keys["additionalProperties"])
	properties, _ := keys["properties"].(map[string]any)
	for _, property := range properties {
		dropDescriptions(property)
	}
}
