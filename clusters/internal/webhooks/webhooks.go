// Package webhooks points the admission and conversion webhooks of a subject's
// manifests at a port of loopback, and tells when they answer there.
//
// Each webhook keeps its Service, which becomes an ExternalName for 127.0.0.1.
// So a certificate that a subject makes for its Service's name is good too.
package webhooks

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"iter"
	"net/url"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// Set is the webhooks of some objects. It is not safe for concurrent use.
type Set []*Webhook

// Webhook is one admission or conversion webhook.
type Webhook struct {
	Name string
	// Service is where the manifests send it. Its Path and Port are never nil.
	Service admissionv1.ServiceReference

	object *unstructured.Unstructured
	// fields is the part of the object that holds the clientConfig.
	fields map[string]any
	// authority is what the API server is believed to trust.
	authority []byte
}

// Find returns the webhooks of the objects. One that has a URL is given the named Service of the default namespace.
func Find(objects []*unstructured.Unstructured, service string) (Set, error) {
	var set Set
	for _, object := range objects {
		for name, fields := range entries(object) {
			reference, err := serviceOf(fields, service)
			if err != nil {
				return nil, fmt.Errorf("the webhook %s: %w", name, err)
			}
			set = append(set, &Webhook{Name: name, Service: reference, object: object, fields: fields})
		}
	}
	return set, nil
}

// Drop takes out of a webhook configuration the webhooks for which unwanted is true. It leaves other objects alone.
func Drop(object *unstructured.Unstructured, unwanted func(name string, rules []admissionv1.RuleWithOperations) bool) error {
	if !isConfiguration(object) {
		return nil
	}
	kept := []any{}
	for name, fields := range entries(object) {
		var typed admissionv1.ValidatingWebhook
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &typed); err != nil {
			return fmt.Errorf("the webhook %s: %w", name, err)
		}
		if !unwanted(name, typed.Rules) {
			kept = append(kept, fields)
		}
	}
	object.Object["webhooks"] = kept
	return nil
}

// DNSNames returns the names under which the API server calls the webhooks.
func (s Set) DNSNames() []string {
	var names []string
	for _, w := range s {
		names = append(names, w.dnsName())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Redirect changes the webhooks' objects so that they lead to the port and trust
// the authority. It returns all the objects, with new Services in place of the webhooks' own.
func (s Set) Redirect(objects []*unstructured.Unstructured, port int, authority []byte) []*unstructured.Unstructured {
	objects = slices.Clone(objects)
	for _, w := range s {
		w.authority = authority
		w.fields["clientConfig"] = map[string]any{
			"caBundle": base64.StdEncoding.EncodeToString(authority),
			"service":  map[string]any{"namespace": w.Service.Namespace, "name": w.Service.Name, "path": *w.Service.Path, "port": int64(port)},
		}
		objects = slices.DeleteFunc(objects, w.IsService)
		objects = append(objects, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": "Service",
			"metadata": map[string]any{"namespace": w.Service.Namespace, "name": w.Service.Name},
			"spec":     map[string]any{"type": "ExternalName", "externalName": "127.0.0.1"},
		}})
	}
	return objects
}

// IsService reports whether the object is the webhook's Service.
func (w *Webhook) IsService(object *unstructured.Unstructured) bool {
	return object.GetAPIVersion() == "v1" && object.GetKind() == "Service" &&
		object.GetName() == w.Service.Name && cmp.Or(object.GetNamespace(), "default") == w.Service.Namespace
}

func (w *Webhook) dnsName() string { return w.Service.Name + "." + w.Service.Namespace + ".svc" }

func isConfiguration(object *unstructured.Unstructured) bool {
	return object.GetKind() == "MutatingWebhookConfiguration" || object.GetKind() == "ValidatingWebhookConfiguration"
}

// entries yields each webhook of an object: its name, and the object's own map that holds its clientConfig.
func entries(object *unstructured.Unstructured) iter.Seq2[string, map[string]any] {
	return func(yield func(string, map[string]any) bool) {
		if object.GetKind() == "CustomResourceDefinition" {
			conversion, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "conversion", "webhook")
			if fields, ok := conversion.(map[string]any); ok {
				yield(object.GetName(), fields)
			}
		}
		if !isConfiguration(object) {
			return
		}
		list, _ := object.Object["webhooks"].([]any)
		for _, entry := range list {
			fields, ok := entry.(map[string]any)
			name, _ := fields["name"].(string)
			if ok && !yield(name, fields) {
				return
			}
		}
	}
}

// clientConfigOf reads a conversion webhook's too, which has the same form as an admission webhook's.
func clientConfigOf(fields map[string]any) (config admissionv1.WebhookClientConfig, err error) {
	raw, _ := fields["clientConfig"].(map[string]any)
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(raw, &config)
	return config, err
}

func serviceOf(fields map[string]any, fallback string) (admissionv1.ServiceReference, error) {
	service := admissionv1.ServiceReference{Namespace: "default", Name: fallback}
	// A caBundle is often a placeholder that is not even base64.
	unstructured.RemoveNestedField(fields, "clientConfig", "caBundle")
	config, err := clientConfigOf(fields)
	switch {
	case err != nil:
		return service, err
	case config.Service != nil:
		service = *config.Service
	case config.URL != nil:
		address, err := url.Parse(*config.URL)
		if err != nil {
			return service, err
		}
		service.Path = new(cmp.Or(address.Path, "/"))
	}
	service.Path = cmp.Or(service.Path, new("/"))
	service.Port = cmp.Or(service.Port, new(int32(443)))
	return service, nil
}
