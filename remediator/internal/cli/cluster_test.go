package cli_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/internal/selfexec"
	"github.com/wedge-k8s/wedge/internal/testbed"
	"github.com/wedge-k8s/wedge/remediator/internal/cli"
)

func TestMain(m *testing.M) {
	selfexec.Run(subjects.Helpers())
	ctrllog.SetLogger(logr.Discard())
	os.Exit(m.Run())
}

// TestWithRealControllers has kube-controller-manager, kube-scheduler, Kueue and
// Karpenter get into each state, and asks why on the live victim. No kubelet
// runs: the states write what one would report.
func TestWithRealControllers(t *testing.T) {
	b := startBed(t)
	states := readStates(t)
	// Most states take the controllers some seconds, so all are entered before any is judged.
	for _, last := range []bool{false, true} {
		batch := slices.DeleteFunc(slices.Clone(states), func(s state) bool { return s.Last != last })
		for _, s := range batch {
			b.enter(t, s)
		}
		for _, s := range batch {
			t.Run(s.Name, func(t *testing.T) { b.judge(t, s) })
		}
	}
	t.Run("scan", func(t *testing.T) { b.testScan(t, states) })
	t.Run("roles", b.testRoles)
	t.Run("secrets", b.testSecrets)
}

func (b *bed) judge(t *testing.T, s state) {
	if s.Healthy {
		if status, out := b.unwedge(t, "why", s.Why, "-n", s.namespace); status != 0 || !strings.Contains(out, "It is waiting, and nothing that was read is wrong.") {
			t.Errorf("exit status %d:\n%s", status, out)
		}
		return
	}
	eventually(t, func() (bool, string) {
		status, out := b.unwedge(t, "why", s.Why, "-n", s.namespace, "-o", "json")
		var document struct{ Findings json.RawMessage }
		_ = json.NewDecoder(strings.NewReader(out)).Decode(&document) // out is shown if it has no findings
		lacks := func(text string) bool { return !bytes.Contains(document.Findings, []byte(text)) }
		return status == 1 && !slices.ContainsFunc(s.Says, lacks), out
	})
	if testing.Verbose() {
		_, out := b.unwedge(t, "why", s.Why, "-n", s.namespace)
		t.Log("\n" + out)
	}
}

func (b *bed) testScan(t *testing.T, states []state) {
	status, out := b.unwedge(t, "scan", "-o", "json")
	var document struct{ Findings json.RawMessage }
	check(t, json.Unmarshal([]byte(out), &document))
	for _, s := range states {
		if found := bytes.Contains(document.Findings, []byte(s.namespace)); status != 1 || found == s.Healthy {
			t.Errorf("%s: exit status %d, and found is %t:\n%s", s.Name, status, found, document.Findings)
		}
		if s.Healthy {
			b.expect(t, 0, []string{"Nothing is stuck in what was read."}, "scan", "-n", s.namespace)
		}
	}
	b.expect(t, 2, []string{`the namespace "typo" does not exist`}, "scan", "-n", "typo")
	b.expect(t, 2, []string{"pod/nobody does not exist"}, "why", "pod/nobody")
	b.expect(t, 0, []string{"too young to judge", "*.metrics.example.com"}, "scan", "--min-age", "1000h", "-n", states[0].namespace)
	b.expect(t, 0, []string{"Nothing to repair"}, "fix", "--backup", t.TempDir())
}

func (b *bed) testRoles(t *testing.T) {
	const victim = "state-00"
	b.bind(t, "repairer", "clusterrole.yaml")
	eventually(t, func() (bool, string) {
		status, out := b.unwedge(t, "scan", "--as", "repairer", "-n", victim, "--all")
		return status == 0 && strings.Contains(out, "persistentvolumeclaims") && strings.Contains(out, "(forbidden)"), out
	})
	b.expect(t, 2, []string{"is not in what could be read"}, "why", "pvc/data", "-n", victim, "--as", "repairer")

	b.bind(t, "on-call", "diagnose-role.yaml")
	eventually(t, func() (bool, string) {
		status, out := b.unwedge(t, "scan", "--as", "on-call", "-o", "json")
		return status == 1 && strings.Contains(out, "counts as a user") && !strings.Contains(out, `"fetch": [`) && !strings.Contains(out, `"errors"`), out
	})
}

// testSecrets reads every answer that unwedge gets while it follows a namespace to a Secret.
func (b *bed) testSecrets(t *testing.T) {
	target, err := url.Parse(b.admin.Host)
	check(t, err)
	relay := &httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		request.SetURL(target)
		request.Out.Header.Del("Accept-Encoding") // so that the answers can be searched
	}}
	relay.Transport, err = rest.TransportFor(b.admin)
	check(t, err)
	var mu sync.Mutex
	var answers bytes.Buffer
	relay.ModifyResponse = func(response *http.Response) error {
		body, err := io.ReadAll(response.Body)
		response.Body = io.NopCloser(bytes.NewReader(body))
		mu.Lock()
		defer mu.Unlock()
		answers.Write(body)
		return err
	}
	server := httptest.NewServer(relay)
	defer server.Close()
	b.expect(t, 1, []string{"vault.acme.io/revoke (probably"}, "scan", "--kubeconfig", os.DevNull, "--server", server.URL, "-o", "json")
	mu.Lock()
	defer mu.Unlock()
	if text := answers.String(); !strings.Contains(text, "vault.acme.io/revoke") || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte("canary-canary"))) {
		t.Error("unwedge must get a Secret's finalizers, and not its data")
	}
}

// bed is a control plane with the four controllers.
type bed struct {
	admin      *rest.Config
	kubeconfig string
	client     client.Client
	mapper     meta.RESTMapper
}

func startBed(t *testing.T) *bed {
	cluster := testbed.Start(t, clusters.Spec{DRA: true})
	b := &bed{admin: rest.CopyConfig(cluster.Config()), kubeconfig: testbed.Kubeconfig(t, cluster.Config())}
	b.admin.QPS = -1
	b.admin.WarningHandler = rest.NoWarnings{}
	kubernetes := cluster.Spec().Kubernetes
	manager := subjects.ControllerManager("namespace-controller", "garbage-collector-controller", "persistentvolumeclaim-protection-controller",
		"job-controller", "deployment-controller", "replicaset-controller", "disruption-controller", "resourceclaim-controller")
	for _, s := range []struct {
		clusters.Subject
		version string
	}{{subjects.Kueue(), "v0.17.8"}, {subjects.Karpenter(), "v1.0.2"}, {subjects.Scheduler(), kubernetes}, {manager, kubernetes}} {
		instance, err := s.Install(t.Context(), clusters.Site{
			Cluster: cluster, Binary: testbed.Binary(t, s.Program, s.version), Dir: t.TempDir(), Log: io.Discard, Proxy: cluster.Config(), Kubeconfig: b.kubeconfig,
		})
		check(t, err)
		t.Cleanup(func() { check(t, errors.Join(instance.Err(), instance.Close())) })
		check(t, instance.Start(t.Context()))
	}
	groups, err := restmapper.GetAPIGroupResources(discovery.NewDiscoveryClientForConfigOrDie(b.admin))
	check(t, err)
	b.mapper = restmapper.NewDiscoveryRESTMapper(groups)
	b.client, err = client.New(b.admin, client.Options{Mapper: b.mapper})
	check(t, err)
	return b
}

// bind gives a user one of the shipped roles.
func (b *bed) bind(t *testing.T, user, file string) {
	data, err := os.ReadFile(filepath.Join("..", "..", "deploy", file))
	check(t, err)
	var role rbacv1.ClusterRole
	check(t, yaml.Unmarshal(data, &role))
	check(t, b.client.Create(t.Context(), &role))
	check(t, b.client.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: user},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: "User", Name: user}},
	}))
}

// unwedge runs a command for which no state is too young, unless its own flags say otherwise.
func (b *bed) unwedge(t *testing.T, command string, args ...string) (status int, output string) {
	var out bytes.Buffer
	status = cli.Run(t.Context(), append([]string{"unwedge", command, "--kubeconfig", b.kubeconfig, "--min-age", "0"}, args...), nil, &out, &out)
	return status, out.String()
}

func (b *bed) expect(t *testing.T, want int, says []string, command string, args ...string) {
	t.Helper()
	status, out := b.unwedge(t, command, args...)
	if status != want || slices.ContainsFunc(says, func(text string) bool { return !strings.Contains(out, text) }) {
		t.Errorf("%s %q: exit status %d, want %d and %q:\n%s", command, args, status, want, says, out)
	}
}

// eventually fails with what done last said, if it does not hold in time.
func eventually(t *testing.T, done func() (bool, string)) {
	t.Helper()
	deadline := time.Now().Add(90 * time.Second)
	for {
		ok, said := done()
		if ok {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(said)
		}
		time.Sleep(250 * time.Millisecond)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
