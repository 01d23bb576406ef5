package plan

import (
	"cmp"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/wedge-k8s/wedge/harness"
)

// Validate says what a scenario's author has left out.
func Validate(scenarios []harness.Scenario) error {
	seen := map[string]bool{}
	for _, s := range scenarios {
		if seen[s.Name] {
			return fmt.Errorf("scenario %q: two scenarios have that name", s.Name)
		}
		seen[s.Name] = true
		if err := cmp.Or(validate(s), validateCompanions(s)); err != nil {
			return fmt.Errorf("scenario %q: %w", s.Name, err)
		}
	}
	return nil
}

func validate(s harness.Scenario) error {
	switch {
	case len(validation.IsDNS1123Label(s.Name)) > 0:
		return errors.New("its name must be a DNS label")
	case s.Subject.Install == nil || s.Subject.Program.Name == "":
		return errors.New("its Subject needs Install and Program.Name")
	case s.Unfixed == "":
		return errors.New("it needs Unfixed, the control's version")
	case s.Workload == nil || s.Oracle.Look == nil:
		return errors.New("it needs a Workload and an Oracle.Look")
	case s.Oracle.Settle <= 0 || s.Oracle.Deadline <= 0:
		return errors.New("its Oracle needs Settle and Deadline")
	case s.Oracle.Never != nil && (s.Oracle.Never.Check == nil || len(s.Oracle.Never.Kinds) == 0):
		return errors.New("its Oracle.Never needs Kinds and Check")
	}
	return nil
}

func validateCompanions(s harness.Scenario) error {
	names := map[string]bool{s.Subject.Program.Name: true}
	for _, companion := range s.Companions {
		name := companion.Subject.Program.Name
		switch {
		case companion.Subject.Install == nil || name == "" || companion.Version == "":
			return errors.New("a companion needs Install, Program.Name and Version")
		case companion.Subject.PerNode:
			return fmt.Errorf("%s serves one node, and so can only be the main subject", name)
		case names[name]:
			return fmt.Errorf("two subjects are named %s", name)
		}
		names[name] = true
	}
	return nil
}
