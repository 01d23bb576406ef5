package subjects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
)

// replica is one process of a subject, with all that it is given.
type replica struct {
	in       *installation
	hostname string
	// dir is its folder on the host.
	dir   string
	ports *portTable
	paths variables

	args []string
	env  map[string]string
	// files holds its configuration and credentials its secrets, by the absolute path at which it finds each.
	files, credentials map[string]string
	// folders and ownSecrets are a pod's other mounts, by their paths.
	folders    []string
	ownSecrets map[string]ownSecret
	readyURL   string

	// probe is nil for a subject with no health endpoint.
	probe *probe
	// webhookHostPort is where the host reaches its webhook server.
	webhookHostPort int
	box             *sandbox.Sandbox
	process         *process.Process
}

func newReplica(in *installation, index int) *replica {
	r := &replica{
		in: in, hostname: fmt.Sprintf("%s-%d", in.Name, index), dir: filepath.Join(in.site.Dir, strconv.Itoa(index)), ports: newPortTable(in.Ports),
		env: map[string]string{}, files: map[string]string{}, credentials: map[string]string{}, ownSecrets: map[string]ownSecret{},
	}
	r.paths = variables{dir: r.dir, certDir: filepath.Join(r.dir, defaultCertDir), kubeconfig: in.site.Kubeconfig, port: r.ports.port}
	if in.needsMachine() {
		r.paths.dir = sandbox.WorkDir
		r.paths.certDir = cmp.Or(in.CertDir, machineCertDir)
		r.paths.kubeconfig = machineKubeconfig
	}
	return r
}

// prepare works out the replica's command, and writes its files.
func (r *replica) prepare() error {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	if r.in.Deployment != "" {
		if err := r.adoptPod(); err != nil {
			return err
		}
	}
	if err := r.renderDescription(); err != nil {
		return err
	}
	if err := r.openPorts(); err != nil {
		return err
	}
	r.addCertificate(r.paths.certDir)
	cmd, err := r.confine(r.command())
	if err != nil {
		return err
	}
	r.process = process.New(cmd, r.ready)
	return nil
}

// renderDescription adds the description's own settings to those of the pod, if there is one.
func (r *replica) renderDescription() error {
	var faults []error
	render := func(text string) string {
		rendered, err := r.paths.render(text)
		faults = append(faults, err)
		return rendered
	}
	for _, arg := range r.in.Args {
		r.args = append(r.args, render(arg))
	}
	r.args = append(r.args, r.in.site.Args...)
	for name, value := range r.in.Env {
		r.env[name] = render(value)
	}
	for name, content := range r.in.Files {
		if !path.IsAbs(name) {
			name = path.Join(r.paths.dir, name)
		}
		r.files[name] = render(content)
	}
	r.readyURL = cmp.Or(render(r.in.Ready), r.readyURL)
	return errors.Join(faults...)
}

// openPorts makes sure that the host reaches the replica's health endpoint and webhooks.
func (r *replica) openPorts() error {
	if r.readyURL != "" {
		parsed, err := parseProbe(r.readyURL)
		if err != nil {
			return err
		}
		r.probe = &parsed
		if _, err := r.ports.reach(parsed.port); err != nil {
			return err
		}
	}
	if len(r.in.webhooks) == 0 {
		return nil
	}
	port, ok := r.ports.named[webhookPort]
	if !ok {
		return fmt.Errorf(`its manifests have the webhook %s, and nothing says where it is served: `+
			`name its deployment, pass it {{port "webhook"}}, give ports.webhook, or skip the webhooks`, r.in.webhooks[0].Name)
	}
	var err error
	r.webhookHostPort, err = r.ports.reach(port)
	return err
}

func (r *replica) addCertificate(dir string) {
	for name, content := range r.in.certificate {
		r.credentials[path.Join(dir, name)] = content
	}
}

func (r *replica) command() process.Command {
	cmd := process.Command{Name: r.in.Name, Path: r.in.site.Binary.Path, Args: r.args, Dir: r.dir, Log: r.in.site.Log}
	if len(r.in.webhooks) > 0 && !r.in.needsMachine() {
		// This leads controller-runtime to defaultCertDir.
		cmd.Env = append(cmd.Env, "TMPDIR="+r.dir)
	}
	cmd.Env = append(cmd.Env, environment(r.env)...)
	cmd.Env = append(cmd.Env, "KUBECONFIG="+r.paths.kubeconfig)
	return cmd
}

func environment(variables map[string]string) (env []string) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, name+"="+variables[name])
	}
	return env
}

// ready returns nil once the replica serves, whether or not it leads.
func (r *replica) ready(ctx context.Context) error {
	for _, secret := range r.ownSecrets {
		if err := secret.mount(ctx, r.in.admin); err != nil {
			return err
		}
	}
	if r.probe != nil {
		if err := r.probe.ask(ctx, r.ports.onHost[r.probe.port]); err != nil {
			return err
		}
	}
	return r.in.webhooks.Answer(ctx, r.in.admin, r.webhookHostPort)
}

// close also tidies up after a replica that was never fully prepared.
func (r *replica) close() (err error) {
	if r.process != nil {
		err = r.process.Close()
	}
	if r.box != nil {
		err = errors.Join(err, r.box.Close())
	}
	r.ports.release()
	return err
}
