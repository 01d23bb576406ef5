package format

import (
	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
)

// Step has exactly one action: one of the keys from create to together. The
// keys after those say how. Writes pass the proxy, so a schedule can hold them.
type Step struct {
	document.Place
	// Create creates objects in order. Each is written out, or is a name under
	// objects. Its status is written too, if it has one.
	Create document.OneOrMany[*yaml.Node] `yaml:"create"`
	// Patch changes objects by merge, strategic or json, in which object is the one that is changed.
	Patch *Observation `yaml:"patch"`
	// Delete deletes objects, and does not wait for them to go.
	Delete *Observation `yaml:"delete"`
	// Wait waits until a condition holds. One that fails, as on a field that is
	// not there yet, does not hold. If it still fails at the deadline, the trial is an error.
	Wait Expression `yaml:"wait"`
	// Sleep lets time pass.
	Sleep Duration `yaml:"sleep"`
	// Remember keeps the present values of expressions, by name. Until then each is null.
	Remember map[string]Expression `yaml:"remember"`
	// Stop kills the subject of this name.
	Stop string `yaml:"stop"`
	// Start starts it again, and waits until it is ready.
	Start string `yaml:"start"`
	// Silence has the fake kubelet write nothing more for the node of this name, or for its pods.
	Silence Template `yaml:"silence"`
	// Revive ends that silence.
	Revive Template `yaml:"revive"`
	// Steps takes steps one after another.
	Steps []Step `yaml:"steps"`
	// Together takes steps at the same time, and waits for all of them.
	Together []Step `yaml:"together"`

	// If is a condition without which the step is left out.
	If Expression `yaml:"if"`
	// As is the actor, which a schedule knows as the client. The default is user, or that of the enclosing step.
	As string `yaml:"as"`
	// Act names the step on the timeline. A schedule then matches it as {verb: act, name: NAME}, and a mitigation can wrap it.
	Act string `yaml:"act"`

	// With gives variables to the objects of create.
	With map[string]*yaml.Node `yaml:"with"`
	// Copies has create make its objects this many times, with index counting from 0. It is a number or an expression.
	Copies Expression `yaml:"copies"`
	// UnknownFields says what becomes of a field that the API does not know, in create or patch.
	// The default is refuse. With drop, one object can have the fields of two versions.
	UnknownFields string `yaml:"unknownFields" oneOf:"refuse,drop"`
	// Merge is a JSON merge patch. One that has nothing but status goes to that subresource.
	Merge *yaml.Node `yaml:"merge"`
	// Strategic is a strategic merge patch, for built-in kinds. It goes where merge would.
	Strategic *yaml.Node `yaml:"strategic"`
	// JSON is a JSON patch. One whose paths all begin with /status goes to that subresource.
	JSON *yaml.Node `yaml:"json"`
	// Subresource is where a patch goes, such as scale.
	Subresource string `yaml:"subresource"`
	// Grace is a deletion's grace period, in whole seconds. 0s deletes by force.
	Grace Duration `yaml:"grace"`
	// Cascade says what becomes of a deleted object's dependents. The default is background, as with kubectl.
	Cascade string `yaml:"cascade" oneOf:"background,foreground,orphan"`
	// IfRefused says what to do if a write is refused, or finds no object. The default is fail, which makes the trial an error.
	IfRefused string `yaml:"ifRefused" oneOf:"fail,retry,ignore"`
	// For says what wait waits for, such as "the Job to be complete".
	For Template `yaml:"for"`
	// AtMost has wait go on to the next step after this long.
	AtMost Duration `yaml:"atMost"`
}
