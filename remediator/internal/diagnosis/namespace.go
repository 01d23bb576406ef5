package diagnosis

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

var (
	// failedGroup finds "metrics.k8s.io/v1beta1:" in the namespace controller's message.
	failedGroup = regexp.MustCompile(`([a-z0-9.-]+)/(v[0-9][a-z0-9]*):`)
	// remainingResource finds "widgets.example.com has 2 resource instances".
	remainingResource = regexp.MustCompile(`([a-z0-9.-]+) has \d+ resource instances`)
)

// followContents adds what keeps the namespace controller from emptying a namespace.
func (w *walk) followContents(s *Step, namespace *objects.Namespace) {
	s.dont("clear the Namespace's spec.finalizers through /finalize: what is left in it stays in etcd, unseen, and comes back with a namespace of that name.")
	conditions := namespace.Status.Conditions
	for _, c := range conditions {
		if c.Status == "True" {
			s.adds("; %s", quote(c.Message))
		}
	}
	if c := conditions.Get("NamespaceDeletionDiscoveryFailure"); c.Status == "True" {
		for _, match := range failedGroup.FindAllStringSubmatch(c.Message, maxCauses) {
			s.because(w.failedAPIService(match[2] + "." + match[1]))
		}
	}
	if c := conditions.Get("NamespaceDeletionContentFailure"); c.Status == "True" {
		s.because(w.causeIn(c.Message))
	}

	remaining := conditions.Get("NamespaceContentRemaining")
	kinds := w.Kinds(namespace.Name)
	// Secrets are listed only when it is known that one is in the way.
	if strings.Contains(remaining.Message, "secrets. has") && !slices.Contains(kinds, objects.KindSecret) {
		kinds = append(slices.Clone(kinds), objects.KindSecret)
	}
	for _, kind := range kinds {
		for _, o := range w.List(kind, namespace.Name) {
			if o.Metadata().Deleting() {
				s.because(w.explain(o))
			}
		}
	}
	if len(s.next) > 0 {
		return
	}

	s.suspect()
	var resources []string
	for _, match := range remainingResource.FindAllStringSubmatch(remaining.Message, -1) {
		resources = append(resources, strings.TrimSuffix(match[1], "."))
	}
	switch dead := w.deadAPIServices(); {
	case len(resources) > 0:
		s.do("Scan again with what remains in it: kubectl get %s -A -o yaml", strings.Join(resources, ","))
	case len(dead) > 0:
		s.because(dead...)
	default:
		s.do("Search kube-controller-manager's log for the namespace's name.")
	}
}
