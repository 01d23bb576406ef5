package inventory

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// Stack is the content of a stack file.
type Stack struct {
	Version    int                  `yaml:"version"`
	Kubernetes *Component           `yaml:"kubernetes,omitempty"`
	Subjects   map[string]Component `yaml:"subjects,omitempty"`
}

// Component is Kubernetes, or a subject.
type Component struct {
	Version      string          `yaml:"version,omitempty"`
	FeatureGates map[string]bool `yaml:"featureGates,omitempty"`
	Config       map[string]any  `yaml:"config,omitempty"`
	Args         []string        `yaml:"args,omitempty"`
}

var release = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$`)

// Stack returns the stack, and notes on what it could not tell or left out.
func (inv *Inventory) Stack() (_ Stack, notes []string, err error) {
	stack := Stack{Version: 1, Kubernetes: inv.kubernetes(), Subjects: map[string]Component{}}
	if kubelets := oldestFirst(inv.kubelets); len(kubelets) > 0 {
		stack.Subjects["kubelet"] = Component{Version: kubelets[0]}
		if len(kubelets) > 1 {
			inv.Note("kubelet: the nodes run %s, and this is the oldest", strings.Join(kubelets, ", "))
		}
		inv.Note("kubelet: its own feature gates and arguments are not in the API")
	} else {
		inv.Note("kubelet: no Node gave its version, so it is taken to be that of Kubernetes")
	}
	for _, name := range slices.Sorted(maps.Keys(inv.programs)) {
		if name == apiServer {
			continue
		}
		if component := inv.subject(name); component.Version != "" {
			stack.Subjects[name] = component
		}
	}
	for _, name := range []string{controllerManager, scheduler} {
		if inv.programs[name] == nil {
			inv.Note("%s: no pod of it was seen, so it is taken to have the version of Kubernetes and default settings", name)
		}
	}
	if inv.hasWorkloads {
		inv.Note("subjects are known by their images' names, so one that was renamed, or was not among the objects, is missing")
	} else {
		inv.Note("no Pod, Deployment or DaemonSet was read, so every controller is missing")
	}
	if stack.Kubernetes == nil && len(stack.Subjects) == 0 {
		return stack, inv.notes, errors.New("nothing that was read shows a stack. `kubectl get nodes,deployments,daemonsets,pods,configmaps -A -o yaml` saves what does")
	}
	return stack, inv.notes, nil
}

func (inv *Inventory) kubernetes() *Component {
	var c Component
	if inv.programs[apiServer] != nil {
		p := inv.oldest(apiServer)
		c.Version = p.version()
		c.FeatureGates = inv.gatesOf(apiServer, p)
	} else {
		inv.Note("kubernetes: its feature gates are unknown, since no pod of kube-apiserver was seen, as on a managed cluster")
	}
	kubelets := oldestFirst(inv.kubelets)
	switch {
	case release.MatchString(inv.Server):
		c.Version = inv.Server
	case c.Version != "":
	case len(kubelets) > 0:
		c.Version = kubelets[len(kubelets)-1]
		inv.Note("kubernetes: this is the newest kubelet's version, and the API server may be newer: check it with `kubectl version`")
	default:
		inv.Note("kubernetes: its version is unknown: add it from `kubectl version`, with any feature gates")
		return nil
	}
	return &c
}

func (inv *Inventory) subject(name string) Component {
	p := inv.oldest(name)
	if name == nvidiaDRA {
		inv.Note("%s: wedge pulls this image, and runs it with arguments of its own", name)
		return Component{Version: "image://" + p.container.Image}
	}
	if p.version() == "" {
		inv.Note("%s: left out, since the image %s of %s does not show a release: add it with its version", name, p.container.Image, p.object)
		return Component{}
	}
	c := inv.settingsOf(name, p)
	c.Version = p.version()
	return c
}

// version is the release that the image's tag names, or "".
func (p program) version() string {
	if _, tag := splitImage(p.container.Image); release.MatchString(tag) {
		return tag
	}
	return ""
}

// oldest picks among a subject's programs, since a stack has one of each.
func (inv *Inventory) oldest(name string) program {
	programs := inv.programs[name]
	chosen := slices.MinFunc(programs, func(a, b program) int { return compareVersions(a.version(), b.version()) })
	var others []string
	for _, p := range programs {
		// API servers differ in their addresses, and the DRA driver's image holds several programs.
		if p.container.Image != chosen.container.Image || name != nvidiaDRA && !slices.Equal(p.portable(), chosen.portable()) {
			others = append(others, fmt.Sprintf("%s (%s)", p.object, p.container.Image))
		}
	}
	if others != nil {
		inv.Note("%s: this is from %s, the oldest. It has another version or other arguments in %s", name, chosen.object, strings.Join(others, ", "))
	}
	return chosen
}

func oldestFirst(versions map[string]bool) []string {
	releases := slices.DeleteFunc(slices.Sorted(maps.Keys(versions)), func(v string) bool { return !release.MatchString(v) })
	slices.SortStableFunc(releases, compareVersions)
	return releases
}

// compareVersions puts what is no version last.
func compareVersions(a, b string) int {
	x, errA := version.ParseGeneric(a)
	y, errB := version.ParseGeneric(b)
	switch {
	case errA != nil && errB != nil:
		return 0
	case errA != nil:
		return 1
	case errB != nil, x.LessThan(y):
		return -1
	case y.LessThan(x):
		return 1
	}
	return 0
}
