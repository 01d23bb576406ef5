package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func deadAPIService() Diagnosis {
	return Diagnosis{
		Name:    "dead-apiservice",
		Title:   "Aggregated API is unavailable, so no namespace can finish deleting",
		Finds:   "An APIService that is not available, and the Service and pods behind it.",
		Subject: objects.KindAPIService,
		Reads:   []objects.Kind{objects.KindService, objects.KindEndpointSlice, objects.KindPod},
		explain: on(explainAPIService),
	}
}

const mendAPIService = "Bring back the server behind the APIService. If that was uninstalled for good, delete the APIService: %s"

func explainAPIService(w *walk, api *objects.APIService) *Step {
	c := api.Status.Conditions.Get("Available")
	if c.Type == "" || c.Status == "True" {
		return nil
	}
	s := w.fault(api, c.LastTransitionTime, prompt, "has been unavailable for %s%s", w.age(c.LastTransitionTime), telling(c.Reason, c.Message))
	if service := api.Spec.Service; service.Name != "" && c.Reason != "ServiceNotFound" {
		s.because(w.deadService(service))
	}
	return s.do(mendAPIService, kubectl("delete", api))
}

// failedAPIService returns the step of an APIService whose discovery is said to fail.
func (w *walk) failedAPIService(name string) *Step {
	ref := Ref{Kind: objects.KindAPIService, Name: name}
	api, presence := objects.Get[*objects.APIService](w, "", name)
	switch presence {
	case objects.Absent:
		return nil
	case objects.Unknown:
		return unread(ref).do(mendAPIService, ref.kubectl("delete"))
	}
	if s := w.explain(api); s != nil {
		return s
	}
	return fact(api, "says that it is available, but its discovery fails").suspect().do(mendAPIService, ref.kubectl("delete"))
}

func (w *walk) deadAPIServices() []*Step {
	type key struct{}
	return cached(w, key{}, func() []*Step {
		return firstFew(blockedOnly(explainAll(w, objects.List[*objects.APIService](w, ""))))
	})
}
