package subjects

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/clusters/internal/canary"
)

// ControllerManager is kube-controller-manager running the named controllers,
// such as "resourceclaim-controller", or its default ones if none is named.
//
// It is ready once it has been seen to work: the garbage collector and the
// resource claim, Deployment and ReplicaSet controllers each get a task to do.
func ControllerManager(controllers ...string) clusters.Subject {
	return controllerManager(Settings{Controllers: controllers})
}

func controllerManager(settings Settings) clusters.Subject {
	const name = "kube-controller-manager"
	controllers := slices.Clone(settings.Controllers)
	if len(controllers) == 0 {
		controllers = []string{"*"}
	}
	return clusters.Subject{
		Program:  binaries.Kubernetes(name),
		Skew:     1,
		Replaces: controllers,
		With:     overridable(name, settings),
		Inotify:  settings.replicas(),
		Install: func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
			in, err := component(name, settings, site)
			if err != nil {
				return nil, err
			}
			in.Args = append(in.Args,
				"--controllers="+literal(strings.Join(controllers, ",")),
				// The default is a folder of the host, which it would make.
				"--flex-volume-plugin-dir={{dir}}/flexvolume",
			)
			in.working, err = canary.Controllers(site.Cluster.Config(), controllers)
			if err != nil {
				return nil, err
			}
			return install(ctx, in)
		},
	}
}

// Scheduler is kube-scheduler with its default profile. It is ready once it has judged a pod.
func Scheduler() clusters.Subject { return scheduler(Settings{}) }

func scheduler(settings Settings) clusters.Subject {
	const name = "kube-scheduler"
	return clusters.Subject{
		Program:  binaries.Kubernetes(name),
		Skew:     1,
		Replaces: []string{name},
		With:     overridable(name, settings),
		Install: func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
			in, err := component(name, settings, site)
			if err != nil {
				return nil, err
			}
			profile := corev1.DefaultSchedulerName
			if len(settings.Config) > 0 {
				profile, err = configureScheduler(&in.Description, settings.Config)
				if err != nil {
					return nil, err
				}
			}
			in.working, err = canary.Scheduler(site.Cluster.Config(), profile)
			if err != nil {
				return nil, err
			}
			return install(ctx, in)
		},
	}
}

// configureScheduler adds a configuration file to d, and returns the name of its first profile.
func configureScheduler(d *Description, config map[string]any) (profile string, err error) {
	const base = "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration}"
	// With a file, the scheduler ignores its flags for the connection.
	const connection = "clientConnection: {kubeconfig: '{{kubeconfig}}', qps: 1000, burst: 2000}\n"
	merged, err := mergeConfig([]byte(base), config, map[string]any{"clientConnection": nil, "leaderElection": nil})
	if err != nil {
		return "", err
	}
	d.Files = map[string]string{"config.yaml": literal(string(merged)) + connection}
	d.Args = append(d.Args, "--config={{dir}}/config.yaml")

	var parsed struct {
		Profiles []struct{ SchedulerName string }
	}
	if err := yaml.Unmarshal(merged, &parsed); err != nil || len(parsed.Profiles) == 0 {
		return corev1.DefaultSchedulerName, err
	}
	return cmp.Or(parsed.Profiles[0].SchedulerName, corev1.DefaultSchedulerName), nil
}

// component runs a part of the control plane with no port open and no rate limit to speak of.
func component(name string, settings Settings, site clusters.Site) (installation, error) {
	gates, args, err := settings.gatesAndArgs(site.Args)
	if err != nil {
		return installation{}, err
	}
	site.Args = args
	if _, isSet := gates[draGate]; !isSet && needsDRAGate(site) {
		gates[draGate] = true
	}
	d := settings.describe(name, "kube-system/"+name)
	d.Args = []string{
		"--kubeconfig={{kubeconfig}}", "--leader-elect=" + strconv.FormatBool(d.Lease != ""),
		"--secure-port=0", "--kube-api-qps=1000", "--kube-api-burst=2000",
	}
	if len(gates) > 0 {
		d.Args = append(d.Args, "--feature-gates="+literal(formatGates(gates)))
	}
	return installation{Description: d, site: site}, nil
}

const draGate = "DynamicResourceAllocation"

// needsDRAGate is false from 1.34 on, where the gate is on by itself and will one day be gone.
func needsDRAGate(site clusters.Site) bool {
	release, err := version.ParseGeneric(site.Binary.Version)
	return site.Cluster.Spec().DRA && err == nil && release.Minor() < 34
}
