// Package reference generates the JSON Schema and the reference page of
// scenario files, from the format's types and their comments. To write both anew:
//
//	go test ./harness/internal/scenariofile/reference -update
package reference

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
)

// Comments holds doc comments by "package.Type" and "package.Type.Field".
type Comments map[string]string

// ReadComments reads those of the packages that declare the format, below the repository's root.
func ReadComments(root string) (Comments, error) {
	comments := Comments{}
	for _, dir := range []string{"harness/internal/scenariofile/format", "harness/schedule", "clusters/subjects"} {
		paths, err := filepath.Glob(filepath.Join(root, dir, "*.go"))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				return nil, err
			}
			comments.addFile(file)
		}
	}
	return comments, nil
}

func (c Comments) addFile(file *ast.File) {
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.TYPE {
			continue
		}
		spec := group.Specs[0].(*ast.TypeSpec)
		structure, ok := spec.Type.(*ast.StructType)
		if !ok {
			continue
		}
		name := file.Name.Name + "." + spec.Name.Name
		c[name] = plain(group.Doc.Text())
		for _, field := range structure.Fields.List {
			for _, fieldName := range field.Names {
				c[name+"."+fieldName.Name] = plain(field.Doc.Text())
			}
		}
	}
}

// portCall is how Go callers of package subjects name a port.
var portCall = regexp.MustCompile(`\{\{port "(\w+)"\}\}`)

func plain(comment string) string {
	return portCall.ReplaceAllString(strings.Join(strings.Fields(comment), " "), "{{ports.$1}}")
}

// declaredIn returns the struct that declares a field, which t may embed.
func declaredIn(t reflect.Type, field document.Field) reflect.Type {
	if len(field.Index) == 1 {
		return t
	}
	return t.FieldByIndex(field.Index[:len(field.Index)-1]).Type
}

// predicate returns a field's comment without the Go name with which it begins.
func (c Comments) predicate(t reflect.Type, field document.Field) string {
	return strings.TrimPrefix(c[declaredIn(t, field).String()+"."+field.Name], field.Name+" ")
}
