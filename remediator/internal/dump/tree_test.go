package dump

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, name, data string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(data), 0o600))
	return path
}

// tarred writes the files in reverse order, which is not a folder's.
func tarred(t *testing.T, files map[string]string) string {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		must(t, w.WriteHeader(&tar.Header{Name: "./" + name, Size: int64(len(files[name])), Mode: 0o600}))
		_, err := w.Write([]byte(files[name]))
		must(t, err)
	}
	must(t, w.Close())
	return data.String()
}

// packings returns the paths of the same files as a folder and as each kind of archive.
func packings(t *testing.T, files map[string]string) map[string]string {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	folder := t.TempDir()
	must(t, os.CopyFS(folder, tree))
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	must(t, errors.Join(w.AddFS(tree), w.Close()))
	return map[string]string{
		"folder": folder, "zip": save(t, "a.zip", data.String()),
		"tar": save(t, "a.tar", tarred(t, files)), "tar.gz": save(t, "a.tgz", zipped(tarred(t, files))),
	}
}

func with(files map[string]string, name, text string) map[string]string {
	files = maps.Clone(files)
	files[name] = text
	return files
}

func TestFoldersAndArchives(t *testing.T) {
	troubleshoot := map[string]string{
		"b/version.yaml":                                   "apiVersion: troubleshoot.sh/v1beta2\nkind: SupportBundle\n",
		"b/analysis.json":                                  `[{"name": "x"}]`,
		"b/execution-data/summary.txt":                     "done",
		"b/host/broken.json":                               `{"cpu": ***HIDDEN***}`,
		"b/cluster-resources/groups.json":                  `[{"name": "apps"}]`,
		"b/cluster-resources/pvs.json":                     "",
		"b/cluster-resources/pvs-errors.json":              `["forbidden"]`,
		"b/cluster-resources/pods/ml.json":                 `{"kind": "PodList", "apiVersion": "v1", "items": [` + podJSON + "]}",
		"b/cluster-resources/pods/logs/ml/a/c.log":         "hello",
		"b/cluster-resources/custom-resources/x.io/a.json": "[" + nodeJSON + "]",
		"b/cluster-resources/custom-resources/x.io/a.yaml": "- token: ***HIDDEN***\n",
	}
	mustGather := map[string]string{
		"m/timestamp": "today", "m/event-filter.html": "<html>", "m/image/etcd_info/members.json": `{"members": []}`,
		"m/image/namespaces/ml/core/pods.yaml": listOf(item(pod)), "m/image/cluster-scoped-resources/core/nodes/b.yaml": "---\n" + node,
	}
	plain := map[string]string{"namespaces/pods.yaml": pod, "nodes.JSON.gz": zipped(nodeJSON), ".git/config.json": "{", "__MACOSX/._a.yaml": "\x00", "a.log": "x"}
	for name, c := range map[string]struct {
		files map[string]string
		// says is part of a problem, or of an unread part that is not harmless.
		says string
	}{
		"troubleshoot.sh":            {troubleshoot, ""},
		"must-gather":                {mustGather, ""},
		"plain files":                {plain, ""},
		"some pods not collected":    {with(troubleshoot, "b/cluster-resources/pods-errors.json", `{"web": "forbidden"}`), "only some pods"},
		"damage among the objects":   {with(troubleshoot, "b/cluster-resources/pods/web.json", `{"items": [`), "web.json: line 1: the JSON is cut off"},
		"damaged objects at the top": {with(mustGather, "m/more.json", podJSON[:150]), "more.json: line 5"},
		"a stray file beside it":     {with(troubleshoot, "pods.txt", pod), "pods.txt"},
		"side files of no bundle":    {with(plain, "notes.json", `{"a": 1, "b": 2}`), "notes.json: line 1: the object has no kind"},
		"an archive inside":          {with(plain, "more.tar.gz", "x"), "more.tar.gz"},
	} {
		for packing, path := range packings(t, c.files) {
			t.Run(name+"/"+packing, func(t *testing.T) {
				var names []string
				report := ReadAll([]string{path}, nil, func(o objects.Object) { names = append(names, o.Metadata().Name) })
				slices.Sort(names)
				if !slices.Equal(names, []string{"a", "b"}) {
					t.Errorf("read %q, want a and b", names)
				}
				said, accounted := "", report.Files
				for _, problem := range report.Problems {
					said += problem.Error()
				}
				for _, u := range report.Unread {
					accounted += u.Files
					if !u.Harmless {
						said += u.String()
					}
				}
				if !strings.Contains(said, c.says) || report.Whole() != (c.says == "") {
					t.Errorf("it says %q, want %q", said, c.says)
				}
				if accounted != len(c.files) {
					t.Errorf("%d of %d files are accounted for: %+v", accounted, len(c.files), report)
				}
			})
		}
	}
}

func TestBadArchivesAreRefused(t *testing.T) {
	files := map[string]string{"pod.yaml": pod}
	whole := zipped(tarred(t, files))
	// Gzip's members may follow one another, which makes a bomb cheap to build.
	var header bytes.Buffer
	must(t, tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "a.log", Size: 1 << 40}))
	bomb := zipped(header.String()) + strings.Repeat(zipped(strings.Repeat("\x00", 8<<20)), 1000)
	for name, c := range map[string]struct{ data, want string }{
		"cut off":        {whole[:len(whole)-6], "cut off"},
		"two in one":     {whole + whole, "more after the end of the archive"},
		"a bomb":         {bomb, "more than 500 times its size"},
		"half a zip":     {"PK\x03\x04 and so on", "damaged or cut off"},
		"no object file": {tarred(t, map[string]string{"a.txt": pod}), "the archive has no .yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			report := ReadAll([]string{save(t, "a", c.data)}, nil, func(objects.Object) {})
			if err := errors.Join(report.Problems...); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
