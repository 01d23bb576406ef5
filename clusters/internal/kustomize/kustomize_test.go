package kustomize

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

func TestDeprecatedFieldsAreBuiltWithoutAWarning(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(dir, fstest.MapFS{
		"kustomization.yaml":      {Data: []byte("bases: [base]\ncommonLabels: {app: toy}")},
		"base/kustomization.yaml": {Data: []byte("resources: [map.yaml]")},
		"base/map.yaml":           {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}")},
	})).To(Succeed())
	terminal, err := os.Create(filepath.Join(t.TempDir(), "terminal"))
	g.Expect(err).NotTo(HaveOccurred())
	original := os.Stderr
	os.Stderr = terminal
	t.Cleanup(func() { os.Stderr = original })

	g.Expect(Build(dir)).To(ContainSubstring(`"labels":{"app":"toy"}`))
	g.Expect(os.Stderr).To(BeIdenticalTo(terminal))
	g.Expect(terminal.Close()).To(Succeed())
	g.Expect(os.ReadFile(terminal.Name())).To(BeEmpty())
}
