package binaries

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/wedge-k8s/wedge/clusters"
)

func (s *Store) resolveImage(ctx context.Context, pin *Pin, image string) error {
	if runtime.GOOS != "linux" {
		return fmt.Errorf("an image holds a program for Linux, which cannot run on %s: name a version or a checkout instead", runtime.GOOS)
	}
	reference, err := name.ParseReference(image)
	if err != nil {
		return err
	}
	pin.kind = kindImage
	pin.location = reference.Context().Digest(reference.Identifier()).Name()
	// A digest names its content, so one that is cached needs no registry.
	if _, err := s.cache.peek(pin.imageKey()); err != nil {
		pin.location, err = pinImage(ctx, s.web, image)
		if err != nil {
			return err
		}
	}
	if pin.Version == "" && !pin.setVersion(reference.Identifier()) {
		pin.Version = Unknown
	}
	return nil
}

func (pin *Pin) imageKey() string {
	return key(pin.Program.Name+"-image", append([]string{pin.location}, pin.Program.ImagePaths...)...)
}

func (s *Store) fetchImage(ctx context.Context, pin Pin) (clusters.Binary, error) {
	e, err := s.cache.ensure(ctx, pin.imageKey(), func(work, content string) (entry, error) {
		defer s.progress.during("pulling "+pin.location, "this happens once")()
		output := filepath.Join(content, pin.Program.Name)
		if err := pullProgram(ctx, s.web, pin.location, pin.Program, work, output); err != nil {
			return entry{}, err
		}
		own := Pin{Program: pin.Program}
		own.setVersion(versionOf(ctx, pin.Program, output))
		return entry{Name: pin.Program.Name, Version: cmp.Or(own.Version, Unknown), Source: "image " + pin.location}, nil
	})
	binary := e.binary()
	if pin.Version != Unknown {
		binary.Version = pin.Version
	}
	return binary, err
}

func remoteImage(ctx context.Context, web *web, image string) (name.Reference, v1.Image, error) {
	reference, err := name.ParseReference(image)
	if err != nil {
		return nil, nil, err
	}
	found, err := remote.Image(reference, remote.WithContext(ctx), remote.WithTransport(web),
		remote.WithAuthFromKeychain(authn.DefaultKeychain),
		remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	return reference, found, err
}

// pinImage returns the reference by digest of this machine's variant of an image.
func pinImage(ctx context.Context, web *web, image string) (string, error) {
	reference, found, err := remoteImage(ctx, web, image)
	if err != nil {
		return "", err
	}
	digest, err := found.Digest()
	return reference.Context().Digest(digest.String()).Name(), err
}

// pullProgram writes the program in an image to output. Nothing else is
// unpacked, so no path in the image ever becomes a path on this machine.
func pullProgram(ctx context.Context, web *web, pinned string, program clusters.Program, work, output string) error {
	_, image, err := remoteImage(ctx, web, pinned)
	if err != nil {
		return err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return err
	}
	if config.Architecture != "" && config.Architecture != runtime.GOARCH {
		return fmt.Errorf("the image is for %s, and this machine is %s", config.Architecture, runtime.GOARCH)
	}
	image, err = saveImage(image, work)
	if err != nil {
		return err
	}

	files := map[string]*tar.Header{}
	err = walkImage(image, func(name string, header *tar.Header, _ io.Reader) (bool, error) {
		files[name] = header
		return false, nil
	})
	if err != nil {
		return err
	}
	candidates := programPaths(program, config.Config)
	for _, candidate := range candidates {
		if target, ok := followLinks(files, candidate); ok {
			return walkImage(image, func(name string, _ *tar.Header, content io.Reader) (bool, error) {
				if name != target {
					return false, nil
				}
				return true, writeExecutable(output, content)
			})
		}
	}
	return fmt.Errorf("the image has no %s at %s", program.Name, strings.Join(candidates, ", "))
}

// saveImage reads every layer to its end, which is when its digest is checked.
func saveImage(image v1.Image, dir string) (v1.Image, error) {
	digest, err := image.Digest()
	if err != nil {
		return nil, err
	}
	saved, err := layout.Write(dir, empty.Index)
	if err != nil {
		return nil, err
	}
	if err := saved.AppendImage(image); err != nil {
		return nil, err
	}
	return saved.Image(digest)
}

// walkImage visits the files that a container would see, until visit is done.
func walkImage(image v1.Image, visit func(name string, header *tar.Header, content io.Reader) (done bool, err error)) error {
	flattened := mutate.Extract(image)
	defer flattened.Close()
	for files := tar.NewReader(flattened); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if done, err := visit(path.Join("/", header.Name), header, files); done || err != nil {
			return err
		}
	}
}

// programPaths lists where the program may be, the likeliest first.
func programPaths(program clusters.Program, config v1.Config) []string {
	paths := slices.Clone(program.ImagePaths)
	launchers := []string{"sh", "bash", "env", "tini", "dumb-init", "go-runner", "kube-log-runner"}
	command := slices.Concat(config.Entrypoint, config.Cmd)
	if len(command) > 0 && !slices.Contains(launchers, path.Base(command[0])) && path.Ext(command[0]) != ".sh" {
		switch entrypoint := command[0]; {
		case path.IsAbs(entrypoint):
			paths = append(paths, entrypoint)
		case strings.Contains(entrypoint, "/"):
			paths = append(paths, path.Join("/", config.WorkingDir, entrypoint))
		default:
			paths = append(paths, "/usr/local/bin/"+entrypoint, "/usr/bin/"+entrypoint, "/bin/"+entrypoint)
		}
	}
	for _, usual := range []string{"/usr/local/bin/" + program.Name, "/usr/bin/" + program.Name, "/" + program.Name} {
		if !slices.Contains(paths, usual) {
			paths = append(paths, usual)
		}
	}
	return paths
}

// followLinks returns the regular file that a path leads to within the image.
func followLinks(files map[string]*tar.Header, name string) (string, bool) {
	at, rest := "/", strings.Split(name, "/")
	for hops := 0; len(rest) > 0 && hops < 40; {
		at = path.Join(at, rest[0])
		rest = rest[1:]
		if link := files[at]; link != nil && (link.Typeflag == tar.TypeSymlink || link.Typeflag == tar.TypeLink) {
			hops++
			rest = append(strings.Split(link.Linkname, "/"), rest...)
			at = path.Dir(at)
			if link.Typeflag == tar.TypeLink || path.IsAbs(link.Linkname) {
				at = "/"
			}
		}
	}
	return at, len(rest) == 0 && files[at] != nil && files[at].Typeflag == tar.TypeReg
}
