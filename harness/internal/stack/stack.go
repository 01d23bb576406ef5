// Package stack reads the file that says what a user runs.
package stack

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/reports/record"
)

// formatVersion is the only version of the file so far.
const formatVersion = 1

type file struct {
	document.Place
	Version    int                `yaml:"version" is:"required"`
	Kubernetes kubernetes         `yaml:"kubernetes"`
	Subjects   map[string]subject `yaml:"subjects"`
}

type kubernetes struct {
	Version      string          `yaml:"version" is:"required"`
	FeatureGates map[string]bool `yaml:"featureGates"`
}

type subject struct {
	Version      string          `yaml:"version"`
	FeatureGates map[string]bool `yaml:"featureGates"`
	Config       map[string]any  `yaml:"config"`
	Args         []string        `yaml:"args"`
}

// File is a stack that was read from a file.
type File struct {
	record.Stack
	path  string
	place document.Place
}

// Load reads a stack file. Its error has a line "FILE:LINE: cause" for each fault.
func Load(path string) (*File, error) {
	text, err := document.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--stack: %w", err)
	}
	var faults document.Faults
	parsed := parse(text, &faults)
	if faults.Any() {
		return nil, faults.Err(path)
	}
	f := &File{path: path, place: parsed.Place}
	f.File = &record.File{Name: filepath.Base(path), Text: string(text), SHA256: fmt.Sprintf("%x", sha256.Sum256(text))}
	f.Kubernetes.Version = parsed.Kubernetes.Version
	f.Kubernetes.FeatureGates = parsed.Kubernetes.FeatureGates
	f.Subjects = map[string]record.Component{}
	for name, s := range parsed.Subjects {
		settings := record.Settings{FeatureGates: s.FeatureGates, Config: s.Config, Args: s.Args}
		f.Subjects[name] = record.Component{Version: fromFolder(filepath.Dir(path), s.Version), Settings: settings}
	}
	return f, nil
}

// Line returns the line of what lies at a path of keys, or of its nearest parent.
func (f *File) Line(keys ...string) int { return f.place.Line(keys...) }

// Err lists faults that were found in the file after it was read.
func (f *File) Err(faults *document.Faults) error { return faults.Err(f.path) }

// fromFolder makes a relative path start at the file's folder.
func fromFolder(dir, ref string) string {
	if dir == "." || !strings.HasPrefix(ref, "./") && !strings.HasPrefix(ref, "../") {
		return ref
	}
	return dir + string(filepath.Separator) + strings.TrimPrefix(ref, "./")
}

func parse(text []byte, faults *document.Faults) file {
	var f file
	root := document.Read(text, faults)
	if root == nil {
		return f
	}
	// The keys of another version would only give faults that mislead.
	if version := document.Value(root, "version"); version != nil && version.Value != fmt.Sprint(formatVersion) {
		faults.Add(version.Line, "version is %.40q, and this wedge reads stacks of version %d", version.Value, formatVersion)
		return f
	}
	document.Decode(root, &f, "a stack", faults)
	if !faults.Any() {
		f.check(faults)
	}
	return f
}

var (
	release      = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$`)
	otherVersion = regexp.MustCompile(`^(latest|stand-in|[0-9a-f]{7,40}|image://.+|(~|\.\.?)?/.*)$`)
	gateName     = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)
)

func (f file) check(faults *document.Faults) {
	if !f.Has("kubernetes") && len(f.Subjects) == 0 {
		faults.Add(f.Line(), "the stack is empty: give kubernetes, subjects or both")
	}
	if version := f.Kubernetes.Version; f.Has("kubernetes") && !release.MatchString(version) {
		faults.Add(f.Line("kubernetes", "version"), "the version %.40q is not a release with three numbers, such as 1.33.4", version)
	}
	checkGates(f.Below("kubernetes", "featureGates"), faults)
	for name, s := range f.Subjects {
		line := f.Line("subjects", name)
		switch {
		case name == "kubernetes" || name == "kube-apiserver":
			faults.Add(line, "%s is no subject: give its version and feature gates under the top-level key kubernetes", name)
		case len(validation.IsDNS1123Label(name)) > 0:
			faults.Add(line, "%.40q is not a subject's name, which has only lower-case letters, digits and dashes", name)
		}
		s.check(f.Below("subjects", name), faults)
	}
}

func (s subject) check(place document.Place, faults *document.Faults) {
	if place.Has("version") && !release.MatchString(s.Version) && !otherVersion.MatchString(s.Version) {
		faults.Add(place.Line("version"), "the version %.40q is none of a release with three numbers, latest, a commit, a path such as ./bin/manager, and image://REFERENCE", s.Version)
	}
	checkGates(place.Below("featureGates"), faults)
	if _, err := json.Marshal(s.Config); err != nil {
		faults.Add(place.Line("config"), "config must be what JSON can hold, with text for keys and finite numbers")
	}
}

func checkGates(gates document.Place, faults *document.Faults) {
	for _, name := range gates.Keys() {
		if !gateName.MatchString(name) {
			faults.Add(gates.Line(name), "%.40q is not a feature gate's name, which has only letters and digits", name)
		}
	}
}
