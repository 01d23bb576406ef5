// Package scenariofile reads scenario files. docs/scenario-files.md describes the YAML.
//
// Reading a file runs nothing and fetches nothing.
package scenariofile

import (
	"errors"
	"os"

	"github.com/wedge-k8s/wedge/harness"
)

// Load reads the scenario file at path. Relative paths in it start at its folder.
func Load(path string) (harness.Scenario, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return harness.Scenario{}, err
	}
	return Parse(path, text)
}

// Parse reads a scenario file's text. Its error has a line for each fault, as
// "NAME:LINE: cause". Relative paths in the text start at the working folder.
func Parse(name string, text []byte) (harness.Scenario, error) {
	return harness.Scenario{}, errors.New(name + ": scenario files cannot be read yet")
}

// Effects says what running a scenario that came from a file would fetch and
// run, with arguments and environment. It is empty for any other scenario.
func Effects(s harness.Scenario) string { return "" }
