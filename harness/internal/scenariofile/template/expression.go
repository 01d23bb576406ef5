package template

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/wedge-k8s/wedge/harness/internal/expression"
)

// Expression is one CEL expression.
type Expression struct {
	scope   *Scope
	line    int
	source  string
	program func() (cel.Program, error)
}

// Expression returns the expression at a line. Its value must be of one of the types, if any are given.
func (s *Scope) Expression(line int, source string, wanted ...*cel.Type) *Expression {
	e := &Expression{scope: s, line: line, source: strings.TrimSpace(source)}
	e.program = sync.OnceValues(func() (cel.Program, error) { return e.compile(wanted) })
	s.file.expressions = append(s.file.expressions, e)
	return e
}

// Condition returns an expression that is true or false. Without a source it is nil, which always holds.
func (s *Scope) Condition(line int, source string) *Expression {
	if source == "" {
		return nil
	}
	return s.Expression(line, source, cel.BoolType)
}

// String returns the source, on one line.
func (e *Expression) String() string { return strings.Join(strings.Fields(e.source), " ") }

func (e *Expression) compile(wanted []*cel.Type) (cel.Program, error) {
	env, err := e.scope.env()
	if err != nil {
		return nil, err
	}
	program, kind, err := expression.Compile(env, e.source)
	if err != nil {
		return nil, fmt.Errorf("`%.80s` does not compile: %s", e, e.explain(err))
	}
	fits := func(t *cel.Type) bool { return t.Kind() == kind.Kind() }
	if len(wanted) > 0 && kind.Kind() != types.DynKind && !slices.ContainsFunc(wanted, fits) {
		return nil, fmt.Errorf("`%.80s` is of type %s, where %s is needed", e, typeName(kind), typeName(wanted[0]))
	}
	return program, nil
}

func typeName(t *cel.Type) string {
	return strings.ToLower(strings.TrimPrefix(t.TypeName(), "google.protobuf."))
}

var undeclared = regexp.MustCompile(`undeclared reference to '([^']+)'`)

// explain shortens the compiler's error, and adds the way out where there is a likely one.
func (e *Expression) explain(err error) string {
	first, _, _ := strings.Cut(err.Error(), "\n")
	name := undeclared.FindStringSubmatch(first)
	switch {
	case strings.HasPrefix(e.source, "{{"):
		return "this key takes an expression as it is, without {{ and }}"
	case name != nil && strings.Contains(e.source, name[1]+"("):
		return "there is no function " + name[1]
	case name != nil:
		return fmt.Sprintf("nothing is named %s here (there are %s)", name[1], strings.Join(e.scope.sortedNames(), ", "))
	}
	return strings.TrimPrefix(first, "ERROR: <input>:")
}

func (e *Expression) place() string { return fmt.Sprintf("%s:%d", e.scope.file.name, e.line) }

func (e *Expression) fail(cause error) error {
	if IsFailure(cause) {
		return cause
	}
	return Fail(e.place(), fmt.Errorf("`%.80s` failed: %w", e, cause))
}

// Value evaluates the expression. The result can be another expression's variable.
func (e *Expression) Value(variables Variables) (ref.Val, error) {
	program, err := e.program()
	if err != nil {
		return nil, At(e.place(), err)
	}
	asked := &activation{scope: e.scope, variables: variables}
	value, _, err := program.Eval(asked)
	switch {
	case asked.err != nil:
		// CEL drops an error beside a true || or a false &&, but a failed read must be heard of.
		return nil, asked.err
	case err != nil:
		return nil, e.fail(err)
	}
	return value, nil
}

// Holds evaluates a condition.
func (e *Expression) Holds(variables Variables) (bool, error) {
	if e == nil {
		return true, nil
	}
	value, err := e.Value(variables)
	if err != nil {
		return false, err
	}
	holds, ok := value.(types.Bool)
	if !ok {
		return false, e.fail(fmt.Errorf("it is of type %s, and not true or false", value.Type().TypeName()))
	}
	return bool(holds), nil
}

// JSON evaluates the expression to a value such as an unstructured object holds.
func (e *Expression) JSON(variables Variables) (any, error) {
	value, err := e.Value(variables)
	if err != nil {
		return nil, err
	}
	plain, err := new(converter).toJSON(value)
	if err != nil {
		return nil, e.fail(err)
	}
	return plain, nil
}

// activation hands variables to CEL, and keeps the error of one that could not be read.
type activation struct {
	scope     *Scope
	variables Variables
	err       error
}

func (a *activation) Parent() cel.Activation { return nil }

func (a *activation) ResolveName(name string) (any, bool) {
	if !a.scope.Has(name) {
		return nil, false
	}
	value, err := a.variables(name)
	if err == nil {
		return value, true
	}
	// A variable that is itself a failed expression behaves as if that stood in its place.
	if !IsFailure(err) {
		a.err = err
	}
	return types.WrapErr(err), true
}

// token matches a comment, a string in any of CEL's forms, a field or an identifier, and captures only the last.
var token = regexp.MustCompile(`(?s)//[^\n]*` +
	`|[bB]?[rR](?:""".*?"""|'''.*?'''|"[^"]*"|'[^']*')` +
	`|[bB]?(?:"""(?:\\.|.)*?"""|'''(?:\\.|.)*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')` +
	`|\.\??\w+` +
	`|([A-Za-z_]\w*)`)

func identifiers(source string) []string {
	var words []string
	for _, match := range token.FindAllStringSubmatch(source, -1) {
		if match[1] != "" {
			words = append(words, match[1])
		}
	}
	return words
}
