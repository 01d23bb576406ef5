// Package schedule says, as data, what the proxy holds, releases, delays and
// fails, and in which order. docs/schedules.md describes the YAML.
package schedule

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Version is the version of the format that this package writes.
const Version = 1

const (
	maxSize        = 1 << 20
	defaultTimeout = 30 * time.Second
)

// Schedule is a list of steps over named matchers.
type Schedule struct {
	Version     int    `yaml:"version"`
	Name        string `yaml:"name"`
	Description string `yaml:"description,omitempty"`
	// Timeout bounds each step that has none of its own. The default is 30 s.
	Timeout  time.Duration      `yaml:"timeout,omitempty"`
	Matchers map[string]Matcher `yaml:"matchers,omitempty"`
	Steps    []Step             `yaml:"steps"`
	// Witness names the matchers that must be seen, beside every step firing,
	// to show that the subject met the race.
	Witness []string `yaml:"witness,omitempty,flow"`
	// Fatal names the matcher whose last match is to blame in a stuck trial.
	Fatal string `yaml:"fatal,omitempty"`
	// Undisturbed, if set, adds the generic oracles to the scenario's own.
	Undisturbed *Undisturbed `yaml:"undisturbed,omitempty"`
}

// Undisturbed is how a trial ends when nothing is done to it. A trial that
// lastingly ends otherwise is stuck, even if its victim got through.
type Undisturbed struct {
	// Objects counts the trial's objects by kind.
	Objects map[string]int `yaml:"objects,flow"`
}

// AnyNumber is the count of a kind of which there may be any number.
const AnyNumber = -1

// Matcher is a proxy.Match as data.
type Matcher struct {
	Client       string `yaml:"client,omitempty"`
	Verb         string `yaml:"verb,omitempty"`
	Resource     string `yaml:"resource,omitempty"`
	Subresource  string `yaml:"subresource,omitempty"`
	Name         string `yaml:"name,omitempty"`
	FieldManager string `yaml:"fieldManager,omitempty"`
	Event        string `yaml:"event,omitempty"`
	Status       int    `yaml:"status,omitempty"`
	// When is a CEL condition on object, a request's body or an event's object,
	// and on response. One that cannot be evaluated, as on a missing field, is false.
	When string `yaml:"when,omitempty"`
	// After names another matcher.
	After string `yaml:"after,omitempty"`
	Skip  int    `yaml:"skip,omitempty"`
}

// Parse reads a schedule and checks it.
func Parse(data []byte) (*Schedule, error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("a schedule may have at most %d KiB", maxSize>>10)
	}
	// A later version's unknown fields must not hide the real cause.
	var header struct{ Version int }
	if yaml.Unmarshal(data, &header) == nil && header.Version > Version {
		return nil, fmt.Errorf("the schedule has format version %d, and this wedge reads only up to %d", header.Version, Version)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	var s Schedule
	if err := decoder.Decode(&s); errors.Is(err, io.EOF) {
		return nil, errors.New("the schedule is empty")
	} else if err != nil {
		return nil, plainYAMLError(err)
	}
	for {
		var more any
		if err := decoder.Decode(&more); errors.Is(err, io.EOF) {
			break
		} else if err != nil || more != nil {
			return nil, errors.New("a schedule is one YAML document, and this file has more")
		}
	}
	if _, err := s.compile(); err != nil {
		return nil, err
	}
	return &s, nil
}

var (
	unknownField = regexp.MustCompile(`field (\S+) not found in type schedule\.(\w+)`)
	wrongType    = regexp.MustCompile("cannot unmarshal !!\\w+ ?(`[^`]*`)? into ([^\\s;]+)")
)

// plainYAMLError says the parser's complaints without Go's type names.
func plainYAMLError(err error) error {
	var typeErr *yaml.TypeError
	if strings.Contains(err.Error(), "cannot start any token") {
		return fmt.Errorf("%w, such as a tab or a Markdown fence", err)
	} else if !errors.As(err, &typeErr) {
		return err
	}
	wanted := map[string]string{"time.Duration": "a duration such as 2s", "int": "a number without quotes", "string": "a word", "[]string": "a list", "[]schedule.Step": "a list"}
	text := unknownField.ReplaceAllStringFunc(strings.Join(typeErr.Errors, "; "), func(s string) string {
		parts := unknownField.FindStringSubmatch(s)
		return fmt.Sprintf("a %s has no field %q", strings.ToLower(parts[2]), parts[1])
	})
	return errors.New(wrongType.ReplaceAllStringFunc(text, func(s string) string {
		parts := wrongType.FindStringSubmatch(s)
		return fmt.Sprintf("%s is not %s", cmp.Or(parts[1], "this"), cmp.Or(wanted[parts[2]], "a mapping of keys to values"))
	}))
}

// YAML returns the schedule in the form that [Parse] reads.
func (s *Schedule) YAML() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(s), encoder.Close())
	return out.Bytes(), err
}
