package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/wedge-k8s/wedge/reports/internal/redact"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Programs are all that an arm runs.
type Programs struct {
	Subject record.Binary `json:"subject"`
	// Args were added to the subject's command line. They hold no credentials.
	Args       []string        `json:"args,omitempty"`
	Upgrade    *record.Binary  `json:"upgrade,omitempty"`
	Companions []record.Binary `json:"companions,omitempty"`
	Kubernetes string          `json:"kubernetes"`
	Others     []record.Binary `json:"others,omitempty"`
	Mitigation string          `json:"mitigation,omitempty"`
	// Settings are a stack's, by program. They hold no credentials.
	Settings map[string]record.Settings `json:"settings,omitempty"`
}

// ProgramsOf gathers what an arm runs. The set-up is empty for an arm that never had one.
func ProgramsOf(c record.Case, s record.Setup) Programs {
	s.Subject.Name = cmp.Or(s.Subject.Name, c.Subject)
	if s.Args == nil {
		// The first release recorded them only in the plan.
		s.Args = c.SubjectArgs
	}
	return Programs{
		Subject: s.Subject, Args: redact.Arguments(s.Args), Upgrade: s.Upgrade, Companions: s.Companions,
		Kubernetes: s.Kubernetes, Others: s.Others, Mitigation: s.Mitigation, Settings: redact.AllSettings(s.Settings),
	}
}

// runAlike says whether nothing tells two arms apart.
func runAlike(a, b record.Setup) bool {
	// The version counts too, since it chooses the manifests.
	sameProgram := func(x, y record.Binary) bool { return x.SHA256 != "" && x.SHA256 == y.SHA256 && x.Version == y.Version }
	return sameProgram(a.Subject, b.Subject) && slices.EqualFunc(a.Companions, b.Companions, sameProgram) &&
		slices.Equal(a.Args, b.Args) && a.Kubernetes == b.Kubernetes && a.Mitigation == b.Mitigation &&
		DescribeAll(a.Settings) == DescribeAll(b.Settings)
}

// Unreleased says what a binary is if its version does not name it, such as
// "local binary". It is empty for a release and for a stand-in.
func Unreleased(b record.Binary) string {
	switch {
	case strings.HasPrefix(b.Source, "local "):
		return "local binary"
	case strings.HasPrefix(b.Source, "source checkout"):
		return "local checkout"
	case strings.HasPrefix(b.Source, "image ") && !strings.HasPrefix(b.Source, "image registry.k8s.io/"):
		return "image"
	}
	return ""
}

// Name gives a binary's name and version, and says if it is not that release.
func Name(b record.Binary) string {
	name := strings.TrimSpace(b.Name + " " + b.Version)
	if b.StandIn && !strings.Contains(name, "stand-in") {
		name += " (stand-in)"
	}
	if kind := Unreleased(b); kind != "" {
		return fmt.Sprintf("%s (%s %.12s)", name, kind, b.SHA256)
	}
	return name
}

// WrapsLibrary reports whether a binary is a scenario's own main around an upstream library.
func WrapsLibrary(b record.Binary) bool {
	return b.StandIn && strings.Contains(b.Source, " under the stand-in main ")
}

// Subjects lists the subject, any upgrade and the companions.
func (p Programs) Subjects() []record.Binary {
	all := []record.Binary{p.Subject}
	if p.Upgrade != nil {
		all = append(all, *p.Upgrade)
	}
	return append(all, p.Companions...)
}

// Arguments gives Args as a shell would take them.
func (p Programs) Arguments() string { return shellescape.QuoteCommand(p.Args) }

// Runs says in a phrase what the arm runs.
func (p Programs) Runs() string {
	text := Name(p.Subject)
	if len(p.Args) > 0 {
		text += " [" + p.Arguments() + "]"
	}
	if p.Upgrade != nil {
		text += ", then " + Name(*p.Upgrade)
	}
	for _, companion := range p.Companions {
		text += " + " + Name(companion)
	}
	if len(p.Settings) > 0 {
		text += " [" + p.Configured() + "]"
	}
	if p.Mitigation != "" {
		text += " with a mitigation (" + p.Mitigation + ")"
	}
	return text
}

// Provenance names the source and the digest of each subject that was at hand, and the arguments.
func (p Programs) Provenance() []string {
	var all []string
	describe := func(role string, b record.Binary) {
		if b.SHA256 != "" {
			all = append(all, fmt.Sprintf("%s %s %s: %s,\nSHA-256 %s", role, b.Name, b.Version, b.Source, b.SHA256))
		}
	}
	describe("runs", p.Subject)
	if len(p.Args) > 0 {
		all = append(all, "with the arguments "+p.Arguments())
	}
	if p.Upgrade != nil {
		describe("upgrades to", *p.Upgrade)
	}
	for _, companion := range p.Companions {
		describe("beside", companion)
	}
	if len(p.Settings) > 0 {
		all = append(all, "with the settings of "+p.Configured())
	}
	return all
}

// changesSince says how an arm's programs differ from those of an earlier run.
func (p Programs) changesSince(before Programs) []string {
	var all []string
	compare := func(old, now record.Binary) {
		// One release has another digest on each machine that builds it.
		if Name(old) != Name(now) {
			all = append(all, Name(old)+" → "+strings.TrimPrefix(Name(now), old.Name+" "))
		}
	}
	compare(before.Subject, p.Subject)
	if before.Upgrade != nil && p.Upgrade != nil {
		compare(*before.Upgrade, *p.Upgrade)
	}
	for _, now := range p.Companions {
		if i := slices.IndexFunc(before.Companions, func(b record.Binary) bool { return b.Name == now.Name }); i >= 0 {
			compare(before.Companions[i], now)
		}
	}
	if before.Kubernetes != p.Kubernetes {
		all = append(all, fmt.Sprintf("Kubernetes %s → %s", before.Kubernetes, p.Kubernetes))
	}
	// The first release did not record a mitigation's arguments.
	if !slices.Equal(before.Args, p.Args) && (p.Mitigation == "" || before.Args != nil) {
		all = append(all, fmt.Sprintf("arguments [%s] → [%s]", before.Arguments(), p.Arguments()))
	}
	if before.Configured() != p.Configured() {
		all = append(all, fmt.Sprintf("settings [%s] → [%s]", before.Configured(), p.Configured()))
	}
	return all
}
