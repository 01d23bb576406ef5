package objects

import (
	"bytes"
	"iter"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Map is a small map of strings, such as labels, packed into one string. That
// takes a fraction of a Go map's memory, and equal ones can share it. It
// implements labels.Labels.
type Map struct{ packed string }

// Each entry of a Map is keyMark, the key, valueMark and the value. No UTF-8 text holds either byte.
const (
	keyMark   = "\xfe"
	valueMark = "\xff"
)

// Lookup returns a key's value, and whether it has one.
func (m Map) Lookup(key string) (string, bool) {
	_, rest, found := strings.Cut(m.packed, keyMark+key+valueMark)
	value, _, _ := strings.Cut(rest, keyMark)
	return value, found
}

// Get returns a key's value, or "".
func (m Map) Get(key string) string {
	value, _ := m.Lookup(key)
	return value
}

// Has reports whether the key has a value.
func (m Map) Has(key string) bool {
	_, found := m.Lookup(key)
	return found
}

// Empty reports whether there are no entries.
func (m Map) Empty() bool { return m.packed == "" }

// All yields the entries in the order in which they were written.
func (m Map) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for entry := range strings.SplitSeq(m.packed, keyMark) {
			key, value, ok := strings.Cut(entry, valueMark)
			if ok && !yield(key, value) {
				return
			}
		}
	}
}

// Within reports whether the other map has each of these entries.
func (m Map) Within(other Map) bool {
	for key, want := range m.All() {
		if got, found := other.Lookup(key); !found || got != want {
			return false
		}
	}
	return true
}

// Amount returns a key's value as a quantity, or 0.
func (m Map) Amount(key string) float64 { return Quantity(m.Get(key)).Amount() }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (m *Map) UnmarshalJSONFrom(d *jsontext.Decoder) error { return m.read(d, nil) }

// read keeps the entries whose keys keep accepts, or all if it is nil.
func (m *Map) read(d *jsontext.Decoder, keep func(key []byte) bool) error {
	if d.PeekKind() != '{' {
		return json.UnmarshalDecode(d, &struct{}{}) // accepts null, and words the error for the rest
	}
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	packed := make([]byte, 0, 128)
	for d.PeekKind() != '}' {
		key, err := d.ReadValue()
		if err != nil {
			return err
		}
		start := len(packed)
		packed = appendText(append(packed, keyMark...), key)
		value, err := d.ReadValue()
		if err != nil {
			return err
		}
		if keep == nil || keep(packed[start+1:]) {
			packed = appendText(append(packed, valueMark...), value)
		} else {
			packed = packed[:start]
		}
	}
	m.packed = string(packed)
	_, err := d.ReadToken()
	return err
}

// Annotations are those of an object's annotations that belong to a controller
// which is diagnosed. The others are large, and one holds a Secret's data.
type Annotations struct{ Map }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (a *Annotations) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	return a.read(d, func(key []byte) bool {
		for _, word := range [...]string{"unwedge.", "karpenter", "kueue.", "nvidia.com/", "volume.", "scheduling.k8s.io/", "delete.hook.", "/pause"} {
			if bytes.Contains(key, []byte(word)) {
				return true
			}
		}
		return false
	})
}

// Quantity is an amount of a resource, as it is written.
type Quantity string

// UnmarshalJSONFrom implements json.UnmarshalerFrom: a quantity may be a string or a number.
func (q *Quantity) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	text, err := readText(d)
	*q = Quantity(text)
	return err
}

// Amount returns the quantity as a number, or 0 if it is none.
func (q Quantity) Amount() float64 {
	text := string(q)
	if n, err := strconv.Atoi(text); err == nil || text == "" {
		return float64(n)
	}
	// The parser computes ten to the power of the exponent, however large.
	if exponent := strings.IndexAny(text, "eE"); len(text) > 64 || exponent >= 0 && len(text)-exponent > 4 {
		return 0
	}
	parsed, err := resource.ParseQuantity(text)
	if err != nil {
		return 0
	}
	return parsed.AsApproximateFloat64()
}
