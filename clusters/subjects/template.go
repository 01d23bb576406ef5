package subjects

import (
	"errors"
	"strings"
	"text/template"
	"text/template/parse"
)

// variables are what a description's templates can ask for.
type variables struct {
	dir, certDir, kubeconfig string
	port                     func(name string) (int, error)
}

// samplePort stands for every port while a description is only being checked.
const samplePort = 1

func sampleVariables() variables {
	return variables{port: func(string) (int, error) { return samplePort, nil }}
}

func checkTemplate(text string) error {
	_, err := sampleVariables().render(text)
	return err
}

func (v variables) render(text string) (string, error) {
	parsed, err := template.New("text").Option("missingkey=error").Funcs(template.FuncMap{
		"port":       v.port,
		"dir":        func() string { return v.dir },
		"certDir":    func() string { return v.certDir },
		"kubeconfig": func() string { return v.kubeconfig },
	}).Parse(text)
	if err != nil {
		return "", err
	}
	for _, node := range parsed.Root.Nodes {
		if node.Type() != parse.NodeText && node.Type() != parse.NodeAction {
			return "", errors.New(`a template can hold only {{port "NAME"}}, {{dir}}, {{certDir}} and {{kubeconfig}}`)
		}
	}
	var rendered strings.Builder
	err = parsed.Execute(&rendered, map[string]string{})
	return rendered.String(), err
}

// literal returns the template that renders as text.
func literal(text string) string { return strings.ReplaceAll(text, "{{", `{{"{{"}}`) }
