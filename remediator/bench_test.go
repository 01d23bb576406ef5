//go:build unix

package remediator_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/manifests"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/internal/testbed"
	"github.com/wedge-k8s/wedge/remediator/internal/rules/rulestest"
)

// The benchmarks time real processes, beside kubectl or Python doing the same job:
//
//	go test ./remediator -run '^$' -bench . -benchtime 1x -timeout 30m

// cost is what some processes took.
type cost struct {
	wall, cpu time.Duration
	// peak is in bytes. On Linux it is never less than this process had when it started them.
	peak int64
}

// run adds a command that must succeed, and returns its last words.
func (c *cost) run(b *testing.B, in io.Reader, program string, args ...string) string {
	return c.runExpecting(b, 0, in, program, args...)
}

func (c *cost) runExpecting(b *testing.B, status int, in io.Reader, program string, args ...string) string {
	var out tail
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, &out, &out
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != status {
		b.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	c.wall += time.Since(start)
	c.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	c.peak = max(c.peak, peak)
	return string(out)
}

type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-4000, 0):]
	return len(p), nil
}

func (c cost) report(b *testing.B, who string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(c.wall.Seconds(), who+"-s")
	b.ReportMetric(c.cpu.Seconds(), who+"-cpu-s")
	b.ReportMetric(float64(c.peak)/(1<<20), who+"-MiB")
}

// programs returns unwedge as it ships, and kubectl.
func programs(b *testing.B) (unwedge, kubectl string) {
	unwedge = filepath.Join(b.TempDir(), "unwedge")
	new(cost).run(b, nil, "go", "build", "-ldflags=-s -w", "-o", unwedge, "../cmd/unwedge")
	return unwedge, testbed.Binary(b, binaries.Kubernetes("kubectl"), binaries.DefaultKubernetes).Path
}

// podText returns the sample pod as compact JSON.
func podText(b *testing.B) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", "pod.yaml"))
	check(b, err)
	data, err = yaml.YAMLToJSON(data)
	check(b, err)
	return data
}

func writePods(w io.Writer, pod []byte, from, to int, separator string) {
	buffered, parts := bufio.NewWriter(w), bytes.Split(pod, []byte("NUMBER"))
	for i := from; i < to; i++ {
		if i > from {
			_, _ = buffered.WriteString(separator)
		}
		_, _ = buffered.Write(bytes.Join(parts, fmt.Appendf(nil, "%06d", i)))
	}
	_ = buffered.Flush() // a reader that has gone fails the benchmark by itself
}

// comparePods scans two numbers of pods. The peer gets only the smaller: it needs gigabytes for the larger.
func comparePods(b *testing.B, peer string, scan func(b *testing.B, c *cost, pods int) string, baseline func(b *testing.B, c *cost, pods int)) {
	for _, pods := range []int{15_000, 150_000} {
		b.Run(fmt.Sprint(pods, "-pods"), func(b *testing.B) {
			var ours, theirs cost
			if out := scan(b, &ours, pods); !strings.Contains(out, "Nothing is stuck") {
				b.Fatal(out)
			}
			ours.report(b, "unwedge")
			if pods == 15_000 {
				baseline(b, &theirs, pods)
				theirs.report(b, peer)
				b.ReportMetric(float64(ours.cpu)/float64(theirs.cpu), "times-its-cpu")
			}
		})
	}
}

// BenchmarkLiveScan lists pods from a paging server on loopback. It stands in
// for an API server, which would need gigabytes to hold them.
func BenchmarkLiveScan(b *testing.B) {
	unwedge, kubectl := programs(b)
	pod := podText(b)
	serve := func(b *testing.B, pods int) []string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if r.URL.Path != "/api/v1/pods" {
				fmt.Fprint(w, map[string]string{
					"/api":    `{"kind": "APIVersions", "versions": ["v1"]}`,
					"/apis":   `{"kind": "APIGroupList"}`,
					"/api/v1": `{"kind": "APIResourceList", "groupVersion": "v1", "resources": [{"name": "pods", "kind": "Pod", "namespaced": true, "verbs": ["list"]}]}`,
				}[r.URL.Path])
				return
			}
			from, _ := strconv.Atoi(r.FormValue("continue"))
			to, next := pods, ""
			if limit, _ := strconv.Atoi(r.FormValue("limit")); limit > 0 && from+limit < pods {
				to, next = from+limit, strconv.Itoa(from+limit)
			}
			fmt.Fprintf(w, `{"kind": "PodList", "apiVersion": "v1", "metadata": {"continue": %q}, "items": [`, next)
			writePods(w, pod, from, to, ",")
			fmt.Fprint(w, "]}")
		}))
		b.Cleanup(server.Close)
		return []string{"--kubeconfig", os.DevNull, "--server", server.URL}
	}
	comparePods(b, "kubectl", func(b *testing.B, c *cost, pods int) string {
		return c.run(b, nil, unwedge, append([]string{"scan"}, serve(b, pods)...)...)
	}, func(b *testing.B, c *cost, pods int) {
		c.run(b, nil, kubectl, append(serve(b, pods), "--cache-dir", b.TempDir(), "get", "pods", "-A", "-o", "name")...)
	})
}

// listFormat is a List of pods as kubectl lays it out.
type listFormat struct{ name, head, pod, separator, foot string }

func (f listFormat) pipe(b *testing.B, pods int) io.Reader {
	r, w := io.Pipe()
	b.Cleanup(func() { _ = r.Close() })
	go func() {
		writePods(w, []byte(f.pod), 0, pods, f.separator)
		_ = w.Close()
	}()
	return io.MultiReader(strings.NewReader(f.head), r, strings.NewReader(f.foot))
}

// BenchmarkDumpScan reads one List of pods from a pipe. The peer of both
// formats is Python's json.load, on the JSON.
func BenchmarkDumpScan(b *testing.B) {
	unwedge, _ := programs(b)
	var indented bytes.Buffer
	check(b, json.Indent(&indented, podText(b), "        ", "    "))
	item, err := yaml.JSONToYAML(fmt.Appendf(nil, "[%s]", podText(b)))
	check(b, err)
	asJSON := listFormat{"json", `{"apiVersion": "v1", "items": [`, indented.String(), ",\n", `], "kind": "List"}`}
	asYAML := listFormat{"yaml", "apiVersion: v1\nitems:\n", strings.Replace(string(item), "48NUMBER", `"48NUMBER"`, 1), "", "kind: List\n"}
	for _, format := range []listFormat{asJSON, asYAML} {
		b.Run(format.name, func(b *testing.B) {
			comparePods(b, "python", func(b *testing.B, c *cost, pods int) string {
				b.ReportMetric(float64(len(format.pod)*pods)/(1<<20), "input-MiB")
				return c.run(b, format.pipe(b, pods), unwedge, "scan", "--complete", "-f", "-")
			}, func(b *testing.B, c *cost, pods int) {
				c.run(b, asJSON.pipe(b, pods), "python3", "-c", "import json, sys; json.load(sys.stdin)")
			})
		})
	}
}

// BenchmarkZombieScan reads claims that each ask for two device classes, and as many pods that wait for those.
func BenchmarkZombieScan(b *testing.B) {
	const (
		claim = `{"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim", "metadata": {"namespace": "ml", "name": "%s-%d" %s}, "status": {%s},
			"spec": {"devices": {"requests": [{"exactly": {"deviceClassName": "gpu"}}, {"exactly": {"deviceClassName": "nic"}}]}}}`
		deleted = `, "deletionTimestamp": "2020-01-01T00:00:00Z", "finalizers": ["resource.kubernetes.io/delete-protection"]`
		pod     = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "ml", "name": "next-%d"},
			"spec": {"resourceClaims": [{"name": "c", "resourceClaimName": "next-%[1]d"}]}, "status": {"phase": "Pending"}}`
	)
	unwedge, _ := programs(b)
	for _, claims := range []int{1_500, 6_000, 60_000} {
		b.Run(fmt.Sprint(claims, "-claims"), func(b *testing.B) {
			var dump bytes.Buffer
			for i := range claims {
				fmt.Fprintf(&dump, claim, "zombie", i, deleted, `"allocation": {}, "reservedFor": [{"resource": "pods", "name": "gone"}]`)
				fmt.Fprintf(&dump, claim, "next", i, "", "")
				fmt.Fprintf(&dump, pod, i)
			}
			var ours cost
			if out := ours.runExpecting(b, 1, &dump, unwedge, "scan", "--complete", "-f", "-"); !strings.Contains(out, fmt.Sprint(claims, " confirmed")) {
				b.Fatal(out)
			}
			ours.report(b, "unwedge")
		})
	}
}

// BenchmarkGhostRepair deletes the ghost pods of one node from a real API server.
func BenchmarkGhostRepair(b *testing.B) {
	unwedge, _ := programs(b)
	bed := startBed(b)
	kubeconfig := testbed.Kubeconfig(b, bed.admin)
	for _, ghosts := range []int{200, 800} {
		b.Run(fmt.Sprint(ghosts, "-pods"), func(b *testing.B) {
			w := bed.stuck(b, "ghost-pod", "stuck")
			w.copyGhost(ghosts - 1)
			var ours cost
			out := ours.run(b, nil, unwedge, "fix", "--apply", "--kubeconfig", kubeconfig, "--min-age", "0", "--max", "1000", "--backup", b.TempDir())
			if !strings.Contains(out, fmt.Sprint(ghosts, " repaired, 0 left")) {
				b.Fatal(out)
			}
			ours.report(b, "unwedge")
		})
	}
}

// BenchmarkRepair clears 800 NodeClaims from a real API server, under Karpenter's own validation.
func BenchmarkRepair(b *testing.B) {
	const claims = 800
	unwedge, kubectl := programs(b)
	bed := startBed(b)
	crds, err := manifests.ReadDir(filepath.Join(testbed.Binary(b, subjects.Karpenter().Program, "v1.0.1").Manifests, "pkg", "apis", "crds"))
	check(b, err)
	check(b, manifests.Apply(b.Context(), bed.admin, crds...))
	kubeconfig, cache := testbed.Kubeconfig(b, bed.admin), b.TempDir()
	plant := func(prefix string) {
		for i := range claims {
			all, _ := rulestest.Named(b, "stuck-nodeclaim", "stuck").Objects(b, fmt.Sprint(prefix, i))
			claim, status := all[0], all[0].Object["status"]
			claim.SetDeletionTimestamp(nil)
			claim.SetUID("")
			check(b, bed.client.Create(b.Context(), claim))
			check(b, unstructured.SetNestedField(claim.Object, status, "status"))
			check(b, bed.client.Status().Update(b.Context(), claim))
			check(b, bed.client.Delete(b.Context(), claim))
		}
	}

	var ours, theirs cost
	plant("ours-")
	start := serverCPU(b, bed.admin)
	out := ours.run(b, nil, unwedge, "fix", "--apply", "--kubeconfig", kubeconfig, "--min-age", "0", "--max", "1000", "--backup", b.TempDir())
	if !strings.Contains(out, "800 repaired, 0 left") {
		b.Fatal(out)
	}
	b.ReportMetric(serverCPU(b, bed.admin)-start, "unwedge-server-cpu-s")
	plant("theirs-")
	start = serverCPU(b, bed.admin)
	for i := range claims {
		theirs.run(b, nil, kubectl, "--kubeconfig", kubeconfig, "--cache-dir", cache,
			"patch", "nodeclaim", fmt.Sprint("theirs-", i), "--type", "merge", "-p", `{"metadata": {"finalizers": null}}`)
	}
	b.ReportMetric(serverCPU(b, bed.admin)-start, "kubectl-server-cpu-s")
	ours.report(b, "unwedge")
	theirs.report(b, "kubectl")
	b.ReportMetric(float64(theirs.wall)/float64(ours.wall), "times-faster")
}

// serverCPU returns the seconds of CPU that the API server has used so far.
func serverCPU(b *testing.B, config *rest.Config) (seconds float64) {
	metrics, err := discovery.NewDiscoveryClientForConfigOrDie(config).RESTClient().Get().AbsPath("/metrics").DoRaw(b.Context())
	check(b, err)
	_, value, _ := strings.Cut(string(metrics), "\nprocess_cpu_seconds_total ")
	_, err = fmt.Sscan(value, &seconds)
	check(b, err)
	return seconds
}
