package reference_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/reference"
)

const root = "../../../.."

var update = flag.Bool("update", false, "write the schema and the reference page anew")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	g := NewWithT(t)
	comments, err := reference.ReadComments(root)
	g.Expect(err).NotTo(HaveOccurred())
	for name, generate := range map[string]func() ([]byte, error){"scenario.schema.json": comments.Schema, "scenario-files.md": comments.Page} {
		wanted, err := generate()
		g.Expect(err).NotTo(HaveOccurred())
		path := filepath.Join(root, "docs", name)
		if *update {
			g.Expect(os.WriteFile(path, wanted, 0o644)).To(Succeed())
		}
		stored, err := os.ReadFile(path)
		g.Expect(err).NotTo(HaveOccurred())
		if string(stored) != string(wanted) {
			t.Errorf("docs/%s is out of date: run `go test ./harness/internal/scenariofile/reference -update`", name)
		}
	}
}

func TestSchemaAcceptsEveryFileAndRefusesAMisspeltKey(t *testing.T) {
	g := NewWithT(t)
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(root, "docs/scenario.schema.json"))
	g.Expect(err).NotTo(HaveOccurred())
	validate := func(text string) error {
		var value any
		g.Expect(yaml.Unmarshal([]byte(text), &value)).To(Succeed())
		return schema.Validate(value)
	}
	for _, pattern := range []string{"scenarios/*/scenario.yaml", "examples/shop/*.yaml", "harness/scenariofile/testdata/*.yaml"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		g.Expect(paths).NotTo(BeEmpty(), pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(validate(string(text))).To(Succeed(), path)
			g.Expect(validate(strings.Replace(string(text), "\noracle:\n", "\noracle:\n  setle: 1s\n", 1))).NotTo(Succeed(), path)
		}
	}
}
