package binaries

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/wedge-k8s/wedge/clusters"
)

// official takes what upstream itself has built.
type official struct {
	web      *web
	progress *progress

	os, arch string
	// kubernetes and etcd are the folders that hold their releases.
	kubernetes, etcd string
}

func newOfficial(web *web, progress *progress) *official {
	return &official{
		web: web, progress: progress, os: runtime.GOOS, arch: runtime.GOARCH,
		kubernetes: "https://dl.k8s.io/release",
		etcd:       "https://github.com/etcd-io/etcd/releases/download",
	}
}

func (*official) String() string { return "upstream's downloads" }

// download is a published file. If member is set, it is an archive with the program at that path.
type download struct{ url, checksums, member string }

func (o *official) download(program clusters.Program, version string) (download, bool) {
	version = tag(version)
	switch name := path.Base(program.Package); {
	case program.Module == kubernetesModule && (o.os == "linux" || name == "kubectl"):
		url := fmt.Sprintf("%s/%s/bin/%s/%s/%s", o.kubernetes, version, o.os, o.arch, name)
		return download{url: url, checksums: url + ".sha256"}, true
	case program.Package == etcdModule:
		release := o.etcd + "/" + version + "/"
		folder := fmt.Sprintf("etcd-%s-%s-%s", version, o.os, o.arch)
		extension := ".zip"
		if o.os == "linux" {
			extension = ".tar.gz"
		}
		return download{url: release + folder + extension, checksums: release + "SHA256SUMS", member: folder + "/etcd"}, true
	}
	return download{}, false
}

func (o *official) image(program clusters.Program, version string) (string, bool) {
	return program.Image + ":" + tag(version), program.Image != "" && o.os == "linux"
}

func (o *official) has(ctx context.Context, program clusters.Program, version string) error {
	if d, ok := o.download(program, version); ok {
		_, err := o.checksum(ctx, d)
		return err
	}
	if image, ok := o.image(program, version); ok {
		_, err := pinImage(ctx, o.web, image)
		return err
	}
	return errNotOffered
}

func (o *official) latest(ctx context.Context, program clusters.Program) (string, error) {
	if program.Module != kubernetesModule {
		return "", errNotOffered
	}
	text, err := o.web.text(ctx, o.kubernetes+"/stable.txt")
	return strings.TrimSpace(text), err
}

func (o *official) get(ctx context.Context, program clusters.Program, version, work, output string) (string, error) {
	d, ok := o.download(program, version)
	if !ok {
		image, _ := o.image(program, version)
		pinned, err := pinImage(ctx, o.web, image)
		if err != nil {
			return "", err
		}
		defer o.progress.during("pulling "+image, "this happens once")()
		return "image " + pinned, pullProgram(ctx, o.web, pinned, program, work, output)
	}

	want, err := o.checksum(ctx, d)
	if err != nil {
		return "", err
	}
	defer o.progress.during("downloading "+d.url, "this happens once")()
	body, err := o.web.open(ctx, d.url)
	if err != nil {
		return "", err
	}
	defer body.Close()
	file := filepath.Join(work, path.Base(d.url))
	if err := writeExecutable(file, body); err != nil {
		return "", fmt.Errorf("%s: %w", d.url, err)
	}
	got, err := fileSHA256(file)
	switch {
	case err != nil:
		return "", err
	case got != want:
		return "", fmt.Errorf("%s has the SHA-256 %s, but upstream publishes %s", d.url, got, want)
	case d.member == "":
		return d.url, os.Rename(file, output)
	case strings.HasSuffix(file, ".zip"):
		return d.url, unzip(file, d.member, output)
	}
	return d.url, untar(file, d.member, output)
}

var checksumLine = regexp.MustCompile(`(?m)^([0-9a-f]{64})(?:[ \t]+\*?(\S+))?\s*?$`)

// checksum reads a file that is either a bare digest, as Kubernetes's, or the output of sha256sum, as etcd's.
func (o *official) checksum(ctx context.Context, d download) (string, error) {
	text, err := o.web.text(ctx, d.checksums)
	if err != nil {
		return "", err
	}
	for _, line := range checksumLine.FindAllStringSubmatch(text, -1) {
		if line[2] == "" || path.Base(line[2]) == path.Base(d.url) {
			return line[1], nil
		}
	}
	return "", fmt.Errorf("%s has no checksum of %s", d.checksums, path.Base(d.url))
}

func unzip(archive, member, output string) error {
	files, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer files.Close()
	content, err := files.Open(member)
	if err != nil {
		return err
	}
	defer content.Close()
	return writeExecutable(output, content)
}

func untar(archive, member, output string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	stream, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for files := tar.NewReader(stream); ; {
		header, err := files.Next()
		if err != nil {
			return fmt.Errorf("looking for %s in %s: %w", member, filepath.Base(archive), err)
		}
		if path.Clean(header.Name) == member {
			return writeExecutable(output, files)
		}
	}
}
