package binaries

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/clusters"
)

const library = "example.com/words"

func librarySource(word string) map[string]string {
	return map[string]string{
		"go.mod":   "module " + library + "\ngo 1.22\n",
		"words.go": fmt.Sprintf("package words\nconst Word = %q", word),
	}
}

// standIn is a program that prints an expression, which may use the package of that path.
func standIn(path, expression string) clusters.Program {
	return clusters.Program{Name: "words", Module: library, Main: fmt.Sprintf("package main\nimport %q\nfunc main() { print(%s) }", path, expression)}
}

func TestMainIsBuiltAgainstEachVersionOfALibrary(t *testing.T) {
	w := newWorld(t)
	w.publish(library, "v1.0.0", librarySource("one"))
	w.publish(library, "v1.1.0", librarySource("two"))
	store := w.open("module")
	plain, loud := standIn(library, "words.Word"), standIn(library, `words.Word + "!"`)

	first := w.get(store, plain, "v1.0.0")
	w.Expect(w.output(first)).To(Equal("one"))
	w.Expect(first.StandIn).To(BeTrue())
	w.Expect(first.Source).To(MatchRegexp(`^Go module example.com/words@v1.0.0 under the stand-in main [0-9a-f]{12}$`))
	w.Expect(w.output(w.get(store, plain, "v1.1.0"))).To(Equal("two"))
	w.Expect(w.output(w.get(store, loud, "v1.0.0"))).To(Equal("one!"), "another main is another entry of the cache")
	w.Expect(store.Resolve(t.Context(), plain, clusters.StandIn)).Error().To(MatchError(ContainSubstring("name a version of " + library)))

	// A later run finds it, by version or by digest, without Go.
	t.Setenv("PATH", "")
	later := w.open("module")
	w.Expect(w.get(later, plain, "v1.0.0")).To(Equal(first))
	pin, err := later.Recorded(plain, first)
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(later.Fetch(t.Context(), pin)).To(Equal(first))
}

func TestMainThatWouldNotTestTheVersionIsRefused(t *testing.T) {
	w := newWorld(t)
	w.publish(library, "v1.0.0", librarySource("one"))
	w.publish(library, "v1.1.0", librarySource("two"))
	const wrapper = "example.com/wrapper"
	w.publish(wrapper, "v1.0.0", map[string]string{
		"go.mod":     "module " + wrapper + "\ngo 1.22\nrequire " + library + " v1.1.0\n",
		"wrapper.go": "package wrapper\nimport \"" + library + "\"\nconst Word = words.Word",
	})
	w.write(filepath.Join(w.proxy, wrapper, "@v/list"), "v1.0.0\n")
	store := w.open("module")
	for want, program := range map[string]clusters.Program{
		"needs example.com/words v1.1.0": standIn(wrapper, "wrapper.Word"),
		"links nothing of":               standIn("math", "math.Pi"),
		"main.go:3:":                     standIn(library, "words.Missing"),
	} {
		w.Expect(store.Get(t.Context(), program, "v1.0.0")).Error().To(MatchError(ContainSubstring(want)))
	}
	w.Expect(store.List()).To(BeEmpty())
}

func TestMainIsBuiltAgainstACheckout(t *testing.T) {
	w, dir := newWorld(t), t.TempDir()
	for name, content := range librarySource("uncommitted") {
		w.write(filepath.Join(dir, name), content)
	}
	binary := w.get(w.open("module"), standIn(library, "words.Word"), dir)
	w.Expect(w.output(binary)).To(Equal("uncommitted"))
	w.Expect(binary.StandIn).To(BeTrue())
	w.Expect(binary.Source).To(HavePrefix("source checkout under the stand-in main "))
	w.Expect(os.ReadDir(dir)).To(HaveLen(2), "nothing is added to the checkout")
}
