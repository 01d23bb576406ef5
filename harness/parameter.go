package harness

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"
)

// Values are the parameters of one trial by name, as they would be given to --set.
type Values map[string]string

// Parameter is a [Param] of any type.
type Parameter interface {
	// Describe returns the name, the help text and the default.
	Describe() (name, doc, value string)
	// Validate says what is wrong with a value that a user gave.
	Validate(value string) error
	// Pick returns a value for a trial under natural timing.
	Pick(random *rand.Rand) string
}

// Param is something about a workload that users can set and sweep.
type Param[T time.Duration | int | bool | string] struct {
	Name, Doc string
	// Default is the value under forced timing.
	Default T
	// Draw, if set, picks the value under natural and jitter timing.
	Draw func(*rand.Rand) T
	// Check, if set, refuses values that make no sense. Negative durations are always refused.
	Check func(T) error
}

// In returns the parameter's value.
func (p Param[T]) In(values Values) T {
	text, set := values[p.Name]
	if value, err := p.parse(text); set && err == nil {
		return value
	}
	return p.Default
}

// Describe implements [Parameter].
func (p Param[T]) Describe() (name, doc, value string) { return p.Name, p.Doc, fmt.Sprint(p.Default) }

// Validate implements [Parameter].
func (p Param[T]) Validate(text string) error {
	value, err := p.parse(text)
	if err != nil || p.Check == nil {
		return err
	}
	return p.Check(value)
}

// Pick implements [Parameter].
func (p Param[T]) Pick(random *rand.Rand) string {
	if p.Draw == nil {
		return fmt.Sprint(p.Default)
	}
	return fmt.Sprint(p.Draw(random))
}

func (Param[T]) parse(text string) (value T, err error) {
	switch into := any(&value).(type) {
	case *time.Duration:
		if *into, err = time.ParseDuration(text); err != nil || *into < 0 {
			return value, fmt.Errorf("%q is not a duration such as 0s, 250ms or 2s", text)
		}
	case *int:
		if *into, err = strconv.Atoi(text); err != nil {
			return value, fmt.Errorf("%q is not a whole number", text)
		}
	case *bool:
		if *into, err = strconv.ParseBool(text); err != nil {
			return value, fmt.Errorf("%q is neither true nor false", text)
		}
	case *string:
		*into = text
	}
	return value, nil
}
