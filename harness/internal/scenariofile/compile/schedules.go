package compile

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

func (c *compiler) addSchedules(s *harness.Scenario) {
	all := c.file.Schedules
	if len(all) == 0 {
		return
	}
	var names []string
	for i := range all {
		one := &all[i]
		one.Version = cmp.Or(one.Version, schedule.Version)
		place := c.file.Below("schedules", strconv.Itoa(i))
		switch {
		case len(validation.IsDNS1123Label(one.Name)) > 0:
			c.faults.Add(place.Line("name"), "a schedule needs a name of lower-case letters, digits and dashes")
		case slices.Contains(names, one.Name):
			c.faults.Add(place.Line("name"), "two schedules are named %s", one.Name)
		}
		names = append(names, one.Name)
		c.checks = append(c.checks, func() {
			checkSchedule(one, place, c.faults)
			c.checkNamesIn(one, place)
		})
	}
	s.Schedule = all[0].Name
	s.Schedules = scheduleFiles(sync.OnceValues(func() (fs.FS, error) {
		files := fstest.MapFS{}
		for _, one := range all {
			text, err := one.YAML()
			if err != nil {
				return nil, err
			}
			files[one.Name+".yaml"] = &fstest.MapFile{Data: text}
		}
		return files, nil
	}))
}

// scheduleFiles writes the schedules out when the first is opened.
type scheduleFiles func() (fs.FS, error)

func (f scheduleFiles) Open(name string) (fs.File, error) {
	files, err := f()
	if err != nil {
		return nil, err
	}
	return files.Open(name)
}

func checkSchedule(s *schedule.Schedule, place document.Place, faults *document.Faults) {
	if len(s.Witness) == 0 && s.Undisturbed == nil {
		faults.Add(place.Line("witness"), "the schedule %.40q has no witness: name a matcher that shows that the subject met the race, or a version that only changed its timing would pass as fixed", s.Name)
	}
	err := s.Validate()
	causes := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		causes = joined.Unwrap()
	}
	for _, cause := range causes {
		if fault, ok := errors.AsType[*schedule.Fault](cause); ok {
			first, _, _ := strings.Cut(fault.Error(), "\n")
			faults.Add(place.Line(fault.Path...), "%s", first)
		} else if cause != nil {
			faults.Add(place.Line(), "%v", cause)
		}
	}
}

func (c *compiler) checkNamesIn(s *schedule.Schedule, place document.Place) {
	lineOf := func(name string) int {
		return cmp.Or(document.Find(place.Node("matchers"), name), document.Find(place.Node("steps"), name), place.Line())
	}
	for _, name := range s.Clients() {
		c.checkAmong(lineOf(name), "client", name, c.clients)
	}
	for _, name := range s.Subjects() {
		c.checkAmong(lineOf(name), "subject", name, append([]string{"subject"}, c.subjects...))
	}
	for name, m := range s.Matchers {
		if m.Verb == "act" && m.Name != "" && !strings.ContainsAny(m.Name, "*?[") {
			c.checkAmong(place.Line("matchers", name, "name"), "act", m.Name, c.acts)
		}
	}
}
