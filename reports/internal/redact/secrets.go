package redact

import (
	"bytes"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Secrets takes the data and annotations out of every Secret in a YAML
// document. A document without a Secret comes back as it is.
func Secrets(document []byte) ([]byte, error) {
	if !bytes.Contains(document, []byte("Secret")) {
		return document, nil
	}
	var root yaml.Node
	if err := yaml.Unmarshal(document, &root); err != nil {
		return nil, err
	}
	if !emptySecrets(&root) {
		return document, nil
	}
	return yaml.Marshal(&root)
}

func emptySecrets(n *yaml.Node) (found bool) {
	if kind := field(n, "kind"); kind != nil && kind.Value == "Secret" {
		// kubectl keeps a copy of the data in an annotation.
		private := []*yaml.Node{field(n, "data"), field(n, "stringData"), field(field(n, "metadata"), "annotations")}
		for _, value := range slices.DeleteFunc(private, func(n *yaml.Node) bool { return n == nil }) {
			*value = yaml.Node{Kind: yaml.MappingNode}
			found = true
		}
	}
	for _, child := range n.Content {
		found = emptySecrets(child) || found
	}
	return found
}

func field(n *yaml.Node, name string) *yaml.Node {
	if n == nil || n.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == name {
			return n.Content[i+1]
		}
	}
	return nil
}
