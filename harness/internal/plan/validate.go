package plan

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/wedge-k8s/wedge/harness"
)

// Validate says what a scenario's author has left out.
func Validate(scenarios []harness.Scenario) error {
	seen := map[string]bool{}
	for _, s := range scenarios {
		var err error
		switch {
		case len(validation.IsDNS1123Label(s.Name)) > 0:
			err = errors.New("its name must be a DNS label")
		case seen[s.Name]:
			err = errors.New("two scenarios have that name")
		case s.Subject.Install == nil || s.Subject.Program.Name == "":
			err = errors.New("its Subject needs Install and Program.Name")
		case s.Unfixed == "":
			err = errors.New("it needs Unfixed, the control's version")
		case s.Workload == nil || s.Oracle.Look == nil:
			err = errors.New("it needs a Workload and an Oracle.Look")
		case s.Oracle.Settle <= 0 || s.Oracle.Deadline <= 0:
			err = errors.New("its Oracle needs Settle and Deadline")
		}
		if seen[s.Name] = true; err != nil {
			return fmt.Errorf("scenario %q: %w", s.Name, err)
		}
	}
	return nil
}
