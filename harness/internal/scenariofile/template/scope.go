// Package template evaluates what a scenario file computes: CEL expressions,
// and text and objects that have expressions between {{ and }}.
//
// An expression is compiled when it is first used or checked, so that a file
// that does not run costs little to read.
package template

import (
	"maps"
	"slices"
	"sync"

	"github.com/google/cel-go/cel"

	"github.com/wedge-k8s/wedge/harness/internal/expression"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
)

// The limits of all the expressions of one file together.
const (
	MaxExpressions = 2000
	MaxCharacters  = 100_000
)

// Names gives the type of each variable.
type Names map[string]*cel.Type

// Scope is the variables that expressions can use in one part of a file.
type Scope struct {
	file  *file
	names Names
	env   func() (*cel.Env, error)
}

// file is what all the scopes of one file share.
type file struct {
	name        string
	faults      *document.Faults
	expressions []*Expression
}

// NewScope returns a scope with no variables. Faults gets what is wrong with the templates made in it.
func NewScope(fileName string, faults *document.Faults) *Scope {
	return (&Scope{file: &file{name: fileName, faults: faults}}).With(nil)
}

// With returns a scope that has more variables.
func (s *Scope) With(more Names) *Scope {
	names := Names{}
	maps.Copy(names, s.names)
	maps.Copy(names, more)
	return &Scope{file: s.file, names: names, env: sync.OnceValues(func() (*cel.Env, error) {
		base, err := expression.Env()
		if err != nil {
			return nil, err
		}
		options := randomFunctions()
		for name, kind := range names {
			options = append(options, cel.Variable(name, kind))
		}
		return base.Extend(options...)
	})}
}

// Has reports whether the scope has a variable.
func (s *Scope) Has(name string) bool { return s.names[name] != nil }

func (s *Scope) sortedNames() []string { return slices.Sorted(maps.Keys(s.names)) }

// Check compiles every expression of the file, and notes the faults.
func (s *Scope) Check() {
	all := s.file.expressions
	characters := 0
	for i, e := range all {
		characters += len(e.source)
		if i >= MaxExpressions || characters > MaxCharacters {
			s.file.faults.Add(e.line, "the file passes the limit of %d expressions, of %d characters in all", MaxExpressions, MaxCharacters)
			return
		}
	}
	for _, e := range all {
		if _, err := e.program(); err != nil {
			s.file.faults.Add(e.line, "%v", err)
		}
	}
}

// Reads calls build, and returns the words of the expressions that it made which may be variables.
func (s *Scope) Reads(build func()) []string {
	before := len(s.file.expressions)
	build()
	var words []string
	for _, e := range s.file.expressions[before:] {
		words = append(words, identifiers(e.source)...)
	}
	return words
}

// Variables gives a variable's value when an expression asks for it.
type Variables func(name string) (any, error)

// With returns variables that also have these values.
func (v Variables) With(values map[string]any) Variables {
	return func(name string) (any, error) {
		if value, ok := values[name]; ok {
			return value, nil
		}
		return v(name)
	}
}
