package scenarios

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"text/template"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/schedule"
)

var update = flag.Bool("update", false, "write docs/catalogue.md anew")

const cataloguePage = "../docs/catalogue.md"

func TestCataloguePageIsCurrent(t *testing.T) {
	g := NewWithT(t)
	var entries []catalogueEntry
	for _, s := range All() {
		if s.Extra {
			entries = append(entries, newCatalogueEntry(g, s))
		}
	}
	slices.SortStableFunc(entries, func(a, b catalogueEntry) int {
		return cmp.Compare(a.Subject.Program.Name, b.Subject.Program.Name)
	})

	layout, err := template.ParseFiles("testdata/catalogue.md.tmpl")
	g.Expect(err).NotTo(HaveOccurred())
	var page strings.Builder
	g.Expect(layout.Execute(&page, entries)).To(Succeed())
	if *update {
		g.Expect(os.WriteFile(cataloguePage, []byte(page.String()), 0o600)).To(Succeed())
	}
	stored, err := os.ReadFile(cataloguePage)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(stored)).To(Equal(page.String()), "run: go test ./scenarios -run Catalogue -update")
}

// catalogueEntry is what the page's template knows of a scenario.
type catalogueEntry struct {
	harness.Scenario
	// Forced is the default schedule.
	Forced *schedule.Schedule
}

func newCatalogueEntry(g Gomega, s harness.Scenario) catalogueEntry {
	g.Expect(s.Schedule).NotTo(BeEmpty(), "%s needs a schedule, if only one that awaits: `wedge run --all` plays one", s.Name)
	text, err := fs.ReadFile(s.Schedules, s.Schedule+".yaml")
	g.Expect(err).NotTo(HaveOccurred())
	forced, err := schedule.Parse(text)
	g.Expect(err).NotTo(HaveOccurred())
	entry := catalogueEntry{Scenario: s, Forced: forced}
	g.Expect(entry.Story()).NotTo(BeEmpty(), "%s must begin with a comment that tells the bug", s.Name)
	return entry
}

// Story is the comment with which the file begins.
func (e catalogueEntry) Story() string {
	var story strings.Builder
	for line := range strings.Lines(e.File.Text) {
		text, isComment := strings.CutPrefix(line, "#")
		if !isComment {
			break
		}
		story.WriteString(strings.TrimPrefix(text, " "))
	}
	return strings.TrimSpace(story.String())
}

// Folder is the scenario's own, under scenarios.
func (e catalogueEntry) Folder() string { return strings.ReplaceAll(e.Name, "-", "") }

// Faults names what the schedule does to the subject. It is empty if the schedule only watches.
func (e catalogueEntry) Faults() string {
	var faults []string
	for _, step := range e.Forced.Steps {
		name := faultOf(step)
		if name != "" && !slices.Contains(faults, name) {
			faults = append(faults, name)
		}
	}
	return strings.Join(faults, ", ")
}

func faultOf(step schedule.Step) string {
	switch {
	case step.Hold != "", step.HoldResponse != "", step.Delay != "":
		return "a delay"
	case step.UntilReleased, step.Times > 1:
		return "repeated failures"
	case step.Fail != "":
		return "a failure"
	case step.LoseResponse != "":
		return "a lost response"
	case step.Expire != "":
		return "an expired watch"
	case step.Lag != "":
		return "an older view"
	case step.Touch != "", step.Recreate != "":
		return "another writer"
	case step.Stop != "", step.Restart != "":
		return "a restart"
	case step.Failover != "":
		return "a failover"
	}
	return ""
}

// Upstream links to each report and fix by its number.
func (e catalogueEntry) Upstream() string {
	var links []string
	for _, link := range e.Links {
		links = append(links, fmt.Sprintf("[#%s](%s)", path.Base(link), link))
	}
	return strings.Join(links, ", ")
}
