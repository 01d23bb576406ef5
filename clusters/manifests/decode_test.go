package manifests

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
)

// Apply needs an API server, and is tested with package envtest's.

func TestDecode(t *testing.T) {
	g := NewWithT(t)
	objects, err := Decode([]byte("# nothing\n---\n{apiVersion: v1, kind: A, size: 9007199254740993}\n---\n\n---\napiVersion: v1\nkind: B\n"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(objects).To(HaveLen(2))
	g.Expect(objects[0].Object["size"]).To(Equal(int64(9007199254740993)))
	g.Expect(objects[1].GetKind()).To(Equal("B"))

	for _, second := range []string{"kind: B", "[a, list]", "a: [", "text"} {
		_, err := Decode([]byte("{apiVersion: v1, kind: A}\n---\n" + second))
		g.Expect(err).To(MatchError(HavePrefix("document 2")), second)
	}
}

func TestReadDir(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(dir, fstest.MapFS{
		"good/b/deep.yml":         {Data: []byte("{apiVersion: v1, kind: B}")},
		"good/a.yaml":             {Data: []byte("{apiVersion: v1, kind: A}")},
		"good/kustomization.yaml": {Data: []byte("resources: [a.yaml]")},
		"empty/README.md":         {},
		"bad/broken.yaml":         {Data: []byte("a: [")},
	})).To(Succeed())
	g.Expect(ReadDir(dir + "/good")).To(HaveExactElements(HaveField("GetKind()", "A"), HaveField("GetKind()", "B")))
	g.Expect(ReadDir(dir + "/good/a.yaml")).To(HaveLen(1))
	for folder, want := range map[string]string{"empty": "holds no manifests", "bad": "broken.yaml: document 1", "absent": "no such file"} {
		g.Expect(ReadDir(dir + "/" + folder)).Error().To(MatchError(ContainSubstring(want)))
	}
}

func TestDecodeTakesFilesAsWindowsSavesThem(t *testing.T) {
	const clean = "---\napiVersion: v1\nkind: ConfigMap\ndata:\n  text: |\n    one\n    two\n---\n{\"apiVersion\": \"v1\", \"kind\": \"Secret\"}\n"
	g := NewWithT(t)
	want, err := Decode([]byte(clean))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(want).To(HaveLen(2))
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	g.Expect(err).NotTo(HaveOccurred())
	for name, text := range map[string]string{"CRLF": windows, "CR": strings.ReplaceAll(clean, "\n", "\r"), "UTF-8 with a mark": "\ufeff" + windows, "UTF-16": utf16} {
		g.Expect(Decode([]byte(text))).To(Equal(want), name)
	}
}
