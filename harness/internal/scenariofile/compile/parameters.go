package compile

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

// parameter adds a file's draw and check to a harness.Param of the right type.
type parameter struct {
	harness.Parameter
	kind *cel.Type
	in   func(harness.Values) any
	// draw and check may be nil.
	draw   func(*rand.Rand) (string, error)
	check  *template.Expression
	mustBe string
}

// failedDraw begins the value of a draw that failed, since Pick has no error. Validate refuses it.
const failedDraw = "the draw failed: "

// Pick implements harness.Parameter.
func (p *parameter) Pick(random *rand.Rand) string {
	if p.draw == nil {
		return p.Parameter.Pick(random)
	}
	value, err := p.draw(random)
	if err != nil {
		return failedDraw + err.Error()
	}
	return value
}

// Validate implements harness.Parameter.
func (p *parameter) Validate(text string) error {
	if strings.HasPrefix(text, failedDraw) {
		return errors.New(text)
	}
	if err := p.Parameter.Validate(text); err != nil {
		return err
	}
	name, _, _ := p.Describe()
	holds, err := p.check.Holds(only(p.in(harness.Values{name: text})))
	if holds || err != nil && !template.IsFailure(err) {
		return err
	}
	return fmt.Errorf("it must be %s", cmp.Or(p.mustBe, "such that "+p.check.String()))
}

// only is the variables of a scope that has one.
func only(value any) template.Variables {
	return func(string) (any, error) { return value, nil }
}

func typedParameter[T time.Duration | int | bool | string](name, doc string, value T, kind *cel.Type) *parameter {
	typed := harness.Param[T]{Name: name, Doc: oneLine(doc), Default: value}
	return &parameter{Parameter: typed, kind: kind, in: func(values harness.Values) any { return typed.In(values) }}
}

var (
	parameterName = regexp.MustCompile(`^[a-z][A-Za-z0-9]*(-[A-Za-z0-9]+)*$`)
	wordBreak     = regexp.MustCompile(`-.`)
)

func (c *compiler) addParameters(s *harness.Scenario) {
	empty := template.NewScope(filepath.Base(c.source.Name), c.faults)
	names := template.Names{}
	c.story.parameters = map[string]*parameter{}
	add := func(line int, p *parameter) {
		name, _, _ := p.Describe()
		variable := wordBreak.ReplaceAllStringFunc(name, func(found string) string { return strings.ToUpper(found[1:]) })
		if parameterName.MatchString(name) {
			c.declare(line, variable)
		} else {
			c.faults.Add(line, "a parameter's name is like head-start, and %.40q is not", name)
		}
		names[variable] = p.kind
		c.story.parameters[variable] = p
		s.Parameters = append(s.Parameters, p)
	}
	for _, name := range c.file.Keys("parameters") {
		add(c.file.Line("parameters", name), c.parameter(name, c.file.Parameters[name], empty))
	}
	if scheduler := c.file.Fakes.Scheduler; scheduler != nil {
		add(scheduler.Line("delay"), c.schedulerDelay(scheduler))
	}
	c.withParameters = empty.With(names)
}

func (c *compiler) parameter(name string, spec format.Parameter, empty *template.Scope) *parameter {
	p := c.parameterLike(name, spec.Doc, spec.Default)
	p.mustBe = oneLine(spec.MustBe)
	p.check = empty.With(template.Names{"value": p.kind}).Condition(spec.Line("check"), string(spec.Check))
	switch line := spec.Line("draw"); {
	case len(spec.Draw) == 0:
	case len(spec.Draw) == 1 && (p.kind == cel.DurationType || p.kind == cel.IntType) && strings.Contains(string(spec.Draw[0]), ".."):
		p.draw = c.drawFromRange(line, string(spec.Draw[0]), p.kind)
	default:
		p.draw = drawFromList(line, spec.Draw, empty.With(template.Names{"random": cel.DynType}))
	}
	c.checks = append(c.checks, func() { c.tryParameter(p, spec) })
	return p
}

// parameterLike returns a parameter of the type that its default has.
func (c *compiler) parameterLike(name, doc string, value *yaml.Node) *parameter {
	var number int
	var flag bool
	duration, notDuration := time.ParseDuration(value.Value)
	switch tag := value.ShortTag(); {
	case tag == "!!int" && value.Decode(&number) == nil:
		return typedParameter(name, doc, number, cel.IntType)
	case tag == "!!bool" && value.Decode(&flag) == nil:
		return typedParameter(name, doc, flag, cel.BoolType)
	case tag != "!!str":
		c.faults.Add(value.Line, "a default is a duration, a whole number, true, false or text")
	case notDuration == nil && value.Value != "0":
		return typedParameter(name, doc, duration, cel.DurationType)
	}
	return typedParameter(name, doc, value.Value, cel.StringType)
}

// tryParameter notes a default, or one of a few draws, that the parameter itself would refuse.
func (c *compiler) tryParameter(p *parameter, spec format.Parameter) {
	if c.faults.Any() {
		return
	}
	_, _, value := p.Describe()
	if err := p.Validate(value); err != nil {
		c.faults.Add(spec.Line("default"), "the default %.40q is refused: %v", value, err)
		return
	}
	random := rand.New(rand.NewPCG(0, 0))
	for range 32 {
		drawn := p.Pick(random)
		if err := p.Validate(drawn); err != nil {
			c.faults.Add(spec.Line("draw"), "the drawn value %.40q is refused: %v", drawn, err)
			return
		}
	}
}

func (c *compiler) schedulerDelay(spec *format.Scheduler) *parameter {
	first, _, isRange := strings.Cut(cmp.Or(spec.Delay, "0s"), "..")
	delay, err := template.ParseDuration(strings.TrimSpace(first))
	p := typedParameter("scheduler-delay", "how long the fake scheduler takes over a pod", delay, cel.DurationType)
	if isRange {
		p.draw = c.drawFromRange(spec.Line("delay"), spec.Delay, p.kind)
	} else if err != nil {
		c.faults.Add(spec.Line("delay"), "%v", err)
	}
	return p
}

// drawFromRange draws whole numbers, or whole milliseconds, with both ends included.
func (c *compiler) drawFromRange(line int, text string, kind *cel.Type) func(*rand.Rand) (string, error) {
	parse := func(text string) (int64, error) { return strconv.ParseInt(text, 10, 32) }
	show := func(n int64) string { return strconv.FormatInt(n, 10) }
	if kind == cel.DurationType {
		parse = parseMilliseconds
		show = func(n int64) string { return (time.Duration(n) * time.Millisecond).String() }
	}
	first, last, _ := strings.Cut(text, "..")
	low, badLow := parse(strings.TrimSpace(first))
	high, badHigh := parse(strings.TrimSpace(last))
	if badLow != nil || badHigh != nil || low > high {
		c.faults.Add(line, "%.40q is not a rising range of the default's type, such as 0ms..200ms or 1..8", text)
		return nil
	}
	return func(r *rand.Rand) (string, error) { return show(low + r.Int64N(high-low+1)), nil }
}

func parseMilliseconds(text string) (int64, error) {
	duration, err := template.ParseDuration(text)
	if duration%time.Millisecond != 0 {
		return 0, errors.New("not whole milliseconds")
	}
	return duration.Milliseconds(), err
}

func drawFromList(line int, choices []format.Template, scope *template.Scope) func(*rand.Rand) (string, error) {
	var texts []*template.Text
	for _, choice := range choices {
		texts = append(texts, scope.Text(line, strings.TrimSpace(string(choice))))
	}
	return func(r *rand.Rand) (string, error) { return texts[r.IntN(len(texts))].Fill(only(template.Random(r))) }
}
