package compile

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

// The oracle's times, for a file that gives none.
const (
	defaultSettle   = 2 * time.Second
	defaultDeadline = 30 * time.Second
)

// sight is a compiled format.Sight.
type sight struct {
	when *template.Expression
	says *template.Text
}

func (c *compiler) addOracle(s *harness.Scenario) {
	spec := c.file.Oracle
	for key, value := range map[string]time.Duration{"settle": spec.Settle, "deadline": spec.Deadline, "heal": spec.Heal} {
		if spec.Has(key) && (value <= 0 || value > template.MaxDuration) {
			c.faults.Add(spec.Line(key), "%s must be more than 0s, and at most 1h", key)
		}
	}
	s.Oracle = harness.Oracle{
		Look:     c.look(spec),
		Never:    c.never(spec.Never),
		Settle:   cmp.Or(spec.Settle, defaultSettle),
		Deadline: cmp.Or(spec.Deadline, defaultDeadline),
		Heal:     spec.Heal,
		WhyFinal: oneLine(spec.WhyFinal),
	}
	if len(spec.Probe) > 0 {
		s.Oracle.Probe = c.story.run(inOrder(append([]action{nameProbe}, c.steps(spec.Probe, defaultActor)...)))
	}
}

func nameProbe(_ context.Context, t *trial) error {
	t.update(func() { t.probes++ })
	return nil
}

func (c *compiler) look(spec format.Oracle) func(context.Context, *harness.Trial) (harness.Sight, error) {
	through := c.sights(spec.Through)
	// Stuck comes first, so that a state which is both is never called clean.
	answers := []struct {
		sights []sight
		answer func(string, ...any) harness.Sight
	}{
		{c.sights(spec.Stuck...), harness.Stuck},
		{through, harness.Through},
		{c.sights(spec.Waiting...), harness.Waiting},
	}
	// A template may read what is there only once the victim is through.
	awaited := cmp.Or(through[0].says.Outline(), oneLine(string(spec.Through.When)))
	story := c.story
	return func(ctx context.Context, t *harness.Trial) (harness.Sight, error) {
		present := story.trial(t).present(ctx)
		for _, a := range answers {
			words, err := firstSeen(a.sights, present)
			if err != nil {
				return harness.Sight{}, err
			}
			if words != "" {
				return a.answer("%s", words), nil
			}
		}
		return harness.Waiting("it is not yet so that %s", awaited), nil
	}
}

func (c *compiler) sights(specs ...format.Sight) []sight {
	var sights []sight
	for _, spec := range specs {
		sights = append(sights, sight{
			when: c.withObservations.Expression(spec.Line("when"), string(spec.When), cel.BoolType),
			says: c.withObservations.Text(spec.Line("says"), oneLine(string(spec.Says))),
		})
	}
	return sights
}

// firstSeen returns the words of the first sight whose condition holds, or "".
func firstSeen(sights []sight, v *view) (string, error) {
	for _, s := range sights {
		holds, err := s.when.Holds(v.variable)
		if err != nil {
			return "", err
		}
		if holds {
			words, err := s.says.Fill(v.variable)
			return cmp.Or(words, s.when.String()), err
		}
	}
	return "", nil
}

func (c *compiler) never(specs []format.Sight) *harness.Invariant {
	if len(specs) == 0 {
		return nil
	}
	var harms []sight
	var kinds []schema.GroupKind
	for _, spec := range specs {
		reads := c.withObservations.Reads(func() { harms = append(harms, c.sights(spec)...) })
		kinds = append(kinds, c.kindsRead(spec.Line("when"), reads)...)
	}
	slices.SortFunc(kinds, func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) })
	kinds = slices.Compact(kinds)
	story := c.story
	return &harness.Invariant{
		Kinds: kinds,
		Check: func(t *harness.Trial, objects []unstructured.Unstructured) (string, error) {
			return firstSeen(harms, story.trial(t).past(kinds, objects))
		},
	}
}

// kindsRead returns the kinds that a harm depends on. It may be judged a moment
// after the event, so it must read nothing that could have changed since.
func (c *compiler) kindsRead(line int, words []string) []schema.GroupKind {
	var kinds []schema.GroupKind
	seen := map[string]bool{}
	for i := 0; i < len(words); i++ {
		word := words[i]
		o := c.story.observations[word]
		constant := word == "trial" || c.withParameters.Has(word)
		switch {
		case seen[word] || constant || !c.withObservations.Has(word):
		case o == nil || o.writes != nil || o.namespace != nil:
			c.faults.Add(line, "never depends on %s, and can read only parameters and the trial's own objects: put this under stuck", word)
		default:
			words = append(words, o.reads...)
			if o.value == nil {
				kinds = append(kinds, o.kind)
			}
		}
		seen[word] = true
	}
	if len(kinds) == 0 && !c.faults.Any() {
		// An expression that does not compile has a better cause to give.
		c.checks = append(c.checks, func() {
			if !c.faults.Any() {
				c.faults.Add(line, "never reads no observed object, so no event would have it checked")
			}
		})
	}
	return kinds
}
