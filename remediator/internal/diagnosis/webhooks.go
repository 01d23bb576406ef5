package diagnosis

import (
	"regexp"
	"slices"
	"strings"

	k8slabels "k8s.io/apimachinery/pkg/labels"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func webhookReads() []objects.Kind {
	return []objects.Kind{
		objects.KindValidatingWebhook, objects.KindMutatingWebhook, objects.KindNamespace,
		objects.KindService, objects.KindEndpointSlice, objects.KindPod,
	}
}

// The API server's own words for a call that a webhook failed or refused.
var (
	failedWebhook  = regexp.MustCompile(`failed calling (?:admission )?webhook \\?"([^"\\]+)`)
	refusedWebhook = regexp.MustCompile(`admission webhook \\?"([^"\\]+)\\?" denied`)
	calledService  = regexp.MustCompile(`https://([a-z0-9-]+)\.([a-z0-9-]+)\.svc`)
)

// webhook is an admission webhook, with the configuration that it is in.
type webhook struct {
	objects.Webhook
	configuration objects.Object
}

func (w *walk) webhooks() []webhook {
	type key struct{}
	return cached(w, key{}, func() []webhook {
		var all []webhook
		for _, c := range objects.List[*objects.MutatingWebhooks](w, "") {
			for _, hook := range c.Webhooks {
				all = append(all, webhook{hook, c})
			}
		}
		for _, c := range objects.List[*objects.ValidatingWebhooks](w, "") {
			for _, hook := range c.Webhooks {
				all = append(all, webhook{hook, c})
			}
		}
		return all
	})
}

func (w *walk) webhookNamed(pattern *regexp.Regexp, message string) (webhook, bool) {
	if match := pattern.FindStringSubmatch(message); match != nil {
		for _, hook := range w.webhooks() {
			if hook.Name == match[1] {
				return hook, true
			}
		}
	}
	return webhook{}, false
}

// causeIn returns the step of the webhook that an error message blames, or nil.
func (w *walk) causeIn(message string) *Step {
	if hook, ok := w.webhookNamed(refusedWebhook, message); ok {
		return fact(hook.configuration, "has the webhook %s, which refuses the request", hook.Name).
			do("Change the object as the webhook asks, or have the policy's owner exempt it.")
	}
	if hook, ok := w.webhookNamed(failedWebhook, message); ok {
		return w.failingWebhook(hook)
	}
	match := calledService.FindStringSubmatch(message)
	if match == nil || !containsAny(message, "webhook") {
		return nil
	}
	service := objects.ServiceName{Namespace: match[2], Name: match[1]}
	if dead := w.deadService(service); dead != nil {
		return dead
	}
	return factAbout(Ref{objects.KindService, service.Namespace, service.Name}, "serves that webhook").
		lacks(w.unseen(service.Namespace, objects.KindService, objects.KindPod)...).
		do("Check the pods behind the webhook's Service, its certificate, and that the API server can reach it.")
}

func (w *walk) failingWebhook(hook webhook) *Step {
	s := fact(hook.configuration, "has the webhook %s, which must answer and does not", hook.Name)
	if service := hook.ClientConfig.Service; service.Name != "" {
		s.adds(": it is served by Service %s/%s", service.Namespace, service.Name).because(w.deadService(service))
	}
	return s.do("Bring the webhook's server back: check its pods and its certificate. Only if it was uninstalled for good, delete what it left: %s", kubectl("delete", hook.configuration)).
		dont("begin by deleting the webhook's configuration: while it is gone, objects pass unchecked and without its changes.")
}

// deadWebhookFor returns the step of a webhook that has no server and would be asked about such a request, or nil.
func (w *walk) deadWebhookFor(kind objects.Kind, namespace string, labels objects.Map, operation string) *Step {
	for _, hook := range w.webhooks() {
		service := hook.ClientConfig.Service
		if hook.FailurePolicy != "Ignore" && service.Name != "" && w.intercepts(hook, kind, namespace, labels, operation) && w.deadService(service) != nil {
			return w.failingWebhook(hook).suspect()
		}
	}
	return nil
}

func (w *walk) intercepts(hook webhook, kind objects.Kind, namespace string, labels objects.Map, operation string) bool {
	resource, _, _ := strings.Cut(kind.Resource(), ".")
	covers := func(list []string, value string) bool {
		return slices.Contains(list, value) || slices.Contains(list, "*") || slices.Contains(list, "*/*")
	}
	matches := false
	for _, rule := range hook.Rules {
		matches = matches || covers(rule.Operations, operation) && covers(rule.APIGroups, kind.Group()) && covers(rule.Resources, resource)
	}
	if !matches || hook.ObjectSelector != nil && !w.selects(hook.ObjectSelector, labels) {
		return false
	}
	if hook.NamespaceSelector == nil || namespace == "" {
		return true
	}
	if ns, presence := objects.Get[*objects.Namespace](w, "", namespace); presence == objects.Present {
		return w.selects(hook.NamespaceSelector, ns.Labels)
	}
	return w.selects(hook.NamespaceSelector, k8slabels.Set{"kubernetes.io/metadata.name": namespace})
}

// deadService returns the step of a Service that is known to have no server, or nil.
func (w *walk) deadService(name objects.ServiceName) *Step {
	return cached(w, name, func() *Step {
		service, presence := objects.Get[*objects.Service](w, name.Namespace, name.Name)
		if presence == objects.Absent {
			return factAbout(Ref{objects.KindService, name.Namespace, name.Name}, "does not exist")
		}
		if presence == objects.Unknown || service.Spec.Selector.Empty() {
			return nil
		}
		var pods []*objects.Pod
		for _, pod := range objects.List[*objects.Pod](w, name.Namespace) {
			if !pod.Finished() && service.Spec.Selector.Within(pod.Labels) {
				pods = append(pods, pod)
			}
		}
		switch {
		case slices.ContainsFunc(pods, func(pod *objects.Pod) bool { return pod.Status.Ready }):
			return nil
		case len(pods) > 0:
			return fact(service, "has no ready pod").because(firstFew(explainAll(w, pods))...)
		case w.whole(objects.KindPod, name.Namespace) || w.hasOnlyDeadEndpoints(service):
			return fact(service, "has no pod")
		}
		return nil
	})
}

func (w *walk) hasOnlyDeadEndpoints(service *objects.Service) bool {
	// Dumps often have the older Endpoints, and no EndpointSlice.
	if o, presence := w.other(objects.KindOf("", "Endpoints"), service.Namespace, service.Name); presence == objects.Present {
		return !o.HasAddresses
	}
	found := false
	for _, slice := range objects.List[*objects.EndpointSlice](w, service.Namespace) {
		if slice.Labels.Get("kubernetes.io/service-name") != service.Name {
			continue
		}
		found = true
		for _, endpoint := range slice.Endpoints {
			if ready := endpoint.Conditions.Ready; ready == nil || *ready {
				return false
			}
		}
	}
	return found
}
