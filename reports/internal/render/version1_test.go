package render_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/reports/bundle"
	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
)

// version1 is a real run of stale-retry.
func version1(t testing.TB) report {
	rec := reportstest.Read(t, "../../testdata/v1/run")
	return report{verdict.Judge(rec), rec}
}

func TestVersion1StillOpens(t *testing.T) {
	rep := version1(t)
	reportstest.Contains(t, rep.as(t, "text"), "stale-retry: fixed: kueue v0.17.8, 0/4 stuck", "4/4 healed")
	if rep.ExitStatus() != 0 {
		t.Errorf("exit %d", rep.ExitStatus())
	}
	b, err := bundle.Read("../../testdata/v1/bundle.tar.gz")
	must(t, err)
	if b.Trial.ID != "stale-retry-unfixed-1" || b.Setup.Subject.Version != "v0.12.3" || b.Needs != nil || b.Case.Schedule.YAML != rep.records.Run.Cases[0].Schedule.YAML {
		t.Errorf("got %+v", b)
	}
}

func TestTheDiagramTellsARealRace(t *testing.T) {
	_, figure, _ := strings.Cut(version1(t).as(t, "html"), "stuck beside clean")
	figure, _, _ = strings.Cut(figure, `class="key"`)
	// Without its tags the figure reads as the story, though both trials' rows take turns up to the parting.
	rest := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(figure, "")
	for _, next := range []string{
		"conditions[Failed]: True", "state: Pending → Retry", "From a stale cache", "state: Retry → Pending", "Here the two trials part",
		"fatal", "state: Pending → Retry", "no resourceVersion to stop it", "refused 409 witness", "spec.suspend: true → false",
	} {
		var found bool
		_, rest, found = strings.Cut(rest, next)
		if !found {
			t.Fatalf("%q does not come next", next)
		}
	}
	reportstest.Lacks(t, figure, "step 4", "waiting:", "create Job")
}
