package fact

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/json"
)

// maxDepth keeps facts out of the depths of a pod template.
const maxDepth = 4

var (
	fieldName = regexp.MustCompile(`^[a-z][A-Za-z0-9]*$`)
	// Kubernetes spells the values of its enumerations in CamelCase.
	enumValue = regexp.MustCompile(`^[A-Z][A-Za-z]{1,40}$`)
	// Anything else, such as a message, differs from run to run or from version to version.
	word = regexp.MustCompile(`^[\w./:-]{1,100}$`)
)

// OfJSON returns the facts of an encoded object. It is nil if that is no object.
func OfJSON(encoded []byte) Set {
	var object map[string]any
	if json.Unmarshal(encoded, &object) != nil || object == nil {
		return nil
	}
	return Of(object)
}

// Of returns the facts of an object. They leave out its identity, times and messages.
func Of(object map[string]any) Set {
	facts := Set{}
	for section, value := range object {
		if section != "apiVersion" && section != "kind" && section != "metadata" {
			facts.addField(path{}.below(section), value)
		}
	}
	metadata, _ := object["metadata"].(map[string]any)
	for _, key := range []string{"finalizers", "labels", "annotations", "ownerReferences"} {
		if value, present := metadata[key]; present {
			facts.addField(path{}.below("metadata").below(key), value)
		}
	}
	if metadata["deletionTimestamp"] != nil {
		facts[Fact{Class: Deleting, Section: "metadata", Words: "being deleted", prefix: "deleting(", suffix: ")"}] = true
	}
	return facts
}

// path leads to a field from an object, or from an element of a list.
type path struct {
	keys []string
	// above counts the fields that lead to that element.
	above int
}

func (p path) depth() int { return p.above + len(p.keys) }

func (p path) below(key string) path { return path{append(slices.Clone(p.keys), key), p.above} }

// selector reads the field in CEL, as an optional value.
func (p path) selector() string {
	var text strings.Builder
	for _, key := range p.keys {
		if fieldName.MatchString(key) && !slices.Contains([]string{"in", "true", "false", "null"}, key) {
			text.WriteString(".?" + key)
		} else {
			text.WriteString("[?" + strconv.Quote(key) + "]")
		}
	}
	return text.String()
}

// fact returns a fact of the field. words follow its name, and test its selector.
func (p path) fact(class Class, words, test string) Fact {
	named := p.keys
	if p.above == 0 && len(named) > 1 {
		named = named[1:] // The section goes without saying.
	}
	return Fact{Class: class, Section: p.keys[0], Depth: p.depth(), Words: strings.Join(named, ".") + words, suffix: p.selector() + test}
}

func (s Set) addFields(at path, fields map[string]any) {
	for key, value := range fields {
		if at.depth() < maxDepth {
			s.addField(at.below(key), value)
		}
	}
}

func (s Set) addField(at path, value any) {
	_, isMap := value.(map[string]any)
	if at.depth() > 1 || !isMap {
		s[at.fact(Presence, " is set", ".hasValue()")] = true
	}
	switch value := value.(type) {
	case map[string]any:
		s.addFields(at, value)
	case []any:
		for _, element := range value {
			s.addElement(at, element)
		}
		s[at.fact(Value, fmt.Sprint(" counts ", len(value)), fmt.Sprint(".optMap(list, size(list)).orValue(-1) == ", len(value)))] = true
	case bool:
		// False and absent are mostly the same.
		if value {
			s[at.fact(State, "=true", ".orValue(false) == true")] = true
		}
	case int64:
		if value != 0 && at.keys[len(at.keys)-1] != "observedGeneration" {
			s[at.fact(Value, fmt.Sprint("=", value), fmt.Sprint(".orValue(0) == ", value))] = true
		}
	case string:
		s.addText(at, value)
	}
}

func (s Set) addText(at path, text string) {
	if _, err := time.Parse(time.RFC3339, text); err == nil || !word.MatchString(text) {
		return
	}
	class := Value
	if enumValue.MatchString(text) {
		class = State
	}
	s[at.fact(class, "="+text, `.orValue("") == `+strconv.Quote(text))] = true
}

// exists returns a test of a list for an element e.
func exists(tests ...string) string {
	return ".orValue([]).exists(e, " + strings.Join(tests, " && ") + ")"
}

func (s Set) addElement(list path, element any) {
	if text, ok := element.(string); ok && word.MatchString(text) {
		s[list.fact(Member, " has "+text, exists("e == "+strconv.Quote(text)))] = true
		return
	}
	fields, _ := element.(map[string]any)
	id, isIt := firstWord(fields, word, "type", "key", "kind")
	if id == "" {
		s.addFieldsOfElement(list, fields)
		return
	}
	s[list.fact(Member, " has "+id, exists(isIt))] = true
	switch state, isInState := firstWord(fields, enumValue, "status", "state", "phase"); {
	case state == "":
	case state == "True" && fields["type"] == id && slices.Equal(list.keys, []string{"status", "conditions"}):
		s[Fact{Class: Condition, Section: "status", Words: id + "=True", prefix: "condition(", suffix: ", " + strconv.Quote(id) + ")"}] = true
	default:
		f := list.fact(State, "", exists(isIt, isInState))
		f.Words = id + "=" + state
		s[f] = true
	}
}

// addFieldsOfElement says of a list that some element has each fact.
func (s Set) addFieldsOfElement(list path, fields map[string]any) {
	inner := Set{}
	inner.addFields(path{above: list.depth()}, fields)
	for f := range inner {
		ofList := list.fact(f.Class, "."+f.Words, exists(f.In("e")))
		ofList.Depth = f.Depth
		s[ofList] = true
	}
}

// firstWord returns the value of the first of the keys that has one of that form, and a test of the element e for it.
func firstWord(fields map[string]any, form *regexp.Regexp, keys ...string) (value, test string) {
	for _, key := range keys {
		if value, ok := fields[key].(string); ok && form.MatchString(value) {
			return value, fmt.Sprintf(`e.?%s.orValue("") == %q`, key, value)
		}
	}
	return "", ""
}
