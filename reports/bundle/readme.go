package bundle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
	"github.com/wedge-k8s/wedge/reports/internal/sequence"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// readme is the text of an upstream report.
func readme(rec *journal.Records, b Bundle, kept *record.Artifacts) string {
	var out strings.Builder
	say := func(format string, texts ...string) {
		for i, text := range texts {
			texts[i] = string(clean([]byte(text)))
		}
		out.WriteString(markdown.Sprintf(format, texts...))
	}
	c, t := b.Case, b.Trial
	say("# %s: %s on %s\n\n%s\n\n", c.Scenario, string(t.Outcome), verdict.Name(b.Setup.Subject), verdict.Sentence(c.Summary))
	say("## Expected\n\nThe wait for %s comes to an end.\n\n", strings.TrimSuffix(c.Victim, "."))
	say("## Actual\n\nThe trial ended as **%s**.", string(t.Outcome))
	if t.Outcome == record.Stuck {
		say(" It was still so after %s, with %s running. %s", c.Settle.String(), c.Subject, verdict.Sentence(c.WhyFinal))
	}
	out.WriteString("\n\n")
	if t.Reason != "" {
		out.WriteString(markdown.Code("text", t.Reason) + "\n")
	}
	out.WriteString(markdown.Code("mermaid", sequence.Build(kept).Mermaid(c.Subject)))

	out.WriteString("\n## Steps\n\n")
	if c.Schedule != nil {
		if description := sequence.Description(c.Schedule); description != "" {
			say("%s\n\n", description)
		}
		say("%s reaches the API server through a proxy, which delays, reorders or fails traffic as production can, and forges none. While the workload runs, it takes these steps, whose names `schedule.yaml` defines:\n\n", c.Subject)
		for i, step := range c.Schedule.Steps {
			say("%s. %s\n", fmt.Sprint(i+1), step)
		}
	} else {
		say("The scenario's workload ran under %s timing, with seed %s and no schedule.\n", string(c.Timing), fmt.Sprint(t.Seed))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Parameters)) {
		say("\nParameter %s was %s.\n", name, t.Parameters[name])
	}
	if b.Setup.Mitigation != "" {
		say("\nThe trial applied a mitigation: %s.\n", b.Setup.Mitigation)
	}
	if len(c.SubjectArgs) > 0 {
		say("\nThe subject had these extra arguments, which a replay passes only if they are given to it with `--subject-arg`: %s\n", strings.Join(c.SubjectArgs, " "))
	}

	out.WriteString("\n## How often\n\n")
	for _, r := range verdict.Judge(rec).Results {
		for _, a := range r.Arms {
			if r.Case == t.Case {
				say("- %s arm, %s: **%s**, %s\n", string(a.Arm), a.Runs(), string(a.Verdict), a.Evidence())
			}
		}
	}
	say("\n%s\n\n## Versions\n\n", verdict.Caveat(c.Timing))
	binaries := []record.Binary{b.Setup.Subject}
	if b.Setup.Upgrade != nil {
		binaries = append(binaries, *b.Setup.Upgrade)
	}
	rows := [][]string{{"program", "source", "SHA-256"}}
	for _, binary := range append(binaries, b.Setup.Others...) {
		rows = append(rows, []string{verdict.Name(binary), binary.Source, binary.SHA256})
	}
	out.WriteString(markdown.Table(rows))
	if b.Setup.Subject.StandIn {
		say("\nThe subject is a stand-in: wedge's own program, not upstream's %s.\n", c.Subject)
	}
	say("\nKubernetes %s on %s, %s/%s, wedge %s.\n", b.Setup.Kubernetes, c.Cluster, rec.Run.Machine.OS, rec.Run.Machine.Arch, cmp.Or(rec.Run.Wedge, "(unknown)"))

	out.WriteString("\n## Replay\n\nWith [wedge](https://github.com/wedge-k8s/wedge), where FILE is this bundle:\n\n")
	out.WriteString(markdown.Code("sh", replayCommands(b)))
	out.WriteString("\nThe bundle also has the objects as the trial left them (`objects.yaml`), the subject's log (`subject.log`) and every request (`timeline.jsonl`).\n")
	return out.String()
}

func replayCommands(b Bundle) string {
	command := "wedge replay FILE"
	if b.Case.Schedule != nil {
		b.Case.Schedule = new(*b.Case.Schedule) // vet may rename it
	}
	if b.vet() == nil {
		for _, need := range b.Needs {
			if !strings.Contains(command, need.Flag) {
				command += " " + need.Flag
			}
		}
	}
	return fmt.Sprintf("%s\n%s --keep   # leave the cluster up, and print its kubeconfig\nwedge replay FILE --use %s=REF   # try a version, a binary or a checkout\n",
		command, command, b.Case.Subject)
}
