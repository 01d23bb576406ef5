// Package compile turns a scenario file into a harness.Scenario. It runs nothing and fetches nothing.
package compile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/template"
)

// Source is a file to compile.
type Source struct {
	// Name begins each line of an error.
	Name string
	Text []byte
	// Dir is where relative paths start. The default is the working folder.
	Dir string
	// Unchecked leaves each expression to be compiled when it is first used.
	Unchecked bool
	// Remediator, if set, is asked whether it has the rule that the file names.
	Remediator harness.Remediator
}

// compiler holds what the parts of one file need to know of each other.
type compiler struct {
	source Source
	file   *format.File
	faults *document.Faults
	// checks are the costly ones, which need compiled expressions.
	checks []func()

	// Each scope has the variables of the one before it.
	withParameters, withTrial, withObservations *template.Scope
	// declared gives the line at which each variable was named.
	declared map[string]int
	// groups gives the API groups in which the file has named each kind.
	groups map[string][]string
	// subjects, clients and acts are the names that other parts can refer to.
	subjects, clients, acts []string
	objects                 map[string]*namedObjects
	story                   *story
}

// Scenario compiles a file. Its error has a line for each fault.
func Scenario(source Source) (harness.Scenario, error) {
	faults := new(document.Faults)
	file := decode(source.Text, faults)
	if faults.Any() {
		return harness.Scenario{}, faults.Err(source.Name)
	}
	c := &compiler{
		source: source, file: file, faults: faults,
		declared: map[string]int{}, groups: map[string][]string{}, objects: map[string]*namedObjects{},
		story: &story{observations: map[string]*observation{}},
	}
	s := c.scenario()
	if !source.Unchecked {
		c.withParameters.Check()
		for _, check := range c.checks {
			check()
		}
	}
	if faults.Any() {
		return harness.Scenario{}, faults.Err(source.Name)
	}
	return s, nil
}

func decode(text []byte, faults *document.Faults) *format.File {
	root := document.Read(text, faults)
	if root == nil {
		return nil
	}
	// A later version's unknown keys must not hide the real cause.
	if version := document.Value(root, "version"); version != nil && version.Kind == yaml.ScalarNode {
		number, err := strconv.Atoi(version.Value)
		if err == nil && number != format.Version {
			faults.Add(version.Line, "the file has format version %d, and this wedge reads only version %d", number, format.Version)
			return nil
		}
	}
	file := new(format.File)
	document.Decode(root, file, "a scenario file", faults)
	return file
}

func (c *compiler) scenario() harness.Scenario {
	f := c.file
	if len(validation.IsDNS1123Label(f.Name)) > 0 {
		c.faults.Add(f.Line("name"), "the name %.70q must be at most 63 lower-case letters, digits and dashes, such as stale-retry", f.Name)
	}
	s := harness.Scenario{
		Name: f.Name, Summary: oneLine(f.Summary), Victim: oneLine(f.Victim), Links: f.Links, Rule: f.Repair,
		File: &harness.File{Name: filepath.Base(c.source.Name), Text: string(c.source.Text)},
	}
	if f.Repair != "" && c.source.Remediator != nil {
		if _, err := c.source.Remediator.Rules(f.Repair); err != nil {
			c.faults.Add(f.Line("repair"), "repair: %v", err)
		}
	}
	c.addSubjects(&s)
	c.addParameters(&s)
	c.addCluster(&s)
	c.addRequirements(&s)
	c.survey()
	c.addObservations()
	c.addFakes(&s)
	c.addWorkload(&s)
	c.addOracle(&s)
	c.addMitigation(&s)
	c.addSchedules(&s)
	c.checkObjectsAreUsed()
	return s
}

// survey goes through the file for the names that it introduces, so that a name can be used above where it is given.
func (c *compiler) survey() {
	f := c.file
	c.clients = slices.Concat(c.subjects, fakeNames(f.Fakes), []string{defaultActor, "schedule", "unwedge"})
	variables := template.Names{"trial": cel.StringType, "now": cel.TimestampType}
	steps := allSteps(f)
	if len(steps) > MaxSteps {
		c.faults.Add(steps[MaxSteps].Line(), "the file has more than the limit of %d steps", MaxSteps)
	}
	for _, step := range steps {
		if step.As != "" {
			c.clients = append(c.clients, step.As)
		}
		c.acts = append(c.acts, actOf(step))
		for _, name := range step.Keys("remember") {
			// A name may be remembered more than once.
			if variables[name] == nil {
				c.declare(step.Line("remember", name), name)
			}
			variables[name] = cel.DynType
		}
	}
	c.withTrial = c.withParameters.With(variables)
	c.learnKinds(steps)
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// checkVariable notes a fault if expressions could not use a name.
func (c *compiler) checkVariable(line int, name string) {
	const taken = "trial now probe object write index " +
		"as break const continue else false for function if import in let loop namespace null package return true var void while " +
		"bool bytes double dyn int list lists map math null_type optional string strings type uint"
	switch {
	case !identifier.MatchString(name):
		c.faults.Add(line, "expressions cannot use the name %.40q: write it with letters and digits, such as firstPod", name)
	case slices.Contains(strings.Fields(taken), name):
		c.faults.Add(line, "%q already has a meaning in expressions: choose another name", name)
	}
}

// declare names a variable of the whole file.
func (c *compiler) declare(line int, name string) {
	c.checkVariable(line, name)
	if other := c.declared[name]; other != 0 {
		c.faults.Add(line, "the name %s is also given in line %d", name, other)
	}
	c.declared[name] = line
}

// checkAmong notes a fault if a name is none of the known ones.
func (c *compiler) checkAmong(line int, what, name string, known []string) {
	if slices.Contains(known, name) {
		return
	}
	known = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(known))), func(name string) bool { return name == "" })
	c.faults.Add(line, "no %s is named %.40q (there are: %s)", what, name, cmp.Or(strings.Join(known, ", "), "none"))
}

// place names a line for an error of a trial. It has no folder, since reports are shared.
func (c *compiler) place(line int) string {
	return fmt.Sprintf("%s:%d", filepath.Base(c.source.Name), line)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
