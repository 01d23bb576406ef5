package explore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

// ReadCorpus reads schedules from files, and from the YAML files directly in folders.
// It leaves out those that restart a subject which the scenario lacks, and tells skipped of each.
func ReadCorpus(paths []string, scenario harness.Scenario, skipped func(string)) (corpus []schedule.Schedule, err error) {
	subjects := subjectsOf(scenario)
	for _, path := range paths {
		files, err := filesIn(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			s, err := plan.LoadSchedule(harness.Scenario{Name: scenario.Name}, file)
			if err != nil {
				return nil, err
			}
			if at := slices.IndexFunc(s.Subjects(), func(name string) bool { return !slices.Contains(subjects, name) }); at >= 0 {
				skipped(fmt.Sprintf("%s is left out, since %s has no subject %s", file, scenario.Name, s.Subjects()[at]))
				continue
			}
			corpus = append(corpus, *s)
		}
	}
	return corpus, nil
}

func filesIn(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		isHidden := entry.Name()[0] == '.'
		if extension := filepath.Ext(entry.Name()); !entry.IsDir() && !isHidden && (extension == ".yaml" || extension == ".yml") {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}

// subjectsOf returns the names of a scenario's subject, and then of its companions.
func subjectsOf(scenario harness.Scenario) []string {
	names := []string{scenario.Subject.Program.Name}
	for _, companion := range scenario.Companions {
		names = append(names, companion.Subject.Program.Name)
	}
	return names
}
