package compile

import (
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// Lint returns the faults of a scenario file, or of a file that is one schedule.
func Lint(source Source) error {
	faults := new(document.Faults)
	root := document.Read(source.Text, faults)
	if document.Value(root, "matchers") == nil || document.Value(root, "subjects") != nil {
		_, err := Scenario(source)
		return err
	}
	var alone struct {
		document.Place
		schedule.Schedule
	}
	document.Decode(root, &alone, "a schedule", faults)
	if !faults.Any() {
		checkSchedule(&alone.Schedule, alone.Place, faults)
	}
	return faults.Err(source.Name)
}
