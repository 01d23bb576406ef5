// Package scenariofile reads scenario files. docs/scenario-files.md describes the YAML.
//
// Reading a file runs nothing and fetches nothing.
package scenariofile

import (
	"path/filepath"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/compile"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
)

// Load reads the scenario file at path, as [Parse] does. Relative paths in it start at its folder.
func Load(path string) (harness.Scenario, error) {
	text, err := document.ReadFile(path)
	if err != nil {
		return harness.Scenario{}, err
	}
	return compile.Scenario(compile.Source{Name: path, Text: text, Dir: filepath.Dir(path)})
}

// Parse reads a scenario file's text. Its error has a line for each fault, as
// "NAME:LINE: cause". Relative paths in the text start at the working folder.
func Parse(name string, text []byte) (harness.Scenario, error) {
	return compile.Scenario(compile.Source{Name: name, Text: text})
}

// MustParse is for a file that is built into a program, and that a test has
// passed to [Parse]. It is quicker, since it compiles each expression only when
// a trial needs it. It panics on any other fault.
func MustParse(name, text string) harness.Scenario {
	s, err := compile.Scenario(compile.Source{Name: name, Text: []byte(text), Unchecked: true})
	if err != nil {
		panic(err)
	}
	return s
}

// Effects says what running a scenario that came from a file would fetch and
// run, with arguments and environment. It is empty for any other scenario.
func Effects(s harness.Scenario) string {
	if s.File == nil {
		return ""
	}
	text, err := compile.Effects(*s.File)
	if err != nil {
		return err.Error() + "\n"
	}
	return text
}
