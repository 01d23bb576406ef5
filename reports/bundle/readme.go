package bundle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
	"github.com/wedge-k8s/wedge/reports/internal/redact"
	"github.com/wedge-k8s/wedge/reports/internal/sequence"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// maxConfiguration keeps the text within the 65,536 characters of a GitHub issue.
const maxConfiguration = 8 << 10

// post is the text of an upstream report, being written.
type post struct {
	strings.Builder
	Bundle
	programs verdict.Programs
}

// readme takes records and artifacts that are already clean, and the bundle's file name.
func readme(report *verdict.Report, b Bundle, kept *record.Artifacts, name string) string {
	p := &post{Bundle: b, programs: verdict.ProgramsOf(b.Case, b.Setup)}
	p.introduction()
	p.actual(kept)
	p.steps()
	p.howOften(report)
	p.versions(report)
	p.configuration(kept.Configuration)
	p.replay(name)
	return p.String()
}

// say adds Markdown, with texts that stay text.
func (p *post) say(format string, texts ...string) {
	for i, text := range texts {
		texts[i] = string(clean([]byte(text)))
	}
	p.WriteString(markdown.Sprintf(format, texts...))
}

func (p *post) introduction() {
	c := p.Case
	p.say("# %s: %s on %s\n\n%s\n\n", c.Scenario, string(p.Trial.Outcome), verdict.Name(p.Setup.Subject), verdict.Sentence(c.Summary))
	if len(c.Links) > 0 {
		p.say("Related:\n\n")
		for _, link := range c.Links {
			p.WriteString("- " + markdown.Link(link) + "\n")
		}
		p.say("\n")
	}
	p.say("## Expected\n\nWe expected %s.\n\n", cmp.Or(strings.TrimSuffix(c.Victim, "."), "the workload to finish"))
}

func (p *post) actual(kept *record.Artifacts) {
	c, t := p.Case, p.Trial
	meanings := map[record.Outcome]string{
		record.Stuck:   "That did not happen.",
		record.Clean:   "That happened.",
		record.Healed:  "That happened only after a repair.",
		record.Stalled: "That did not happen, though not in the way that the scenario knows.",
		record.Missed:  "That happened, but the subject was not shown to meet the race.",
		record.Error:   "The test bed failed, so this says nothing of the subject.",
	}
	p.say("## Actual\n\n%s The trial ended as **%s**.\n\n", meanings[t.Outcome], string(t.Outcome))
	if t.Reason != "" {
		p.WriteString(markdown.Code("text", t.Reason) + "\n")
	}
	for _, repair := range t.Repairs {
		p.say("Repair made: %s\n\n", repair)
	}
	if t.Outcome == record.Stuck && c.WhyFinal != "" {
		p.say("The test allows %s for such a state to mend itself, and waiting longer would not help. %s\n\n", c.Settle.String(), verdict.Sentence(c.WhyFinal))
	}
	p.WriteString(markdown.Code("mermaid", sequence.Build(kept).Mermaid(c.Subject)))
}

func (p *post) steps() {
	c, t := p.Case, p.Trial
	p.say("\n## Steps\n\n")
	if c.Schedule == nil {
		p.say("The scenario's workload ran under %s timing, with seed %s and no schedule.\n", string(c.Timing), fmt.Sprint(t.Seed))
	} else {
		p.schedule()
	}
	for _, name := range slices.Sorted(maps.Keys(t.Parameters)) {
		p.say("\nParameter %s was %s.\n", name, t.Parameters[name])
	}
	if len(p.programs.Settings) > 0 {
		p.say("\nThe trial had the settings of %s. A replay sets only the feature gates.\n", p.programs.Configured())
	}
	if p.Setup.Mitigation != "" {
		p.say("\nThe trial applied a mitigation: %s.\n", strings.TrimSuffix(p.Setup.Mitigation, "."))
	}
}

func (p *post) schedule() {
	s := p.Case.Schedule
	if description := sequence.Description(s); description != "" {
		p.say("%s\n\n", description)
	}
	p.say("%s reaches the API server through a proxy, which delays, reorders or fails traffic as production can, and forges none. While the workload runs, the proxy takes these steps", p.Case.Subject)
	steps := s.Sentences
	if len(steps) == 0 {
		steps = s.Steps
		p.say(", whose names `schedule.yaml` defines")
	}
	p.say(":\n\n")
	for i, step := range steps {
		p.say("%s. %s\n", fmt.Sprint(i+1), step)
	}
	if p.Trial.Fired < len(steps) {
		p.say("\nOnly %s of them fired in this trial.\n", fmt.Sprint(p.Trial.Fired))
	}
}

func (p *post) howOften(report *verdict.Report) {
	p.say("\n## How often\n\n")
	result := report.Results[slices.IndexFunc(report.Results, func(r verdict.Result) bool { return r.Case == p.Trial.Case })]
	for _, a := range result.Arms {
		p.say("- %s arm, %s: **%s**, %s\n", string(a.Arm), a.Runs(), string(a.Verdict), a.Evidence())
		for _, line := range a.Provenance() {
			p.say("  - %s\n", line)
		}
	}
	p.say("\n%s", verdict.Caveat(p.Case.Timing))
	if result.NoWitness {
		p.say(" The schedule has no witness, so a clean trial does not show that the subject met the race.")
	}
	if len(report.Incomplete) > 0 {
		p.say(" The run was incomplete.")
	}
	p.say("\n")
}

func (p *post) versions(report *verdict.Report) {
	p.say("\n## Versions\n\n")
	rows := [][]string{{"program", "source", "SHA-256"}}
	for _, binary := range append(p.programs.Subjects(), p.programs.Others...) {
		rows = append(rows, []string{verdict.Name(binary), binary.Source, binary.SHA256})
	}
	p.WriteString(markdown.Table(rows))
	switch {
	case verdict.WrapsLibrary(p.Setup.Subject):
		p.say("\nThe subject is upstream's library inside a stand-in program, whose source is in the scenario file.\n")
	case p.Setup.Subject.StandIn:
		p.say("\nThe subject is a stand-in: wedge's own program, not upstream's %s.\n", p.Case.Subject)
	}
	p.say("\nKubernetes %s on %s, %s/%s, wedge %s.\n", p.Setup.Kubernetes, p.Case.Cluster, report.Machine.OS, report.Machine.Arch, cmp.Or(report.Wedge, "(unknown)"))
}

func (p *post) configuration(text []byte) {
	if len(text) == 0 && len(p.programs.Args) == 0 {
		return
	}
	p.say("\n## Configuration\n")
	if len(p.programs.Args) > 0 {
		p.say("\nThese arguments were added to the scenario's own:\n\n")
		p.WriteString(markdown.Code("sh", p.programs.Arguments()))
	}
	if len(text) == 0 {
		return
	}
	p.say("\n<details><summary>How %s was started</summary>\n\n", p.Case.Subject)
	p.WriteString(markdown.Code("text", strings.ToValidUTF8(string(text[:min(len(text), maxConfiguration)]), "")))
	if len(text) > maxConfiguration {
		p.say("\nThe rest is in the bundle's `configuration.txt`.\n")
	}
	p.say("\n</details>\n")
}

func (p *post) replay(name string) {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	base := "wedge replay " + shellescape.Quote(name)
	ownFile := p.Case.File != nil && !p.Case.File.BuiltIn
	if ownFile {
		base += " --trust"
	}
	for _, arg := range p.Case.SubjectArgs {
		base += " " + shellescape.Quote("--subject-arg="+arg)
	}
	_, needs := p.runnable()
	command := base
	tryFix := base
	for _, need := range needs {
		command += " " + need.Flag
		// The fix takes the subject's place or, after an upgrade, the upgrade's.
		if need.Name != p.Case.Subject || need.Of == "subject" && p.Setup.Upgrade != nil {
			tryFix += " " + need.Flag
		}
	}
	p.say("\n## Replay\n\nWith [wedge](https://github.com/wedge-k8s/wedge), in the folder that has the bundle:\n\n")
	p.WriteString(markdown.Code("sh", command))
	for _, need := range needs {
		placeholder := need.Flag[strings.LastIndexAny(need.Flag, " =")+1:]
		p.say("\nThe trial's %s was %s, which a bundle cannot fetch: name it in place of %s.\n", need.Of, need.Was, placeholder)
	}
	if p.namedByFile() && !fetchable(p.Setup.Subject) {
		p.say("\nThe subject is not a release, so a replay needs it where `scenario.yaml` looks for it.\n")
	}
	if ownFile {
		p.say("\nThe scenario is the bundle's `scenario.yaml`, which names the programs to fetch and run. Read it first: without `--trust`, wedge only lists them.\n")
	}
	if strings.Contains(base, redact.Mark) || strings.Contains(base, ".../") {
		p.say("\nA path or a credential was taken out of the arguments: put your own in its place.\n")
	}
	p.say("\nAdd `-n 1 --keep` to leave the stuck cluster up and get its kubeconfig. To try a fix, name its version, binary or checkout in place of FIX:\n\n")
	p.WriteString(markdown.Code("sh", tryFix+" --use "+shellescape.Quote(p.Case.Subject+"=FIX")))
	p.say("\nThe bundle also has the objects as the trial left them (`objects.yaml`), the subject's log (`subject.log`) and every request (`timeline.jsonl`).\n")
}
