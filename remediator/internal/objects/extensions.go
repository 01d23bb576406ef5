package objects

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ServiceName names a Service.
type ServiceName struct{ Namespace, Name string }

// Service is a v1 Service.
type Service struct {
	Meta `json:"metadata"`
	Spec struct{ Selector Map }
}

// EndpointSlice is an EndpointSlice.
type EndpointSlice struct {
	Meta      `json:"metadata"`
	Endpoints []struct {
		Conditions struct{ Ready *bool }
	}
}

// APIService is an APIService.
type APIService struct {
	Meta   `json:"metadata"`
	Spec   struct{ Service ServiceName }
	Status struct{ Conditions Conditions }
}

// Definition is a CustomResourceDefinition.
type Definition struct {
	Meta `json:"metadata"`
	Spec struct {
		Group      string
		Names      struct{ Kind string }
		Conversion struct {
			Webhook struct{ ClientConfig struct{ Service ServiceName } }
		}
	}
	Status struct{ Conditions Conditions }
}

// Webhook is one admission webhook.
type Webhook struct {
	Name, FailurePolicy               string
	ClientConfig                      struct{ Service ServiceName }
	NamespaceSelector, ObjectSelector *metav1.LabelSelector
	Rules                             []struct{ Operations, APIGroups, Resources []string }
}

// ValidatingWebhooks is a ValidatingWebhookConfiguration.
type ValidatingWebhooks struct {
	Meta     `json:"metadata"`
	Webhooks []Webhook
}

// MutatingWebhooks is a MutatingWebhookConfiguration.
type MutatingWebhooks ValidatingWebhooks

// Kind implements Object.
func (*Service) Kind() Kind { return KindService }

// Kind implements Object.
func (*EndpointSlice) Kind() Kind { return KindEndpointSlice }

// Kind implements Object.
func (*APIService) Kind() Kind { return KindAPIService }

// Kind implements Object.
func (*Definition) Kind() Kind { return KindDefinition }

// Kind implements Object.
func (*ValidatingWebhooks) Kind() Kind { return KindValidatingWebhook }

// Kind implements Object.
func (*MutatingWebhooks) Kind() Kind { return KindMutatingWebhook }
