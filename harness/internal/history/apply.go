package history

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// fields is a set of an object's fields as managedFields has it. A key is
// "f:NAME" for a field, "k:JSON" for the item of a list that has those keys,
// "v:JSON" for that member of a set, or "." for the value itself.
type fields map[string]fields

func (f fields) add(other fields) {
	for key, children := range other {
		if f[key] == nil {
			f[key] = fields{}
		}
		f[key].add(children)
	}
}

// applied returns an object after a server-side apply: what only the applier
// owned is dropped, and what it sends is merged in. The object's own
// managedFields tell who owns what and how lists are keyed, so no schema is needed.
func applied(object []byte, request *proxy.Message) ([]byte, error) {
	var before, sent any
	if err := errors.Join(json.Unmarshal(object, &before), json.Unmarshal(request.JSON(), &sent)); err != nil {
		return nil, err
	}
	own, others, all := fields{}, fields{}, fields{}
	for _, manager := range metadataOf(object).ManagedFields {
		if manager.FieldsV1 == nil {
			continue
		}
		var owned fields
		if err := json.NewDecoder(manager.FieldsV1.GetRawReader()).Decode(&owned); err != nil {
			return nil, err
		}
		all.add(owned)
		if manager.Manager == request.FieldManager && manager.Operation == metav1.ManagedFieldsOperationApply && manager.Subresource == request.Subresource {
			own.add(owned)
		} else {
			others.add(owned)
		}
	}
	return json.Marshal(merge(drop(before, sent, own, others), sent, all))
}

// drop removes from a value what is owned by the applier alone, and that it no longer sends.
func drop(value, sent any, own, others fields) any {
	// keep returns what is left of one child.
	keep := func(key string, child, sentChild any) (any, bool) {
		switch {
		case own[key] == nil:
			return child, true
		case others[key] == nil && sentChild == nil:
			return nil, false
		}
		return drop(child, sentChild, own[key], others[key]), true
	}
	switch value := value.(type) {
	case map[string]any:
		sentFields, _ := sent.(map[string]any)
		left := map[string]any{}
		for name, child := range value {
			if child, ok := keep("f:"+name, child, sentFields[name]); ok {
				left[name] = child
			}
		}
		return left
	case []any:
		sentItems, _ := sent.([]any)
		left := []any{}
		for _, item := range value {
			key := own.keyOf(item)
			var sentItem any
			if at := slices.IndexFunc(sentItems, func(s any) bool { return identifies(key, s) }); at >= 0 {
				sentItem = sentItems[at]
			}
			if item, ok := keep(key, item, sentItem); ok {
				left = append(left, item)
			}
		}
		return left
	}
	return value
}

// merge puts what was sent over a value. A list whose items nobody owns one by one is replaced.
func merge(value, sent any, all fields) any {
	switch sent := sent.(type) {
	case map[string]any:
		object, ok := value.(map[string]any)
		if !ok {
			return sent
		}
		for name, child := range sent {
			object[name] = merge(object[name], child, all["f:"+name])
		}
		maps.DeleteFunc(object, func(_ string, child any) bool { return child == nil })
		return object
	case []any:
		items, ok := value.([]any)
		if !ok || !all.hasItems() {
			return sent
		}
		for _, item := range sent {
			key := all.keyOf(item)
			if at := slices.IndexFunc(items, func(old any) bool { return identifies(key, old) }); at >= 0 {
				items[at] = merge(items[at], item, all[key])
			} else {
				items = append(items, item)
			}
		}
		return items
	}
	return sent
}

func (f fields) hasItems() bool {
	for key := range f {
		if strings.HasPrefix(key, "k:") || strings.HasPrefix(key, "v:") {
			return true
		}
	}
	return false
}

// keyOf returns the key of a list's item, or "" if the set lacks it.
func (f fields) keyOf(item any) string {
	for key := range f {
		if identifies(key, item) {
			return key
		}
	}
	return ""
}

func identifies(key string, item any) bool {
	kind, encoded, _ := strings.Cut(key, ":")
	var wanted any
	if json.Unmarshal([]byte(encoded), &wanted) != nil {
		return false
	}
	if kind == "v" {
		return reflect.DeepEqual(wanted, item)
	}
	keys, _ := wanted.(map[string]any)
	object, _ := item.(map[string]any)
	for name, value := range keys {
		if !reflect.DeepEqual(object[name], value) {
			return false
		}
	}
	return kind == "k"
}
