package reference

import (
	"bytes"
	_ "embed"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	texttemplate "text/template"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness/internal/expression"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/compile"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

//go:embed page.md.tmpl
var layout string

// Page returns the reference page, in Markdown.
func (c Comments) Page() ([]byte, error) {
	parsed, err := texttemplate.New("").Delims("[[", "]]").Option("missingkey=error").Parse(layout)
	if err != nil {
		return nil, err
	}
	p := page{comments: c, sections: []reflect.Type{reflect.TypeFor[format.File]()}}
	// Writing a section adds those that it links to.
	for i := 0; i < len(p.sections); i++ {
		p.writeSection(p.sections[i])
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, map[string]any{
		"Sections": strings.TrimSpace(p.text.String()),
		"KiB":      document.MaxSize >> 10, "Depth": document.MaxDepth, "Values": document.MaxValues,
		"Subjects": compile.MaxSubjects, "Steps": compile.MaxSteps, "Copies": compile.MaxCopies,
		"Expressions": template.MaxExpressions, "Characters": template.MaxCharacters,
		"ExpressionDepth": expression.MaxDepth, "Cost": expression.MaxCost,
	})
	return text.Bytes(), err
}

type page struct {
	comments Comments
	sections []reflect.Type
	text     strings.Builder
}

func (p *page) writeSection(t reflect.Type) {
	fmt.Fprintf(&p.text, "\n### %s\n\n%s\n\n", t.Name(), markdown(p.comments[t.String()]))
	owner := t
	for _, field := range document.Fields(t) {
		if next := declaredIn(t, field); next != owner {
			owner = next
			p.text.WriteString(map[reflect.Type]string{
				reflect.TypeFor[subjects.Settings]():    "\nWith `use`:\n\n",
				reflect.TypeFor[subjects.Description](): "\nFor any other controller:\n\n",
			}[owner])
		}
		facts := p.typeOf(field.Type)
		if field.OneOf != nil {
			facts = "`" + strings.Join(field.OneOf, "`, `") + "`"
		}
		if field.Required {
			facts += "; required"
		}
		if field.Short {
			facts += "; short form"
		}
		fmt.Fprintf(&p.text, "- **`%s`** (%s) %s\n", field.Key, facts, markdown(p.comments.predicate(t, field)))
	}
}

func (p *page) typeOf(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[*yaml.Node](), reflect.TypeFor[any]():
		return "YAML"
	case reflect.TypeFor[time.Duration]():
		return "duration"
	case reflect.TypeFor[format.Duration]():
		return "duration or template"
	case reflect.TypeFor[format.Template](), reflect.TypeFor[format.Expression](), reflect.TypeFor[format.Kind]():
		return strings.ToLower(t.Name())
	case reflect.TypeFor[schedule.Schedule]():
		return "[Schedule](schedules.md)"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return p.typeOf(t.Elem())
	case reflect.Struct:
		if !slices.Contains(p.sections, t) {
			p.sections = append(p.sections, t)
		}
		return fmt.Sprintf("[%s](#%s)", t.Name(), strings.ToLower(t.Name()))
	case reflect.Map:
		return "map of " + p.typeOf(t.Elem())
	case reflect.Slice:
		if document.TakesOne(t) {
			return "one or a list of " + p.typeOf(t.Elem())
		}
		return "list of " + p.typeOf(t.Elem())
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	}
	return "number"
}

// code matches the words of a comment that Markdown would take for links or markup.
var code = regexp.MustCompile(`\w+://\S*[^\s.,]|\{\{[\w.]+\}\}`)

func markdown(comment string) string { return code.ReplaceAllString(comment, "`$0`") }
