package plan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// ScheduleNames lists a scenario's own schedules.
func ScheduleNames(s harness.Scenario) []string {
	if s.Schedules == nil {
		return nil
	}
	names, _ := fs.Glob(s.Schedules, "*.yaml")
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], ".yaml")
	}
	return names
}

// LoadSchedule reads one of the scenario's own schedules, or else a file.
func LoadSchedule(s harness.Scenario, name string) (*schedule.Schedule, error) {
	if name == "" {
		return nil, fmt.Errorf("%s has no schedule of its own: give --schedule FILE or --timing natural, or let `wedge explore` find one", s.Name)
	}
	file, err := openSchedule(s, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w, and no file has that name", s.Name, noneOf("schedule", name, ScheduleNames(s)))
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// One byte too many is enough for Parse to refuse it.
	data, err := io.ReadAll(io.LimitReader(file, schedule.MaxSize+1))
	if err != nil {
		return nil, err
	}
	parsed, err := schedule.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("schedule %s: %w", name, err)
	}
	return parsed, nil
}

func openSchedule(s harness.Scenario, name string) (fs.File, error) {
	if slices.Contains(ScheduleNames(s), name) {
		return s.Schedules.Open(name + ".yaml")
	}
	return os.Open(name)
}
