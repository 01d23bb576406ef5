package bundle

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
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
	// Of is "subject", "upgrade" or "kubernetes".
	Of string
	// Was is what the bundle had there.
	Was string
	// Flag is the flag that supplies it.
	Flag string
}

func (n Need) String() string {
	return fmt.Sprintf("the bundle's %s is %.100q, which is not a plain version: name what to run with %s", n.Of, n.Was, n.Flag)
}

// vet refuses a bundle that makes no sense, and blanks whatever in it could
// choose a program, so that a caller who overlooks Needs still runs nothing of a stranger's.
func (b *Bundle) vet() error {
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
			if !plainName.MatchString(name) || !plainValue.MatchString(value) {
				return fmt.Errorf("parameter %.100q has the value %.100q, which is not a number, a duration or a word", name, value)
			}
		}
	}

	b.Needs, b.Warnings = nil, nil
	program := func(of string, binary record.Binary) record.Binary {
		v := binary.Version
		if v != standIn && !release.MatchString(v) && !commit.MatchString(v) {
			b.Needs, v = append(b.Needs, Need{of, v, "--use " + c.Subject + "=REF"}), ""
		}
		return record.Binary{Name: c.Subject, Version: v, SHA256: markdown.Printable(binary.SHA256), StandIn: v == standIn}
	}
	s.Subject = program("subject", s.Subject)
	if s.Upgrade != nil {
		s.Upgrade = new(program("upgrade", *s.Upgrade))
	}
	if !release.MatchString(s.Kubernetes) {
		b.Needs, s.Kubernetes = append(b.Needs, Need{"kubernetes", s.Kubernetes, "--kubernetes VERSION"}), ""
	}
	if len(c.SubjectArgs) > 0 {
		b.Warnings = append(b.Warnings, fmt.Sprintf("the bundle's subject ran with the arguments %.200q, which are left out: --subject-arg passes those that you trust", c.SubjectArgs))
	}
	c.SubjectArgs, s.Others = nil, nil

	// The rest only describes, and may be printed.
	c.ID, c.Varied, c.Arms, c.Links = c.Scenario, "", []record.Arm{t.Arm}, nil
	s.Case, t.Case = c.ID, c.ID
	texts := []*string{&c.Summary, &c.Victim, &c.WhyFinal, &s.Mitigation, &s.NotApplicable, &s.CannotRun, &t.ID, &t.Reason, (*string)(&t.Outcome)}
	if c.Schedule != nil {
		if !plainName.MatchString(c.Schedule.Name) {
			c.Schedule.Name = "bundled"
		}
		for i := range c.Schedule.Steps {
			texts = append(texts, &c.Schedule.Steps[i])
		}
	}
	for i := range t.Repairs {
		texts = append(texts, &t.Repairs[i])
	}
	for _, text := range texts {
		*text = markdown.Printable(*text)
	}
	return nil
}
