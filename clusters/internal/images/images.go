// Package images assembles container images from programs on this machine, so that nothing is pulled.
package images

import (
	"archive/tar"
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Image describes an image for this machine's architecture.
type Image struct {
	// Name has a registry and a tag.
	Name string
	// Programs maps paths in the image to executables here. The shared libraries
	// of one that is not static come along.
	Programs   map[string]string
	Entrypoint []string
}

// Write writes the image as an archive that Docker and containerd load.
func (i Image) Write(ctx context.Context, w io.Writer) error {
	tag, err := name.NewTag(i.Name)
	if err != nil {
		return err
	}
	files := maps.Clone(i.Programs)
	for _, program := range i.Programs {
		needed, err := libraries(ctx, program)
		if err != nil {
			return err
		}
		for _, library := range needed {
			files[library] = library
		}
	}
	contents, err := pack(files)
	if err != nil {
		return err
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"}, Config: v1.Config{Entrypoint: i.Entrypoint},
	})
	if err != nil {
		return err
	}
	// Compressing would take longer than all the rest.
	image, err = mutate.AppendLayers(image, static.NewLayer(contents, types.DockerUncompressedLayer))
	if err != nil {
		return err
	}
	return tarball.Write(tag, image, w)
}

func pack(files map[string]string) ([]byte, error) {
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		data, err := os.ReadFile(files[path])
		if err != nil {
			return nil, err
		}
		if err := archive.WriteHeader(&tar.Header{Name: strings.TrimPrefix(path, "/"), Mode: 0o755, Size: int64(len(data))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return layer.Bytes(), err
}

var libraryPath = regexp.MustCompile(`(?m)(/\S+) \(0x`)

// libraries returns the paths of a program's loader and shared libraries.
func libraries(ctx context.Context, program string) (paths []string, err error) {
	file, err := elf.Open(program)
	if err != nil {
		return nil, fmt.Errorf("%s is no program for Linux: %w", program, err)
	}
	defer file.Close()
	if !slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return nil, nil
	}
	listed, err := exec.CommandContext(ctx, "ldd", program).Output()
	if err == nil && bytes.Contains(listed, []byte("not found")) {
		err = errors.New(strings.TrimSpace(string(listed)))
	}
	if err != nil {
		return nil, fmt.Errorf("listing the shared libraries of %s with ldd: %w", program, err)
	}
	for _, found := range libraryPath.FindAllSubmatch(listed, -1) {
		paths = append(paths, string(found[1]))
	}
	return paths, nil
}
