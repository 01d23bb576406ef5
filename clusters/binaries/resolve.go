package binaries

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/wedge-k8s/wedge/clusters"
)

// Unknown is the version of a binary, checkout or image that does not tell its own.
const Unknown = "unknown"

// Pin is a reference that has been checked, and that no longer moves as `latest` or a tag does.
type Pin struct {
	Program clusters.Program
	// Version is a release, a commit's pseudo-version, [clusters.StandIn] or
	// [Unknown]. An image's may become known only when it is fetched.
	Version string
	// Notes tell the user what was assumed.
	Notes []string

	kind kind
	// location is the path of a file or checkout, an image by digest, or the key of a recorded binary's entry.
	location string
	// source is a recorded binary's.
	source string
}

type kind int

const (
	kindRelease kind = iota
	kindStandIn
	kindFile
	kindCheckout
	kindImage
	kindRecorded
)

var (
	commitPattern  = regexp.MustCompile(`^[0-9a-f]{7,40}$`)
	partialPattern = regexp.MustCompile(`^v?\d+(\.\d+)?$`)
	// upstreamSuffix begins the pre-releases that projects themselves tag. Any other is a vendor's.
	upstreamSuffix = regexp.MustCompile(`^-(alpha|beta|rc|dev|pre|\d)`)
)

// Resolve checks ref and says what it means, without downloading a program. Ref
// is a version, "latest", a git commit, [clusters.StandIn], a file, a checkout, or
// "image://" and a reference. The last three may end in "@VERSION".
func (s *Store) Resolve(ctx context.Context, program clusters.Program, ref string) (Pin, error) {
	pin := Pin{Program: program}
	if err := s.resolve(ctx, &pin, ref); err != nil {
		return Pin{}, fmt.Errorf("%s %s: %w", program.Name, ref, err)
	}
	return pin, nil
}

func (s *Store) resolve(ctx context.Context, pin *Pin, ref string) error {
	switch {
	case !filepath.IsLocal(pin.Program.Name) || strings.Contains(pin.Program.Name, "/"):
		return errors.New("a program's name must be fit to name a file")
	case ref == "":
		return errors.New("no version is named")
	case ref == clusters.StandIn && pin.Program.Main != "":
		return fmt.Errorf("every build of it is a stand-in: name a version of %s", pin.Program.Module)
	case ref == clusters.StandIn:
		if pin.Program.Module == kubernetesModule || len(pin.Program.Manifests) > 0 {
			return errors.New("this program has no stand-in")
		}
		pin.kind = kindStandIn
		pin.Version = clusters.StandIn
		return nil
	case ref == "latest":
		return s.resolveLatest(ctx, pin)
	case commitPattern.MatchString(ref):
		return s.resolveCommit(ctx, pin, ref)
	case pin.setVersion(ref):
		return s.resolveRelease(ctx, pin)
	case partialPattern.MatchString(ref):
		return errors.New("a version has three numbers, such as 1.34.3")
	}

	// A path may itself end in a version, as those in Go's module cache do.
	if _, err := os.Stat(ref); err != nil {
		if at := strings.LastIndex(ref, "@"); at > 0 && pin.setVersion(ref[at+1:]) {
			ref = ref[:at]
		}
	}
	if image, ok := strings.CutPrefix(ref, "image://"); ok {
		return s.resolveImage(ctx, pin, image)
	}
	// A shell does not expand the tilde of SUBJECT=~/path in a flag's value.
	if rest, ok := strings.CutPrefix(ref, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			ref = filepath.Join(home, rest)
		}
	}
	info, err := os.Stat(ref)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such file or folder, and it is not a version, latest, a git commit or an image:// reference")
	}
	if err != nil {
		return err
	}
	pin.location, err = filepath.Abs(ref)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return resolveCheckout(ctx, pin)
	}
	return s.resolveFile(ctx, pin)
}

// setVersion reports whether text is a version, and if so takes it, less a vendor's suffix.
func (pin *Pin) setVersion(text string) bool {
	version := tag(text)
	if !semver.IsValid(version) || partialPattern.MatchString(text) {
		return false
	}
	version = semver.Canonical(version)
	if suffix := semver.Prerelease(version); !upstreamSuffix.MatchString(suffix) && !module.IsPseudoVersion(version) {
		version = strings.TrimSuffix(version, suffix)
	}
	pin.Version = display(pin.Program, version)
	if dropped := strings.TrimPrefix(tag(text), version); dropped != "" {
		pin.note("%s %s is taken as upstream's %s: the suffix %s is dropped, and that build may carry patches of its own",
			pin.Program.Name, text, pin.Version, dropped)
	}
	return true
}

func (pin *Pin) note(format string, args ...any) {
	pin.Notes = append(pin.Notes, fmt.Sprintf(format, args...))
}

func (pin *Pin) releaseKey() string {
	return key(pin.Program.Name+"-"+pin.Version, pin.Program.Module, cmp.Or(pin.Program.Main, pin.Program.Package))
}

func (s *Store) resolveRelease(ctx context.Context, pin *Pin) error {
	if _, err := s.cache.peek(pin.releaseKey()); err == nil {
		return nil
	}
	return s.firstSource(ctx, pin.Program, func(from source) error { return from.has(ctx, pin.Program, pin.Version) })
}

func (s *Store) resolveLatest(ctx context.Context, pin *Pin) error {
	return s.firstSource(ctx, pin.Program, func(from source) error {
		version, err := from.latest(ctx, pin.Program)
		if err != nil {
			return err
		}
		if !pin.setVersion(version) {
			return fmt.Errorf("its latest version is %.40q, which is none", version)
		}
		pin.note("the latest %s is %s, according to %s", pin.Program.Name, pin.Version, from)
		return nil
	})
}

func (s *Store) resolveCommit(ctx context.Context, pin *Pin, commit string) error {
	if pin.Program.Module == "" {
		return errors.New("this program is not built from a Go module, so name a binary or an image:// instead")
	}
	cached, err := s.List()
	if err != nil {
		return err
	}
	for _, binary := range cached {
		rev, err := module.PseudoVersionRev(tag(binary.Version))
		if err == nil && binary.Name == pin.Program.Name && (strings.HasPrefix(rev, commit) || strings.HasPrefix(commit, rev)) {
			pin.Version = binary.Version
			break
		}
	}
	if pin.Version == "" {
		version, err := s.goTool.query(ctx, pin.Program.Module, commit)
		if err != nil {
			return err
		}
		pin.Version = display(pin.Program, version)
	}
	pin.note("commit %s of %s is %s", commit, pin.Program.Name, pin.Version)
	return nil
}

// RequiredBy returns the version of the program that a release of one of its
// [clusters.Program.Distributions] requires. The two may be numbered alike and still differ.
func (s *Store) RequiredBy(ctx context.Context, program clusters.Program, distribution, ref string) (string, error) {
	query := ref
	var pin Pin
	switch {
	case program.Distributions[distribution] == "":
		return "", fmt.Errorf("%s is not a distribution of %s", distribution, program.Name)
	case pin.setVersion(ref):
		query = pin.Version
	case ref != "latest" && !commitPattern.MatchString(ref):
		return "", fmt.Errorf("%s %s: it is not a version, latest or a git commit", distribution, ref)
	}
	file, err := s.goTool.goMod(ctx, program.Distributions[distribution], query)
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", distribution, ref, err)
	}
	for _, required := range file.Require {
		if required.Mod.Path == program.Module {
			return required.Mod.Version, nil
		}
	}
	return "", fmt.Errorf("%s %s does not require %s", distribution, ref, program.Module)
}
