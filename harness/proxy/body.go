package proxy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"
)

// protobufMagic starts every Kubernetes object that travels as protobuf.
const protobufMagic = "k8s\x00"

// body is a message's bytes as they travelled. Most are never looked at, so
// they are decoded only on demand.
type body struct {
	raw     []byte
	once    sync.Once
	decoded []byte
}

func (b *body) mentions(word string) bool {
	return b != nil && bytes.Contains(b.raw, []byte(word))
}

func (b *body) json() []byte {
	if b == nil || len(b.raw) == 0 {
		return nil
	}
	b.once.Do(func() {
		switch {
		case bytes.HasPrefix(b.raw, []byte(protobufMagic)):
			b.decoded = protobufToJSON(b.raw)
		case json.Valid(b.raw):
			b.decoded = bytes.TrimSpace(b.raw)
		default: // An apply patch may be YAML. Anything else stays opaque.
			b.decoded, _ = yaml.YAMLToJSON(b.raw)
		}
	})
	return b.decoded
}

// protobufToJSON decodes a built-in kind in full, and any other as far as its metadata.
func protobufToJSON(raw []byte) []byte {
	object, kind, err := scheme.Codecs.UniversalDeserializer().Decode(raw, nil, nil)
	if err == nil {
		object.GetObjectKind().SetGroupVersionKind(*kind)
	} else {
		partial := protobufMetadata(raw)
		if partial == nil {
			return nil
		}
		object = partial
	}
	decoded, _ := json.Marshal(object)
	return decoded
}

// protobufMetadata relies on every object having its metadata as field 1.
func protobufMetadata(raw []byte) *metav1.PartialObjectMetadata {
	var envelope runtime.Unknown
	partial := &metav1.PartialObjectMetadata{}
	if envelope.Unmarshal(raw[len(protobufMagic):]) != nil || partial.Unmarshal(envelope.Raw) != nil {
		return nil
	}
	partial.APIVersion, partial.Kind = envelope.APIVersion, envelope.Kind
	return partial
}

type identity struct {
	Namespace    string `json:"namespace"`
	Name         string `json:"name"`
	GenerateName string `json:"generateName"`
}

// identify returns the namespace and name of the object in the body, if it holds one.
func (b *body) identify() (namespace, name string) {
	var id identity
	if bytes.HasPrefix(b.raw, []byte(protobufMagic)) {
		if partial := protobufMetadata(b.raw); partial != nil {
			id = identity{partial.Namespace, partial.Name, partial.GenerateName}
		}
	} else {
		id = jsonIdentity(b.raw)
	}
	return id.Namespace, cmp.Or(id.Name, id.GenerateName)
}

// jsonIdentity stops reading at the metadata, which comes before an object's bulk.
func jsonIdentity(raw []byte) identity {
	var id identity
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if start, err := decoder.Token(); err != nil || start != json.Delim('{') {
		return id
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			break
		}
		if key == "metadata" {
			_ = decoder.Decode(&id)
			break
		}
		if decoder.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return id
}
