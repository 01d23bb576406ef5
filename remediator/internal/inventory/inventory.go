// Package inventory works out from a cluster's objects which stack it runs, and writes the file that `wedge qualify --stack` reads.
package inventory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// Inventory gathers what objects say of a stack. Make one with [New].
type Inventory struct {
	// Server is the version that the API server gave, if one was asked.
	Server string
	// ConfigMap returns a ConfigMap's data. Unless it is replaced, it looks among the objects that were added.
	ConfigMap func(namespace, name string) (map[string]string, error)

	programs   map[string][]program
	kubelets   map[string]bool
	configMaps map[string]map[string]string
	// hasWorkloads says that a Pod, Deployment or DaemonSet was seen.
	hasWorkloads bool
	notes        []string
}

// program is a container that runs a known subject.
type program struct {
	// object names what it was found in.
	object, namespace string
	container         corev1.Container
	volumes           []corev1.Volume
}

// New returns an empty inventory.
func New() *Inventory {
	inv := &Inventory{programs: map[string][]program{}, kubelets: map[string]bool{}, configMaps: map[string]map[string]string{}}
	inv.ConfigMap = func(namespace, name string) (map[string]string, error) {
		return inv.configMaps[path.Join(namespace, name)], nil
	}
	return inv
}

// Note records something that could not be told, or was left out.
func (inv *Inventory) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(inv.notes, note) {
		inv.notes = append(inv.notes, note)
	}
}

// podSpec is the part of a pod's spec that an inventory reads.
type podSpec struct {
	Containers []corev1.Container
	Volumes    []corev1.Volume
}

// object has the fields of every kind that an inventory reads.
type object struct {
	Metadata struct{ Namespace, Name string }
	Data     map[string]string
	Spec     struct {
		podSpec
		Replicas *int
		Template struct{ Spec podSpec }
	}
	Status struct {
		Phase    corev1.PodPhase
		NodeInfo struct{ KubeletVersion string }
	}
}

// Add takes an object of any kind as JSON, to which it keeps no reference.
func (inv *Inventory) Add(kind objects.Kind, data []byte) {
	const configMap = "ConfigMap"
	isWorkload := kind == objects.KindPod || kind == objects.KindDeployment || kind == objects.KindDaemonSet
	if !isWorkload && kind != objects.KindNode && kind != objects.KindOf("", configMap) {
		return
	}
	var o object
	err := json.Unmarshal(data, &o)
	name := path.Join(o.Metadata.Namespace, o.Metadata.Name)
	switch {
	case err != nil:
		inv.Note("%s %s was not read: %v", kind.Name(), name, err)
	case isWorkload:
		inv.addWorkload(kind.Name()+" "+name, o)
	case o.Status.NodeInfo.KubeletVersion != "":
		inv.kubelets[o.Status.NodeInfo.KubeletVersion] = true
	case hasConfiguration(o.Data):
		inv.configMaps[name] = o.Data
	}
}

// hasConfiguration spares the memory of a cluster's many other ConfigMaps.
func hasConfiguration(data map[string]string) bool {
	for _, text := range data {
		if strings.Contains(text, "config.kueue.x-k8s.io") || strings.Contains(text, "kubescheduler.config.k8s.io") {
			return true
		}
	}
	return false
}

func (inv *Inventory) addWorkload(name string, o object) {
	inv.hasWorkloads = true
	ended := o.Status.Phase == corev1.PodSucceeded || o.Status.Phase == corev1.PodFailed
	if ended || o.Spec.Replicas != nil && *o.Spec.Replicas == 0 {
		return
	}
	for _, spec := range []podSpec{o.Spec.podSpec, o.Spec.Template.Spec} {
		for _, container := range spec.Containers {
			subject := subjectOf(container.Image)
			// A DaemonSet has a like pod on every node.
			same := func(p program) bool {
				return p.container.Image == container.Image && slices.Equal(p.arguments(), program{container: container}.arguments())
			}
			if subject != "" && !slices.ContainsFunc(inv.programs[subject], same) {
				inv.programs[subject] = append(inv.programs[subject], program{name, o.Metadata.Namespace, container, spec.Volumes})
			}
		}
	}
}

const (
	apiServer         = "kube-apiserver"
	controllerManager = "kube-controller-manager"
	scheduler         = "kube-scheduler"
	kueue             = "kueue"
	karpenter         = "karpenter-aws"
	nvidiaDRA         = "nvidia-dra"
)

// subjectOf returns wedge's name for the program in an image, or "". It goes by the end of the repository, which a mirror keeps.
func subjectOf(image string) string {
	repository, _ := splitImage(image)
	repository = "/" + strings.TrimSuffix(strings.TrimSuffix(repository, "-amd64"), "-arm64")
	for _, known := range [][2]string{
		{apiServer, apiServer}, {controllerManager, controllerManager}, {"kueue", kueue}, {"karpenter/controller", karpenter},
		// The scheduler of scheduler-plugins has versions of its own.
		{"scheduler-plugins/kube-scheduler", "scheduler-plugins"}, {scheduler, scheduler},
		{"k8s-dra-driver-gpu", nvidiaDRA}, {"dra-driver-nvidia-gpu", nvidiaDRA}, {"gpu-operator", "gpu-operator"},
		{"jobset", "jobset"}, {"lws", "lws"}, {"mpi-operator", "mpi-operator"}, {"kuberay/operator", "kuberay"},
		{"trainer-controller-manager", "trainer"}, {"training-operator", "training-operator"},
		{"cluster-autoscaler", "cluster-autoscaler"}, {"vc-scheduler", "volcano"},
	} {
		if strings.HasSuffix(repository, "/"+known[0]) {
			return known[1]
		}
	}
	return ""
}

func splitImage(image string) (repository, tag string) {
	image, _, _ = strings.Cut(image, "@")
	folder, last := path.Split(image)
	name, tag, _ := strings.Cut(last, ":")
	return folder + name, tag
}

// arguments returns the program's command line without its own name.
func (p program) arguments() []string {
	if len(p.container.Command) == 0 {
		return p.container.Args
	}
	return slices.Concat(p.container.Command[1:], p.container.Args)
}

// mounted returns the ConfigMap and the key that a file comes from. They are empty for any other file.
func (p program) mounted(file string) (configMap, key string) {
	for _, mount := range p.container.VolumeMounts {
		at := slices.IndexFunc(p.volumes, func(v corev1.Volume) bool { return v.Name == mount.Name && v.ConfigMap != nil })
		rest, isBelow := strings.CutPrefix(path.Join("/", file)+"/", path.Clean(mount.MountPath)+"/")
		if at < 0 || !isBelow {
			continue
		}
		source := p.volumes[at].ConfigMap
		inVolume := path.Join(mount.SubPath, rest)
		for _, item := range source.Items {
			if item.Path == inVolume {
				key = item.Key
			}
		}
		return source.Name, cmp.Or(key, inVolume)
	}
	return "", ""
}
