package binaries

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

var errNeedsVersion = errors.New("it does not say which version it is, and its manifests must be of that version: add @VERSION to it, as in ./manager@v1.2.3")

func (s *Store) resolveFile(ctx context.Context, pin *Pin) error {
	pin.kind = kindFile
	if err := executable(pin.location); err != nil {
		return err
	}
	own := versionOf(ctx, pin.Program, pin.location)
	switch {
	case pin.Version == "" && !pin.setVersion(own):
		pin.Version = Unknown
	case own != "" && semver.Compare(tag(own), tag(pin.Version)) != 0 && len(pin.Notes) == 0:
		pin.note("the %s binary says that it is %s, and is taken as %s as asked", pin.Program.Name, own, pin.Version)
	}
	if len(pin.Program.Manifests) == 0 {
		return nil
	}
	_, err := s.fetchManifests(ctx, pin.Program, pin.Version)
	if err != nil && pin.Version != Unknown {
		return fmt.Errorf("%w\nto use the manifests of another version than %s, add @VERSION to the path", err, pin.Version)
	}
	return err
}

func executable(path string) error {
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Mode()&0o111 == 0) {
		return errors.New("the file is not executable")
	}
	return err
}

var (
	stampedVersion = regexp.MustCompile(`(?i)\.(?:git)?version=['"]?(v\d+\.\d+\.\d+[\w.+-]*)`)
	printedVersion = regexp.MustCompile(`^Kubernetes (v\S+)`)
)

// versionOf returns the version that an executable tells, or "".
func versionOf(ctx context.Context, program clusters.Program, path string) string {
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return ""
	}
	if program.Module == "" || info.Main.Path == program.Module {
		if semver.IsValid(info.Main.Version) {
			return info.Main.Version
		}
		for _, setting := range info.Settings {
			if match := stampedVersion.FindStringSubmatch(setting.Value); setting.Key == "-ldflags" && match != nil {
				return match[1]
			}
		}
	}
	// A provider's binary holds the program as a dependency.
	for _, dependency := range info.Deps {
		if dependency.Path == program.Module && dependency.Replace == nil {
			return dependency.Version
		}
	}
	// Kubernetes's releases are built with -trimpath, which keeps their stamp out of the build information.
	if program.Module == kubernetesModule && strings.HasPrefix(info.Path, kubernetesModule+"/") {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		out, _ := process.Output(ctx, process.Command{Path: path, Args: []string{"--version"}})
		if match := printedVersion.FindSubmatch(out); match != nil && !strings.HasPrefix(string(match[1]), "v0.0.0") {
			return string(match[1])
		}
	}
	return ""
}

func resolveCheckout(ctx context.Context, pin *Pin) error {
	pin.kind = kindCheckout
	if pin.Program.Module == "" {
		return errors.New("it is a folder, and wedge does not build this program: build it, and name the binary")
	}
	data, err := os.ReadFile(filepath.Join(pin.location, "go.mod"))
	if err != nil {
		return fmt.Errorf("a folder must be a checkout of %s: %w", pin.Program.Module, err)
	}
	if found := modfile.ModulePath(data); found != pin.Program.Module {
		return fmt.Errorf("it is a checkout of %q, not of %s", found, pin.Program.Module)
	}
	pin.Version = cmp.Or(pin.Version, describeCheckout(ctx, pin), Unknown)
	if pin.Program.Module == kubernetesModule && !semver.IsValid(tag(pin.Version)) {
		return errors.New("git knows no release that this checkout follows, and Kubernetes must know its own version: add @VERSION to the path")
	}
	return nil
}

// describeCheckout returns what git calls the checkout, or "".
func describeCheckout(ctx context.Context, pin *Pin) string {
	// Without this, git would describe whatever repository the folder lies in.
	if _, err := os.Stat(filepath.Join(pin.location, ".git")); err != nil {
		return ""
	}
	out, err := process.Output(ctx, process.Command{
		Path: "git", Args: []string{"describe", "--tags", "--match=v[0-9]*", "--always", "--dirty", "--abbrev=12"}, Dir: pin.location,
	})
	if err != nil {
		return ""
	}
	described := strings.TrimSpace(string(out))
	if semver.IsValid(described) {
		return display(pin.Program, described)
	}
	return described
}
