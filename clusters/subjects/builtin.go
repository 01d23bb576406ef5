package subjects

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
)

// New returns the subject that d describes.
func New(d Description) (clusters.Subject, error) {
	return clusters.Subject{}, errors.New("described subjects cannot be run yet")
}

// Discover describes the controller whose checkout is dir.
func Discover(dir string) (Description, error) {
	return Description{}, errors.New("checkouts cannot be described yet")
}

// Builtins returns the names that [Builtin] knows.
func Builtins() []string {
	return []string{"karpenter", "kube-controller-manager", "kube-scheduler", "kueue"}
}

// Builtin returns one of this package's subjects by name, with settings.
func Builtin(name string, settings Settings) (clusters.Subject, error) {
	switch name {
	case "karpenter":
		return Karpenter(), nil
	case "kube-controller-manager":
		return ControllerManager(settings.Controllers...), nil
	case "kube-scheduler":
		return Scheduler(), nil
	case "kueue":
		return Kueue(), nil
	}
	return clusters.Subject{}, fmt.Errorf("no subject named %q is built in: there are %s", name, strings.Join(Builtins(), ", "))
}

// Helpers returns the [clusters.Subject.Helpers] of every subject that this package makes.
func Helpers() map[string]func(args []string) int { return sandbox.Helpers() }
