package bundle

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	standIn = "stand-in"
	// maxWait bounds how long a bundle can make one trial take.
	maxWait = time.Hour
)

var (
	plainName  = regexp.MustCompile(`^[a-zA-Z0-9][\w.-]{0,99}$`)
	plainValue = regexp.MustCompile(`^(-?[0-9][\w.µ]{0,40}|[a-zA-Z0-9][\w.,+-]{0,99})?$`)
	release    = regexp.MustCompile(`^v?\d{1,4}\.\d{1,4}\.\d{1,4}(-(alpha|beta|rc)\.?\d{1,4})?$`)
	// commit is a hash, or the version that Go makes of one.
	commit = regexp.MustCompile(`^([0-9a-f]{7,40}|v\d{1,4}\.\d{1,4}\.\d{1,4}-((alpha|beta|rc|devel)\.?\d{0,4}\.)?(0\.)?\d{14}-[0-9a-f]{12})$`)
)

// Need is something that the user must name before a bundle can be replayed.
type Need struct {
	// Of is "subject", "upgrade", "companion" or "kubernetes".
	Of string
	// Name is the program's, and empty for Kubernetes.
	Name string
	// Was says what the trial ran there.
	Was string
	// Flag is the flag that supplies it.
	Flag string
}

func (n Need) String() string {
	return fmt.Sprintf("the bundle's %s is %.200q, which a bundle may not choose: name what to run with %s", n.Of, n.Was, n.Flag)
}

// vet refuses a bundle that makes no sense, and blanks whatever in its records
// could choose a program, so that a caller who overlooks Needs still runs nothing of a stranger's.
func (b *Bundle) vet() error {
	if err := b.check(); err != nil {
		return err
	}
	if args := b.Case.SubjectArgs; len(args) > 0 {
		b.Warnings = append(b.Warnings, fmt.Sprintf("the bundle's subject ran with the arguments %.200q, which are left out: --subject-arg passes those that you trust", args))
	}
	b.keepOnlyGates()
	subject := b.Setup.Subject
	b.Setup, b.Needs = b.runnable()
	if !fetchable(subject) && b.namedByFile() {
		b.Warnings = append(b.Warnings, fmt.Sprintf("the bundle's subject was %.200q: what its scenario file names may be another build here", describe(subject)))
	}
	b.Case.SubjectArgs = nil
	b.Case.Links = nil
	// The case is now the only one of its run, with one arm.
	b.Case.ID = b.Case.Scenario
	b.Case.Varied = ""
	b.Case.Arms = []record.Arm{b.Trial.Arm}
	b.Setup.Case = b.Case.ID
	b.Trial.Case = b.Case.ID
	b.makePrintable()
	return nil
}

// keepOnlyGates leaves out a stack's configuration and arguments, which could name files and addresses.
func (b *Bundle) keepOnlyGates() {
	for _, name := range slices.Sorted(maps.Keys(b.Setup.Settings)) {
		settings := b.Setup.Settings[name]
		if rest := (record.Settings{Config: settings.Config, Args: settings.Args}); !rest.Empty() {
			b.Warnings = append(b.Warnings, fmt.Sprintf("the bundle's %s ran with %.200q, which is left out: `wedge qualify --stack` takes the settings that you trust", name, verdict.Describe(rest)))
		}
		b.Setup.Settings[name] = record.Settings{FeatureGates: settings.FeatureGates}
	}
}

func (b *Bundle) check() error {
	c, s, t := &b.Case, &b.Setup, &b.Trial
	switch {
	case !plainName.MatchString(c.Scenario):
		return fmt.Errorf("%.100q is not a scenario's name", c.Scenario)
	case !plainName.MatchString(c.Subject):
		return fmt.Errorf("%.100q is not a subject's name", c.Subject)
	case c.Cluster != "envtest" && c.Cluster != "kind":
		return fmt.Errorf("%.100q is not a kind of cluster", c.Cluster)
	case !slices.Contains(record.Timings(), c.Timing):
		return fmt.Errorf("%.100q is not a timing", c.Timing)
	case (c.Timing == record.Forced) != (c.Schedule != nil):
		return errors.New("forced timing needs a schedule, and no other timing has one")
	case !slices.Contains(record.Arms(), t.Arm) || s.Arm != t.Arm:
		return fmt.Errorf("the trial's arm is %.100q, and the set-up's %.100q", t.Arm, s.Arm)
	case c.Settle < 0 || c.Settle > maxWait || c.Deadline < 0 || c.Deadline > maxWait:
		return fmt.Errorf("its settling time and deadline must be between 0 and %s", maxWait)
	}
	for _, values := range []map[string]string{c.Set, t.Parameters} {
		for name, value := range values {
			if !plainName.MatchString(name) || !plainValue.MatchString(value) && !b.fileHas(value) {
				return fmt.Errorf("parameter %.100q has the value %.100q, which is not a number, a duration or a word", name, value)
			}
		}
	}
	for program, settings := range s.Settings {
		for _, name := range append(slices.Collect(maps.Keys(settings.FeatureGates)), program) {
			if !plainName.MatchString(name) {
				return fmt.Errorf("%.100q is not the name of a subject or a feature gate", name)
			}
		}
	}
	for _, companion := range s.Companions {
		if !plainName.MatchString(companion.Name) {
			return fmt.Errorf("%.100q is not a subject's name", companion.Name)
		}
	}
	return nil
}

// fileHas says whether the scenario's file itself spells a parameter's value, as a default or a draw.
func (b *Bundle) fileHas(value string) bool {
	return b.Case.File != nil && !strings.ContainsFunc(value, unicode.IsControl) && strings.Contains(b.Case.File.Text, value)
}

// runnable gives the set-up with only what a bundle may choose, and what the user must supply for the rest.
func (b *Bundle) runnable() (record.Setup, []Need) {
	var needs []Need
	allowed := func(of, name string, binary record.Binary) record.Binary {
		out := record.Binary{Name: name, SHA256: markdown.Printable(binary.SHA256)}
		switch {
		case fetchable(binary):
			out.Version = binary.Version
			out.StandIn = binary.Version == standIn
		case !b.namedByFile():
			needs = append(needs, Need{Of: of, Name: name, Was: describe(binary), Flag: b.useFlag(of, name)})
		}
		return out
	}
	s := b.Setup
	s.Args = nil
	s.Others = nil
	s.Subject = allowed("subject", b.Case.Subject, s.Subject)
	if s.Upgrade != nil {
		s.Upgrade = new(allowed("upgrade", b.Case.Subject, *s.Upgrade))
	}
	s.Companions = nil
	for _, companion := range b.Setup.Companions {
		s.Companions = append(s.Companions, allowed("companion", companion.Name, companion))
	}
	if !release.MatchString(s.Kubernetes) {
		needs = append(needs, Need{Of: "kubernetes", Was: markdown.Printable(s.Kubernetes), Flag: "--kubernetes VERSION"})
		s.Kubernetes = ""
	}
	return s, needs
}

// useFlag is the flag that puts a program back in its place. Without an arm's name, it names a candidate.
func (b *Bundle) useFlag(of, name string) string {
	if of == "upgrade" || b.Trial.Arm == record.Candidate {
		return fmt.Sprintf("--use %s=REF", name)
	}
	return fmt.Sprintf("--use %s:%s=REF", b.Trial.Arm, name)
}

// namedByFile says whether the trial ran what the bundle's own scenario file
// names. That may be any program, since such a file runs only if it is trusted.
func (b *Bundle) namedByFile() bool {
	return b.Case.File != nil && !b.Case.File.BuiltIn && !b.Case.Chosen && b.Trial.Arm != record.Candidate
}

func describe(b record.Binary) string {
	return markdown.Printable(fmt.Sprintf("%s %s (%s, SHA-256 %s)", b.Name, b.Version, b.Source, b.SHA256))
}

// fetchable says whether a binary's version alone gets the same program again.
func fetchable(binary record.Binary) bool {
	v := binary.Version
	return verdict.Unreleased(binary) == "" && (v == standIn || release.MatchString(v) || commit.MatchString(v))
}

// makePrintable lets all that only describes the trial be shown on a terminal.
func (b *Bundle) makePrintable() {
	c, s, t := &b.Case, &b.Setup, &b.Trial
	for _, text := range []*string{&c.Summary, &c.Victim, &c.WhyFinal, &s.Mitigation, &s.NotApplicable, &s.CannotRun, &t.ID, &t.Reason, (*string)(&t.Outcome)} {
		*text = markdown.Printable(*text)
	}
	lists := [][]string{t.Repairs}
	if c.Schedule != nil {
		lists = append(lists, c.Schedule.Steps, c.Schedule.Sentences)
		if !plainName.MatchString(c.Schedule.Name) {
			c.Schedule.Name = "bundled"
		}
	}
	for _, list := range lists {
		for i, text := range list {
			list[i] = markdown.Printable(text)
		}
	}
	if c.File != nil && !plainName.MatchString(c.File.Name) {
		c.File.Name = scenarioFile
	}
}
