package scenariofile_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/scenariofile"
)

// sound has no fault. The tests change it in one place each.
const sound = `version: 1
name: sound
subjects:
  - {use: kueue, unfixed: v0.12.3}
parameters:
  head-start: {default: 0s, draw: 0s..200ms}
fakes:
  kubelet: [{phase: Succeeded}]
observe:
  job: {kind: Job, name: train}
  pods: {kind: Pod}
workload:
  - {create: job, with: {name: train}}
  - sleep: "{{headStart}}"
oracle:
  through: condition(job, "Complete")
schedules:
  - name: slow
    matchers:
      admit: {client: kueue, verb: write}
    steps:
      - hold: admit
      - quiet: kueue
    witness: [admit]
objects:
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: "{{name}}"}
`

func TestEachFaultHasItsLineAndCause(t *testing.T) {
	const step, through = `- sleep: "{{headStart}}"`, `through: condition(job, "Complete")`
	for _, c := range []struct {
		old, new string
		line     int
		cause    string
	}{
		{"version: 1", "version: 2\nnovel: key", 1, "format version 2"},
		{"version: 1\n", "", 1, `lacks the key "version"`},
		{"name: sound", "name: Not Sound", 2, "lower-case"},
		{"name: sound", "name: sound\nname: twice", 3, "given already, in line 2"},
		{"oracle:", "oracel:", 15, `no key "oracel"`},
		{"  pods:", "\tpods:", 11, "a tab"},
		{"name: sound", "name:\u00a0sound", 2, "no-break space"},
		{"objects:", "---\nobjects:", 25, "second YAML document"},
		{"[{phase: Succeeded}]", "", 8, "kubelet has no value"},

		{"use: kueue", "use: kyu", 4, "kyu"},
		{"unfixed: v0.12.3", "fixed: v0.12.3", 4, "as unfixed"},
		{"v0.12.3", "1.30", 4, "three numbers"},
		{"use: kueue", "use: kueue, module: example.com/m", 4, "does not go with use"},
		{"v0.12.3}", "v0.12.3}\n  - use: karpenter", 5, "needs a version"},
		{"use: kueue", `name: kueue, args: ["{{trial}}"]`, 4, "all that a subject can use"},
		{"parameters:", "requires: {kubernetes: '>1.32', otherwise: no}\nparameters:", 5, "is not a bound"},

		{"0s..200ms", "2s..1s", 6, "rising range"},
		{"0s..200ms", "[1s, soon]", 6, `"soon" is refused`},
		{"draw: 0s..200ms", `check: 'value > duration("1s")'`, 6, `the default "0s" is refused`},
		{"phase: Succeeded", "phase: Done", 8, "one of Pending"},
		{"phase: Succeeded", "when: size(pods) > 1", 8, "nothing is named pods"},
		{"[{phase: Succeeded}]", "{nodes: worker}", 8, "trial's"},

		{"kind: Pod}", "kind: Pod, labls: {}}", 11, `no key "labls"`},
		{"kind: Pod}", "kind: Gang}", 11, "write Gang.GROUP"},
		{"kind: Pod}", "kind: pods}", 11, "is not a kind"},
		{"{kind: Pod}", "pods", 11, "only those above it"},
		{"{kind: Pod}", "{writes: {client: kyu}}", 11, `no client is named "kyu"`},
		{"  pods:", "  all-pods:", 11, "letters and digits"},
		{"  pods:", "  headStart:", 11, "also given in line 6"},

		{step, "- {sleep: 1s, wait: job != null}", 14, "sleep and wait"},
		{step, "- {sleep: 1s, grace: 0s}", 14, "grace does not go with sleep"},
		{step, "- sleep: 5", 14, "not a duration"},
		{step, "- sleep: {{headStart}}", 14, "put quotes"},
		{step, `- sleep: "{{headStart"`, 14, "never closed"},
		{step, "- wait: !deleting(job)", 14, "put quotes"},
		{step, `- {wait: condition(job, "Complete")}`, 14, "has a comma"},
		{step, `- {wait: pods.all(p, deleting(p))}`, 14, "has a comma in it"},
		{step, `- wait: "{{job != null}}"`, 14, "without {{ and }}"},
		{step, `- wait: ""`, 14, "wait is empty"},
		{step, "- stop: karpenter", 14, `no subject is named "karpenter"`},
		{step, "- {delete: job, as: kueue}", 14, "under its name"},
		{step, "- patch: job", 14, "exactly one of merge"},
		{step, "- {patch: job, merge: {spec: {}, status: {}}}", 14, "would drop"},
		{step, "- create: jbo", 14, `"jbo"`},
		{step, "- create: job", 14, "the same names"},
		{step, "- create: {kind: Pod}", 14, "needs an apiVersion"},
		{`"{{name}}"`, `"{{nome}}"`, 29, "nothing is named nome"},
		{"- {create: job, with: {name: train}}", "- sleep: 1s", 26, `no step creates "job"`},

		{through, "through: size(pods) >", 16, "does not compile"},
		{through, "through: size(pods)", 16, "of type int"},
		{through, "through: pods.status.phase == 1", 16, "does not compile"},
		{through, "through: ready(job)", 16, "no function ready"},
		{through, "stuck: job == null", 16, `lacks the key "through"`},
		{through, through + "\n  settle: 0s", 17, "more than 0s"},
		{through, through + "\n  never: size(pods) > 1 && now != now", 17, "never depends on now"},
		{through, through + "\n  never: trial == ''", 17, "reads no observed object"},
		{"schedules:", "mitigation: {description: nothing}\nschedules:", 17, "does nothing"},

		{"client: kueue", "client: kyu", 20, `no client is named "kyu"`},
		{"quiet: kueue", "quiet: kyu", 23, `no client is named "kyu"`},
		{"quiet: kueue", "restart: kyu", 23, `no subject is named "kyu"`},
		{"verb: write}", "verb: write, when: '1 +'}", 20, "Syntax error"},
		{"hold: admit", "hold: amdit", 22, `no matcher is named "amdit"`},
		{"    witness: [admit]\n", "", 18, "has no witness"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(sound).To(ContainSubstring(c.old))
			_, err := scenariofile.Parse("f.yaml", []byte(strings.Replace(sound, c.old, c.new, 1)))
			g.Expect(err).To(HaveOccurred())
			g.Expect(strings.Split(err.Error(), "\n")).To(ContainElement(And(HavePrefix(fmt.Sprintf("f.yaml:%d: ", c.line)), ContainSubstring(c.cause))))
		})
	}
}

func TestFaultsAreListedTogetherInOrder(t *testing.T) {
	text := strings.NewReplacer("client: kueue", "client: kyu", "{{headStart}}", "{{headstart}}", "kind: Pod", "kind: Pud").Replace(sound)
	_, err := scenariofile.Parse("f.yaml", []byte(text))
	NewWithT(t).Expect(err).To(MatchError(MatchRegexp(`^f.yaml:11: .*\nf.yaml:14: .*\nf.yaml:20: .*$`)))
}

func TestLimits(t *testing.T) {
	aliases := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	for _, c := range []struct{ text, cause string }{
		{"", "the file is empty"},
		{sound + strings.Repeat("#\n", 1<<19), "limit of 1024 KiB"},
		{"a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "limit of 64 levels"},
		{"a: &a [*a]", "limit of 64 levels"},
		{aliases, "limit of 100000 keys and values"},
		{strings.Replace(sound, "workload:\n", "workload:\n"+strings.Repeat("  - sleep: 1s\n", 1000), 1), "limit of 1000 steps"},
		{strings.Replace(sound, "{{name}}", strings.Repeat("{{name}}", 2000), 1), "limit of 2000 expressions"},
		{strings.Replace(sound, "{{name}}", "{{"+strings.Repeat("(", 300)+"1"+strings.Repeat(")", 300)+"}}", 1), "recursion"},
		{strings.Replace(sound, "0s..200ms", `"{{lists.range(999).map(a, lists.range(999).map(b, a))}}"`, 1), "cost limit"},
	} {
		_, err := scenariofile.Parse("f.yaml", []byte(c.text))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.cause)))
	}
}
