package nvidiadra

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/clusters/internal/remote"
)

const podHelper = "nvidia-dra-pod"

// podFolders are those of node_daemonset.yaml.
func podFolders() folders {
	return folders{
		kubeconfig: remote.Mount + "/kubeconfig", driver: remote.Mount + "/driver",
		registry: "/var/lib/kubelet/plugins_registry", plugins: "/var/lib/kubelet/plugins", cdi: "/var/run/cdi",
	}
}

// pluginPod is the first process of the plugin's container. It starts the plugin
// when wedge says so, and the plugin ends with it.
type pluginPod struct {
	mu      sync.Mutex
	process *os.Process
	// ended is closed once the process is gone.
	ended   chan struct{}
	failure error
}

func runPluginPod([]string) int { return remote.Serve(new(pluginPod)) }

// Start runs a command line, unless the plugin is running or has failed.
func (p *pluginPod) Start(command []string, _ *struct{}) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.process != nil {
		return p.failure
	}
	log, err := os.OpenFile(remote.Mount+"/log", os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), harmlessEnv()...)
	cmd.Stdout = log
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	p.process = cmd.Process
	p.ended = ended
	go func() {
		defer close(ended)
		_ = cmd.Wait()
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.process == cmd.Process {
			p.failure = fmt.Errorf("%s ended: %s", name, cmd.ProcessState)
		}
	}()
	return nil
}

// Stop kills the plugin.
func (p *pluginPod) Stop(bool, *struct{}) error {
	p.mu.Lock()
	process, ended, failure := p.process, p.ended, p.failure
	p.process = nil
	p.mu.Unlock()
	if process != nil {
		_ = process.Kill()
		<-ended
	}
	return failure
}

// Err says how the plugin ended, if it was not told to.
func (p *pluginPod) Err(bool, *struct{}) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failure
}

// Ping asks the plugin who it is.
func (*pluginPod) Ping(bool, *struct{}) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return ping(ctx, podFolders().registry)
}
