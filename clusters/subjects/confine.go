package subjects

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters/internal/pod"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
	"github.com/wedge-k8s/wedge/internal/ports"
)

// Paths on a replica's own machine.
const (
	machineCertDir    = "/tmp/" + defaultCertDir
	machineKubeconfig = "/etc/wedge/kubeconfig"
	serviceAccountDir = "/var/run/secrets/kubernetes.io/serviceaccount"
)

// adoptPod gives the replica what a pod of the description's Deployment would have.
func (r *replica) adoptPod() error {
	p, err := pod.Of(r.in.objects, r.in.Deployment, r.hostname, r.in.certificate)
	if err != nil {
		return err
	}
	r.args = p.Args
	r.env = p.Env
	r.files = p.Files
	r.credentials = p.Credentials
	r.folders = p.Folders
	r.readyURL = p.Ready
	for mountPath, name := range p.OwnSecrets {
		r.ownSecrets[mountPath] = ownSecret{key: client.ObjectKey{Namespace: p.Namespace, Name: name}, dir: filepath.Join(r.dir, "secrets", name)}
	}
	r.credentials[serviceAccountDir+"/namespace"] = p.Namespace
	r.credentials[serviceAccountDir+"/token"] = r.in.site.Proxy.BearerToken
	r.credentials[serviceAccountDir+"/ca.crt"] = string(r.in.site.Proxy.CAData)

	_, hasPort := r.ports.named[webhookPort]
	if hasPort || len(r.in.webhooks) == 0 {
		return nil
	}
	webhook := r.in.webhooks[0]
	if index := slices.IndexFunc(r.in.objects, webhook.IsService); index >= 0 {
		r.ports.named[webhookPort], err = p.Target(r.in.objects[index], *webhook.Service.Port)
	}
	return err
}

// confine puts the replica's files where it will find them, and returns its
// command within as much of a sandbox as it needs.
func (r *replica) confine(cmd process.Command) (process.Command, error) {
	if r.in.needsMachine() {
		return r.onMachine(cmd)
	}
	if err := errors.Join(writeFiles(r.files), writeFiles(r.credentials)); err != nil {
		return cmd, err
	}
	switch {
	case r.in.needsNetwork():
		return r.inSandbox(cmd, nil)
	case !r.in.Isolate:
		return cmd, nil
	case r.in.canIsolate() != nil:
		logTo(r.in.site, "the ports of %s are open on every interface, since it cannot be kept off the network here: %v", r.in.Name, r.in.canIsolate())
		return cmd, nil
	}
	return r.inSandbox(cmd, nil)
}

func (r *replica) onMachine(cmd process.Command) (process.Command, error) {
	kubeconfig, err := os.ReadFile(r.in.site.Kubeconfig)
	if err != nil {
		return cmd, err
	}
	r.credentials[machineKubeconfig] = string(kubeconfig)
	r.addCertificate(machineCertDir)
	machine := &sandbox.Machine{Hostname: r.hostname, Files: maps.Clone(r.credentials), Disks: map[string]string{}}
	maps.Copy(machine.Files, r.files)
	for _, folder := range r.folders {
		machine.Files[path.Join(folder, ".keep")] = ""
	}
	for mountPath, secret := range r.ownSecrets {
		machine.Disks[mountPath] = secret.dir
	}
	return r.inSandbox(cmd, machine)
}

// inSandbox returns cmd in a network from which it reaches only the proxy. machine may be nil.
func (r *replica) inSandbox(cmd process.Command, machine *sandbox.Machine) (process.Command, error) {
	proxy, err := ports.OfLoopback(r.in.site.Proxy.Host)
	if err != nil {
		return cmd, err
	}
	if r.in.Deployment != "" {
		cmd.OwnEnv = true
		cmd.Env = append([]string{"HOME=" + sandbox.WorkDir, "HOSTNAME=" + r.hostname}, cmd.Env...)
		cmd.Env = append(cmd.Env, "KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT="+strconv.Itoa(proxy))
	}
	r.box, err = sandbox.New(sandbox.Options{
		Dir: filepath.Join(r.dir, "sandbox"), Machine: machine,
		Outbound: []int{proxy}, Inbound: slices.Collect(maps.Keys(r.ports.onHost)), OnHost: r.ports.onHost,
	})
	if err != nil {
		return cmd, err
	}
	return r.box.Command(cmd)
}

func writeFiles(files map[string]string) error {
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}
