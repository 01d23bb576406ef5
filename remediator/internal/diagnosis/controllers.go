package diagnosis

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// distinctiveWords returns the words of a finalizer or an API group that may also be in its controller's name.
func distinctiveWords(text string) []string {
	common := []string{
		"com", "org", "dev", "net", "k8s", "kubernetes", "sigs", "app", "apps", "batch", "cluster", "core", "example", "github",
		"finalizer", "finalizers", "cleanup", "clean", "delete", "deletion", "protection", "resource", "resources", "controller", "operator", "manager",
	}
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 || slices.Contains(common, word) })
}

// stoppedController looks for a controller that is named with one of the words.
// It returns nil unless there is one and none that runs. Nothing in Kubernetes
// links a finalizer or a kind to its controller, so this is a guess.
func (w *walk) stoppedController(words []string) *Step {
	type key struct{ words string }
	if len(words) == 0 {
		return nil
	}
	return cached(w, key{strings.Join(words, " ")}, func() *Step {
		var stopped *Step
		for _, o := range w.controllers() {
			if !containsAny(o.Metadata().Name, words...) {
				continue
			}
			switch o := o.(type) {
			case *objects.Pod:
				if o.Status.Ready {
					return nil
				}
				if s := w.explain(o); stopped == nil && s != nil && s.blocked {
					stopped = s
				}
			case *objects.Other:
				if o.Ready > 0 {
					return nil
				}
				if stopped == nil && o.ScaledToZero {
					stopped = fact(o, "may be that controller, and is scaled to zero").do("If it is that controller, scale it up: %s", kubectl("scale", o, "--replicas=1"))
				}
			}
		}
		return stopped
	})
}

// controllers returns the pods and Deployments that are named as controllers are.
func (w *walk) controllers() []objects.Object {
	type key struct{}
	return cached(w, key{}, func() []objects.Object {
		var found []objects.Object
		for _, kind := range []objects.Kind{objects.KindPod, objects.KindDeployment} {
			for _, o := range w.List(kind, "") {
				if containsAny(o.Metadata().Name, "operator", "controller", "karpenter") {
					found = append(found, o)
				}
			}
		}
		return found
	})
}
