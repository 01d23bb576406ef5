package compile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/subjects"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
)

// MaxSubjects bounds the subjects of a file.
const MaxSubjects = 16

func (c *compiler) addSubjects(s *harness.Scenario) {
	if count := len(c.file.Subjects); count == 0 || count > MaxSubjects {
		c.faults.Add(c.file.Line("subjects"), "a scenario has from 1 to %d subjects, and this one has %d", MaxSubjects, count)
		return
	}
	for i, spec := range c.file.Subjects {
		name := cmp.Or(spec.Use, spec.Name)
		if slices.Contains(c.subjects, name) {
			c.faults.Add(spec.Line(), "two subjects are named %.40q", name)
		}
		c.subjects = append(c.subjects, name)
		subject, ok := c.subject(spec)
		fixed := c.reference(spec, "fixed", spec.Fixed)
		switch {
		case !ok:
		case i == 0 && (spec.Unfixed == "" || spec.Has("version")):
			c.faults.Add(spec.Line("version"), "the first subject is the one under test: give the control's version as unfixed")
		case i == 0:
			s.Subject = subject
			s.Unfixed = c.reference(spec, "unfixed", spec.Unfixed)
			s.Fixed = fixed
		case spec.Has("unfixed"):
			c.faults.Add(spec.Line("unfixed"), "only the first subject has unfixed: give any other a version")
		case spec.Version != "":
			s.Companions = append(s.Companions, harness.Companion{Subject: subject, Version: c.reference(spec, "version", spec.Version), Fixed: fixed})
		case subject.Skew > 0 && fixed == "":
			s.Support = append(s.Support, subject)
		default:
			c.faults.Add(spec.Line(), "the subject %s needs a version", name)
		}
	}
}

func (c *compiler) subject(spec format.Subject) (subject clusters.Subject, ok bool) {
	var err error
	switch {
	case spec.Has("use") == spec.Has("name"):
		c.faults.Add(spec.Line(), "a subject has either use, for one of %s, or a name, for any other controller", strings.Join(subjects.Builtins(), ", "))
		return subject, false
	case spec.Has("use"):
		c.refuseKeysOf(spec, reflect.TypeFor[subjects.Description](), "%s describes a controller of your own, and does not go with use")
		settings := spec.Settings
		settings.Args = spec.Args
		settings.Replicas = spec.Replicas
		subject, err = subjects.Builtin(spec.Use, settings)
	default:
		c.refuseKeysOf(spec, reflect.TypeFor[subjects.Settings](), "%s is a setting of a built-in subject: give your own args or files")
		subject, err = subjects.New(c.description(spec))
	}
	if err != nil {
		for cause := range strings.Lines(err.Error()) {
			c.faults.Add(spec.Line(keysBefore(cause)...), "%s", cause)
		}
	}
	return subject, err == nil
}

// refuseKeysOf notes each key that belongs to the other sort of subject alone.
func (c *compiler) refuseKeysOf(spec format.Subject, other reflect.Type, cause string) {
	for _, field := range document.Fields(other) {
		if spec.Has(field.Key) && field.Key != "args" && field.Key != "replicas" {
			c.faults.Add(spec.Line(field.Key), cause, field.Key)
		}
	}
}

// keysBefore reads the path with which an error of package subjects begins, as in `args[1]: …`.
func keysBefore(cause string) []string {
	path, _, _ := strings.Cut(cause, ": ")
	return strings.FieldsFunc(path, func(r rune) bool { return r == '[' || r == ']' || r == '"' })
}

func (c *compiler) description(spec format.Subject) subjects.Description {
	d := spec.Description
	d.Replicas = spec.Replicas
	d.Ready = c.placeholders(spec.Line("ready"), d.Ready)
	for i, arg := range spec.Args {
		d.Args = append(d.Args, c.placeholders(spec.Line("args", strconv.Itoa(i)), arg))
	}
	for name, text := range d.Files {
		d.Files[name] = c.placeholders(spec.Line("files", name), text)
	}
	for name, text := range d.Env {
		d.Env[name] = c.placeholders(spec.Line("env", name), text)
	}
	return d
}

var (
	placeholder      = regexp.MustCompile(`(?s)\{\{.*?(\}\}|$)`)
	knownPlaceholder = regexp.MustCompile(`^\{\{\s*(?:(dir|certDir|kubeconfig)|ports\.(\w+)|['"](\{\{)['"])\s*\}\}$`)
)

// placeholders rewrites a subject's template as the Go template that package
// subjects takes. A subject outlives trials, so it has no parameters to compute with.
func (c *compiler) placeholders(line int, text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		parts := knownPlaceholder.FindStringSubmatch(found)
		switch {
		case parts == nil:
			c.faults.Add(line, "%.40s is none of {{dir}}, {{certDir}}, {{kubeconfig}} and {{ports.NAME}}, which are all that a subject can use", found)
			return ""
		case parts[2] != "":
			return fmt.Sprintf("{{port %q}}", parts[2])
		case parts[3] != "":
			return `{{"{{"}}`
		}
		return "{{" + parts[1] + "}}"
	})
}

var (
	release      = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$`)
	otherVersion = regexp.MustCompile(`^(latest|[0-9a-f]{7,40}|image://.+|~?/.*)$`)
	relativePath = regexp.MustCompile(`^(\.\.?(@.+)?|.+/.*)$`)
)

// reference checks the form of a version, and makes a relative path start at the file's folder.
func (c *compiler) reference(spec format.Subject, key, ref string) string {
	switch {
	case ref == "" || release.MatchString(ref) || otherVersion.MatchString(ref):
		return ref
	case !relativePath.MatchString(ref):
		c.faults.Add(spec.Line(key), "%s %.40q is none of a release with three numbers, latest, a commit, a path such as ./bin/manager, and image://REFERENCE", key, ref)
		return ref
	case c.source.Dir == "" || c.source.Dir == ".":
		return ref
	}
	// Not filepath.Join, which would take ".@v1.2.3" for a name.
	return c.source.Dir + string(filepath.Separator) + strings.TrimPrefix(ref, "./")
}
