package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

// Select returns the named scenarios, or the core ones if none is named. A name may be that of a scenario file.
func Select(builtIn []harness.Scenario, names []string) ([]harness.Scenario, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(builtIn), func(s harness.Scenario) bool { return s.Extra }), nil
	}
	var selected []harness.Scenario
	givenAs := map[string]string{}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		s, err := selectOne(builtIn, name)
		if err != nil {
			return nil, err
		}
		if other, taken := givenAs[s.Name]; taken {
			return nil, fmt.Errorf("%s and %s are both named %s: a run needs a name for each", other, name, s.Name)
		}
		givenAs[s.Name] = name
		selected = append(selected, s)
	}
	return selected, nil
}

// SelectAll is [Select], but gives every scenario if none is named.
func SelectAll(builtIn []harness.Scenario, names []string) ([]harness.Scenario, error) {
	if len(names) == 0 {
		return builtIn, nil
	}
	return Select(builtIn, names)
}

func selectOne(builtIn []harness.Scenario, name string) (harness.Scenario, error) {
	// A scenario's name is a DNS label, which has neither character.
	if strings.ContainsAny(name, "./") {
		return scenariofile.Load(name)
	}
	return byName(builtIn, name)
}

func byName(builtIn []harness.Scenario, name string) (harness.Scenario, error) {
	var known []string
	for _, s := range builtIn {
		if s.Name == name {
			return s, nil
		}
		known = append(known, s.Name)
	}
	return harness.Scenario{}, noneOf("scenario", name, known)
}

func isBuiltIn(builtIn []harness.Scenario, s harness.Scenario) bool {
	return slices.ContainsFunc(builtIn, func(other harness.Scenario) bool { return other.Name == s.Name && other.File == s.File })
}

// Subjects returns a scenario's subject, and then its companions.
func Subjects(s harness.Scenario) []clusters.Subject {
	subjects := []clusters.Subject{s.Subject}
	for _, companion := range s.Companions {
		subjects = append(subjects, companion.Subject)
	}
	return subjects
}

// Programs returns a scenario's subjects, and then the programs that support them.
func Programs(s harness.Scenario) []clusters.Subject { return append(Subjects(s), s.Support...) }

func noneOf[T ~string](what, given string, known []T) error {
	words := make([]string, len(known))
	for i, word := range known {
		words[i] = string(word)
	}
	return fmt.Errorf("unknown %s %q: there are %s", what, given, cmp.Or(strings.Join(words, ", "), "none"))
}
