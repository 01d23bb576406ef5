// Package scaffold writes a first scenario file for a controller's checkout.
package scaffold

import (
	"bytes"
	_ "embed"
	"regexp"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/clusters/subjects"
)

//go:embed first.yaml.tmpl
var firstFile string

// FirstFile returns the text of a scenario file that belongs at the top of a checkout.
func FirstFile(checkout string) ([]byte, error) {
	description, err := subjects.Discover(checkout)
	if err != nil {
		return nil, err
	}
	subject, err := indented([]any{struct {
		subjects.Description `yaml:",inline"`
		Unfixed              string `yaml:"unfixed"`
	}{description, "."}}, "  ")
	if err != nil {
		return nil, err
	}
	found := findSample(checkout, description.Install)
	object, err := indented(found.object.Object, "    ")
	if err != nil {
		return nil, err
	}
	// The file's own templates have the usual braces.
	layout, err := template.New("").Delims("[[", "]]").Parse(firstFile)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = layout.Execute(&text, map[string]string{
		"Name":    description.Name,
		"Subject": portCall.ReplaceAllString(subject, "{{ports.$1}}"),
		"Kind":    found.object.GetKind(),
		"Origin":  found.origin,
		"Sample":  object,
	})
	return text.Bytes(), err
}

// portCall is how a subjects.Description names a port.
var portCall = regexp.MustCompile(`\{\{port "(\w+)"\}\}`)

func indented(value any, indent string) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	return indent + strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", "\n"+indent), nil
}
