package pod

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
)

func (p *Pod) setEnv() error {
	for _, from := range p.container.EnvFrom {
		var source source
		switch {
		case from.ConfigMapRef != nil:
			source = configMap(from.ConfigMapRef.Name, from.ConfigMapRef.Optional)
		case from.SecretRef != nil:
			source = secret(from.SecretRef.Name, from.SecretRef.Optional)
		}
		data, err := p.read(source)
		if err != nil {
			return err
		}
		for name, value := range data {
			p.Env[from.Prefix+name] = value
		}
	}
	for _, variable := range p.container.Env {
		if err := p.setVariable(variable); err != nil {
			return fmt.Errorf("the variable %s: %w", variable.Name, err)
		}
	}
	return nil
}

// setVariable leaves out one that is taken from the container's resources, since nothing limits those.
func (p *Pod) setVariable(variable corev1.EnvVar) error {
	switch from := variable.ValueFrom; {
	case from == nil:
		p.Env[variable.Name] = p.expand(variable.Value)
	case from.FieldRef != nil:
		p.Env[variable.Name] = p.field(from.FieldRef.FieldPath)
	case from.ConfigMapKeyRef != nil:
		return p.setFromKey(variable.Name, configMap(from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional), from.ConfigMapKeyRef.Key)
	case from.SecretKeyRef != nil:
		return p.setFromKey(variable.Name, secret(from.SecretKeyRef.Name, from.SecretKeyRef.Optional), from.SecretKeyRef.Key)
	}
	return nil
}

func (p *Pod) setFromKey(variable string, from source, key string) error {
	data, err := p.read(from)
	if err != nil {
		return err
	}
	value, found := data[key]
	if found {
		p.Env[variable] = value
	} else if !from.optional {
		return fmt.Errorf("the %s %s has no key %s", from.kind, from.name, key)
	}
	return nil
}

// field returns a value of the downward API, or "" for one that a pod need not have.
func (p *Pod) field(path string) string {
	fields := map[string]string{
		"metadata.name":           p.name,
		"metadata.namespace":      p.Namespace,
		"spec.nodeName":           p.name,
		"spec.serviceAccountName": cmp.Or(p.template.Spec.ServiceAccountName, "default"),
		"status.podIP":            "127.0.0.1",
		"status.hostIP":           "127.0.0.1",
	}
	for name, value := range p.template.Labels {
		fields["metadata.labels['"+name+"']"] = value
	}
	for name, value := range p.template.Annotations {
		fields["metadata.annotations['"+name+"']"] = value
	}
	return fields[path]
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand replaces $(NAME) by a variable that is set, and $$ by $, as a kubelet does.
func (p *Pod) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, ok := p.Env[match[2:len(match)-1]]; ok {
			return value
		}
		return match
	})
}

// source is a ConfigMap or a Secret to which the pod refers.
type source struct {
	kind, name string
	optional   bool
}

func configMap(name string, optional *bool) source {
	return source{kind: "ConfigMap", name: name, optional: ptr.Deref(optional, false)}
}

func secret(name string, optional *bool) source {
	return source{kind: "Secret", name: name, optional: ptr.Deref(optional, false)}
}

// read returns a source's data, which is nil if it is optional and missing.
func (p *Pod) read(from source) (map[string]string, error) {
	object := p.find(from)
	if object == nil && from.optional {
		return nil, nil
	}
	if object == nil {
		return nil, fmt.Errorf("it needs the %s %s, which the manifests lack", from.kind, from.name)
	}
	text, binary, err := dataOf(object)
	data := map[string]string{}
	for key, value := range binary {
		data[key] = string(value)
	}
	maps.Copy(data, text)
	return data, err
}

func (p *Pod) find(from source) *unstructured.Unstructured {
	for _, object := range p.objects {
		if object.GetKind() == from.kind && object.GetName() == from.name && cmp.Or(object.GetNamespace(), "default") == p.Namespace {
			return object
		}
	}
	return nil
}

func dataOf(object *unstructured.Unstructured) (text map[string]string, binary map[string][]byte, err error) {
	if object.GetKind() == "Secret" {
		var typed corev1.Secret
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed)
		return typed.StringData, typed.Data, err
	}
	var typed corev1.ConfigMap
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed)
	return typed.Data, typed.BinaryData, err
}
