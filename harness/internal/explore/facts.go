package explore

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// facts are CEL conditions that hold of a body. They leave out what differs
// from run to run, such as names, times and messages.
type facts []string

var (
	fieldName = regexp.MustCompile(`^[a-z][A-Za-z0-9]*$`)
	// Kubernetes spells the values of its enumerations in CamelCase.
	enumValue = regexp.MustCompile(`^[A-Z][A-Za-z]{1,40}$`)
)

// factsOf returns the facts of an object or a patch, the most telling first.
func factsOf(body []byte) facts {
	var object map[string]any
	if json.Unmarshal(body, &object) != nil {
		return nil
	}
	var values, presences facts
	for _, section := range []string{"status", "spec", "metadata"} {
		fields, _ := object[section].(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if !isPlainField(key) || fields[key] == nil || section == "metadata" && key != "deletionTimestamp" && key != "finalizers" {
				continue
			}
			path := "object." + section + "." + key
			presences = append(presences, "has("+path+")")
			values = append(values, valueFacts(path, fields[key])...)
		}
	}
	return slices.Concat(values, presences)
}

// isPlainField reports whether CEL can write the key after a dot.
func isPlainField(key string) bool {
	return fieldName.MatchString(key) && !slices.Contains([]string{"in", "true", "false", "null"}, key)
}

func valueFacts(path string, value any) (found facts) {
	switch value := value.(type) {
	case bool:
		return facts{fmt.Sprintf("%s == %t", path, value)}
	case string:
		if enumValue.MatchString(value) {
			return facts{fmt.Sprintf("%s == %q", path, value)}
		}
	case []any:
		for _, element := range value {
			fields, _ := element.(map[string]any)
			var tests []string
			for _, key := range []string{"type", "status", "state", "phase"} {
				if word, ok := fields[key].(string); ok && enumValue.MatchString(word) {
					tests = append(tests, fmt.Sprintf("c.%s == %q", key, word))
				}
			}
			if len(tests) > 0 {
				found = append(found, fmt.Sprintf("%s.exists(c, %s)", path, strings.Join(tests, " && ")))
			}
		}
	}
	return found
}

func (f facts) without(other facts) facts {
	return slices.DeleteFunc(slices.Clone(f), func(fact string) bool { return slices.Contains(other, fact) })
}

// distinguish returns a condition that holds of f, and of as few of the earlier
// bodies as it can manage, with the number that it still holds of. It starts
// from what is new, so that it also tells f from bodies that no recording had.
func (f facts) distinguish(news facts, earlier []facts) (condition string, alike int) {
	const maxTerms = 3
	var terms facts
	news = news.without(news.without(f))
	if len(news) > 0 {
		terms = news[:1:1]
	}
	for len(terms) < maxTerms {
		earlier = slices.DeleteFunc(slices.Clone(earlier), func(e facts) bool { return len(terms.without(e)) > 0 })
		best := ""
		alike = len(earlier)
		for _, fact := range f {
			if left := countHaving(earlier, fact); left < alike {
				best = fact
				alike = left
			}
		}
		if best == "" {
			break
		}
		terms = append(terms, best)
	}
	return strings.Join(terms, " && "), alike
}

func countHaving(bodies []facts, fact string) (n int) {
	for _, body := range bodies {
		if slices.Contains(body, fact) {
			n++
		}
	}
	return n
}

var (
	conditionFact = regexp.MustCompile(`^object\.\w+\.\w+\.exists\(c, c\.type == "(\w+)" && c\.status == "(\w+)"\)$`)
	listFact      = regexp.MustCompile(`^object\.\w+\.(\w+)\.exists\(c, c\.\w+ == "(\w+)".*$`)
	valueFact     = regexp.MustCompile(`^object\.\w+\.(\w+) == "?(\w+)"?$`)
	presenceFact  = regexp.MustCompile(`^has\(object\.\w+\.(\w+)\)$`)
)

// plain says a fact as a person would.
func plain(fact string) string {
	fact = conditionFact.ReplaceAllString(fact, "$1=$2")
	fact = listFact.ReplaceAllString(fact, "$1=$2")
	fact = valueFact.ReplaceAllString(fact, "$1=$2")
	return presenceFact.ReplaceAllString(fact, "$1")
}
