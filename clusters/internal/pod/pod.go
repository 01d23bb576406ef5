// Package pod works out from a Deployment's manifests what a kubelet would give its controller's container.
package pod

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Pod is what the container is started with.
type Pod struct {
	Namespace string
	Args      []string
	Env       map[string]string
	// Files holds what ConfigMaps are mounted, and Credentials what Secrets are, by absolute path.
	Files, Credentials map[string]string
	// Folders are where other volumes are mounted, which are all empty.
	Folders []string
	// OwnSecrets names, by the folder where it is mounted, each Secret that the
	// manifests leave empty. The controller fills those itself.
	OwnSecrets map[string]string
	// Ready is the readiness probe's URL, if it has one.
	Ready string

	name        string
	template    corev1.PodTemplateSpec
	container   corev1.Container
	objects     []*unstructured.Unstructured
	certificate map[string]string
}

// Of returns a pod, with the given name, of the named Deployment among the objects.
// A mounted Secret that they lack is taken for one that cert-manager would make, and holds the certificate's files.
func Of(objects []*unstructured.Unstructured, deploymentName, podName string, certificate map[string]string) (*Pod, error) {
	deployments := Deployments(objects)
	index := slices.IndexFunc(deployments, func(d *unstructured.Unstructured) bool { return d.GetName() == deploymentName })
	if index < 0 {
		return nil, fmt.Errorf("the manifests have no Deployment %s, but %q", deploymentName, names(deployments))
	}
	var deployment appsv1.Deployment
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(deployments[index].Object, &deployment); err != nil {
		return nil, fmt.Errorf("the Deployment %s: %w", deploymentName, err)
	}
	p := &Pod{
		Namespace: cmp.Or(deployment.Namespace, "default"),
		Env:       map[string]string{}, Files: map[string]string{}, Credentials: map[string]string{}, OwnSecrets: map[string]string{},
		name: podName, template: deployment.Spec.Template, objects: objects, certificate: certificate,
	}
	for _, step := range []func() error{p.chooseContainer, p.setEnv, p.setArgs, p.mountVolumes, p.setReady} {
		if err := step(); err != nil {
			return nil, fmt.Errorf("the Deployment %s: %w", deploymentName, err)
		}
	}
	return p, nil
}

// Deployments returns the Deployments among the objects.
func Deployments(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(objects), func(o *unstructured.Unstructured) bool {
		return o.GetAPIVersion() != "apps/v1" || o.GetKind() != "Deployment"
	})
}

func names(objects []*unstructured.Unstructured) (names []string) {
	for _, object := range objects {
		names = append(names, object.GetName())
	}
	return names
}

// Target returns the container's port to which a port of a Service leads.
func (p *Pod) Target(object *unstructured.Unstructured, port int32) (int, error) {
	var service corev1.Service
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &service); err != nil {
		return 0, err
	}
	for _, offered := range service.Spec.Ports {
		if offered.Port == port {
			return p.portNumber(cmp.Or(offered.TargetPort, intstr.FromInt32(port)))
		}
	}
	return 0, fmt.Errorf("the Service %s has no port %d", service.Name, port)
}

// chooseContainer takes the one that kubectl would, or else kubebuilder's "manager", or else the first.
func (p *Pod) chooseContainer() error {
	containers := p.template.Spec.Containers
	if len(containers) == 0 {
		return errors.New("it has no container")
	}
	wanted := cmp.Or(p.template.Annotations["kubectl.kubernetes.io/default-container"], "manager")
	index := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == wanted })
	p.container = containers[max(index, 0)]
	return nil
}

// setArgs leaves out the first word of the command, whose place the subject's binary takes.
func (p *Pod) setArgs() error {
	words := p.container.Args
	if command := p.container.Command; len(command) > 0 {
		if slices.Contains([]string{"sh", "bash"}, path.Base(command[0])) {
			return errors.New("it runs a shell script, so describe the subject with args, env and files instead")
		}
		words = slices.Concat(command[1:], words)
	}
	for _, word := range words {
		p.Args = append(p.Args, p.expand(word))
	}
	return nil
}

func (p *Pod) setReady() error {
	if p.container.ReadinessProbe == nil || p.container.ReadinessProbe.HTTPGet == nil {
		return nil
	}
	probe := p.container.ReadinessProbe.HTTPGet
	port, err := p.portNumber(probe.Port)
	scheme := strings.ToLower(string(cmp.Or(probe.Scheme, corev1.URISchemeHTTP)))
	p.Ready = fmt.Sprintf("%s://127.0.0.1:%d/%s", scheme, port, strings.TrimPrefix(probe.Path, "/"))
	return err
}

func (p *Pod) portNumber(port intstr.IntOrString) (int, error) {
	if port.Type == intstr.Int {
		return port.IntValue(), nil
	}
	for _, declared := range p.container.Ports {
		if declared.Name == port.StrVal {
			return int(declared.ContainerPort), nil
		}
	}
	return 0, fmt.Errorf("the container %s has no port named %s", p.container.Name, port.StrVal)
}
