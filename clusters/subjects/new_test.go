package subjects

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/kustomize"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
	"github.com/wedge-k8s/wedge/internal/selfexec"
)

func TestBadDescriptions(t *testing.T) {
	const module = "example.com/toy"
	const main = `package main; import "example.com/toy/lib"; func main() { lib.Run() }`
	for want, d := range map[string]Description{
		"name: it must be":                  {Name: "../up"},
		"package: it needs a module":        {Package: "./cmd"},
		"package: it must be in the module": {Module: module, Package: "../other"},
		"package: it does not go with main": {Module: module, Package: "./cmd", Main: main},
		"image: it does not go with main":   {Module: module, Image: "example.com/toy", Main: main},
		"main: it needs a module":           {Main: main},
		"main: it is not Go: 2:13: ":        {Module: module, Main: "package main\nfunc main() )"},
		"main: its package must be main":    {Module: module, Main: "package toy"},
		"main: it imports nothing of":       {Module: module + "box", Main: main},
		"module: malformed":                 {Module: "-toolexec=x"},
		"install: its paths are in":         {Install: []string{"config"}},
		"install[1]: it must be a path":     {Module: module, Install: []string{"config", "../etc"}},
		"manifests: document 1":             {Manifests: "kind: Pod"},
		"deployment: it must be among":      {Deployment: "manager"},
		"files.../up: its path":             {Files: map[string]string{"../up": ""}},
		"files.a: template":                 {Files: map[string]string{"a": "{{home}}"}},
		"args[0]: template":                 {Args: []string{"{{.dir}}"}},
		"args[1]: a template can hold only": {Args: []string{"", "{{range 1000000000000}}{{end}}"}},
		"env.KUBECONFIG: wedge sets it":     {Env: map[string]string{"KUBECONFIG": "mine"}},
		"certDir: it must be":               {CertDir: "certs"},
		"ports.webhook: it must be":         {Ports: map[string]int{"webhook": 70000}},
		"ready: it must be a URL":           {Ready: "http://example.com:80/"},
		"replicas: there can be":            {Replicas: 3, Lease: "a/b"},
		"lease: two replicas need it":       {Replicas: 2},
		"lease: its form":                   {Lease: "toy"},
	} {
		if d.Name == "" {
			d.Name = "toy"
		}
		NewWithT(t).Expect(New(d)).Error().To(MatchError(HavePrefix(want)))
	}
}

func TestPackageMayBeRelative(t *testing.T) {
	for given, want := range map[string]string{"": "example.com/toy", ".": "example.com/toy", "./cmd": "example.com/toy/cmd", "example.com/toy/cmd": "example.com/toy/cmd"} {
		NewWithT(t).Expect(New(Description{Name: "toy", Module: "example.com/toy", Package: given})).To(HaveField("Program.Package", want))
	}
}

func TestDiscover(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(Discover(dir)).Error().To(MatchError(ContainSubstring("go.mod")))
	g.Expect(os.CopyFS(dir, os.DirFS("testdata/toy"))).To(Succeed())
	g.Expect(writeFiles(map[string]string{
		filepath.Join(dir, "go.mod"):                   "module example.com/acme/toy/v2",
		filepath.Join(dir, "doc.go"):                   "package toy",
		filepath.Join(dir, "cmd/a-tool/main.go"):       "package main",
		filepath.Join(dir, "cmd/toy-operator/main.go"): "package main",
	})).To(Succeed())
	g.Expect(Discover(dir)).To(Equal(Description{
		Name: "toy", Module: "example.com/acme/toy/v2", Package: "./cmd/toy-operator",
		Install: []string{"config/default"}, Deployment: "toy-controller-manager",
	}))
	g.Expect(os.Remove(filepath.Join(dir, "config/default/certificate.yaml"))).To(Succeed())
	g.Expect(Discover(dir)).Error().To(MatchError(And(HavePrefix("config/default: "), ContainSubstring("certificate.yaml"))))
}

const limitRange = `{apiVersion: v1, kind: LimitRange, metadata: {name: l, namespace: default}}`

func TestDescribedController(t *testing.T) {
	shared := newBench(t)
	shared.Expect(sandbox.CheckMachine(t.Context())).To(Succeed())
	built, err := kustomize.Build("testdata/toy/config/default")
	shared.Expect(err).NotTo(HaveOccurred())
	self, err := os.Executable()
	shared.Expect(err).NotTo(HaveOccurred())
	ourNetwork, err := os.Readlink("/proc/self/ns/net")
	shared.Expect(err).NotTo(HaveOccurred())
	binary := clusters.Binary{Name: "toy", Path: self}
	subject := func(b *bench, d Description) clusters.Subject {
		d.Name = "toy"
		d.Manifests = string(built) + d.Manifests
		described, err := New(d)
		b.Expect(err).NotTo(HaveOccurred())
		return described
	}
	refusal := func(b *bench) string {
		_, err := b.admitted(limitRange)
		b.Expect(err).To(MatchError(ContainSubstring("denied the request")))
		return err.Error()
	}
	spelledOut := Description{
		Files: map[string]string{"conf/toy.conf": "from-a-file"},
		Env:   map[string]string{"GREETING": "{{dir}}"},
		Args:  []string{selfexec.Flag("toy"), "--config={{dir}}/conf/toy.conf", `--webhook-port={{port "webhook"}}`, `--health=127.0.0.1:{{port "health"}}`},
		Ready: `http://127.0.0.1:{{port "health"}}/readyz`,
	}

	t.Run("on the host, ready only once its webhook answers", func(t *testing.T) {
		b := shared.in(t)
		instance := b.start(subject(b, spelledOut), binary)
		b.Expect(refusal(b)).To(And(ContainSubstring("config=from-a-file"), ContainSubstring(ourNetwork)))
		b.Expect(instance.Start(b.patience())).To(MatchError(ContainSubstring("running already")))
		instance.Stop()
		b.Expect(instance.Start(b.patience())).To(Succeed())
		b.Expect(refusal(b)).To(ContainSubstring("config=from-a-file"))

		commandLine, files := instance.(clusters.Configured).Configuration()
		b.Expect(commandLine).To(And(HavePrefix("GREETING=$DIR toy "), ContainSubstring("--config=$DIR/conf/toy.conf")))
		b.Expect(files).To(Equal(map[string]string{"conf/toy.conf": "from-a-file"}))
		_, canFailOver := instance.(clusters.Replicated)
		b.Expect(canFailOver).To(BeFalse())

		b.Expect(b.admin.Get(t.Context(), client.ObjectKey{Namespace: "toy-system", Name: "toy-controller-manager"}, new(corev1.ServiceAccount))).To(Succeed())
		var deployments appsv1.DeploymentList
		b.Expect(b.admin.List(t.Context(), &deployments)).To(Succeed())
		b.Expect(deployments.Items).To(BeEmpty())
		b.Expect(b.logged()).To(ContainSubstring("the Certificate toy-serving-cert is not installed"))
	})

	t.Run("with fixed ports, in a network of its own", func(t *testing.T) {
		b := shared.in(t)
		d := spelledOut
		d.Ports = map[string]int{"webhook": 9443}
		d.Args = d.Args[:2]
		d.Ready = "http://127.0.0.1:8081/readyz"
		b.start(subject(b, d), binary)
		b.Expect(refusal(b)).To(And(ContainSubstring("network=net:["), Not(ContainSubstring(ourNetwork))))
	})

	t.Run("isolated where that can be done", func(t *testing.T) {
		for unavailable, onHost := range map[error]bool{nil: false, errors.New("no namespaces"): true} {
			b := shared.in(t)
			d := Description{Name: "sh", Isolate: true, Args: []string{"-c", "readlink /proc/self/ns/net"}, Ready: spelledOut.Ready}
			site := b.site(clusters.Binary{Path: "/bin/sh"})
			instance := b.installed(install(b.patience(), installation{Description: d, site: site, canIsolate: func() error { return unavailable }}))
			b.Expect(instance.Start(b.patience())).To(MatchError(HavePrefix("sh ended before it was ready")))
			b.Expect(b.logged()).To(ContainSubstring("net:["))
			b.Expect(strings.Contains(b.logged(), ourNetwork)).To(Equal(onHost))
			b.Expect(strings.Contains(b.logged(), "open on every interface")).To(Equal(onHost))
		}
	})

	t.Run("as its Deployment, with cert-manager's Secret and two replicas", func(t *testing.T) {
		b := shared.in(t)
		instance := b.start(subject(b, Description{Deployment: "toy-controller-manager", Replicas: 2}), binary)
		b.Expect(refusal(b)).To(ContainSubstring("config=from-the-configmap greeting=hello-toy-system"))
		for _, next := range []string{"toy-1_", "toy-0_"} {
			b.Expect(instance.(clusters.Replicated).Failover(b.patience())).To(Succeed())
			b.Expect(b.leaseHolder("toy-system", "toy")).To(HavePrefix(next))
			b.Expect(refusal(b)).To(ContainSubstring("config=from-the-configmap"))
		}
		_, files := instance.(clusters.Configured).Configuration()
		b.Expect(files).To(Equal(map[string]string{"/etc/toy/toy.conf": "from-the-configmap"}), "it holds no key or token")
	})

	t.Run("as its Deployment, with a certificate of its own", func(t *testing.T) {
		b := shared.in(t)
		instance := b.start(subject(b, Description{
			Deployment: "toy-controller-manager", Args: []string{"--own-secret=webhook-server-cert"},
			Manifests: "{apiVersion: v1, kind: Secret, metadata: {name: webhook-server-cert, namespace: toy-system}}",
		}), binary)
		b.Expect(refusal(b)).To(ContainSubstring("config=from-the-configmap"))
		first := b.leaseHolder("toy-system", "toy")
		instance.Stop()
		b.Expect(instance.Start(b.patience())).To(Succeed())
		b.Expect(b.leaseHolder("toy-system", "toy")).NotTo(BeElementOf("", first), "ready means that the new process leads")
		b.Expect(refusal(b)).To(ContainSubstring("config=from-the-configmap"))
	})

	t.Run("says what is missing", func(t *testing.T) {
		b := shared.in(t)
		for want, d := range map[string]Description{
			"nothing says where it is served":                     {},
			`no Deployment other, but ["toy-controller-manager"]`: {Deployment: "other"},
		} {
			b.Expect(subject(b, d).Install(b.patience(), b.site(binary))).Error().To(MatchError(ContainSubstring(want)))
		}
		b.installed(subject(b, Description{Skip: []string{"vlimitrange.example.com"}}).Install(b.patience(), b.site(binary)))

		silent := subject(b, Description{Args: []string{"-c", "exec sleep 3600", `{{port "webhook"}}`}})
		instance := b.installed(silent.Install(b.patience(), b.site(clusters.Binary{Path: "/bin/sh"})))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		b.Expect(instance.Start(ctx)).To(MatchError(ContainSubstring("the webhook vlimitrange.example.com does not answer")))
	})
}
