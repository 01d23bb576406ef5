package dump

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Nothing here writes to disk, so an entry's name is only ever text for a message.

func isZip(file io.ReaderAt) bool {
	head := make([]byte, 4)
	_, err := file.ReadAt(head, 0)
	return err == nil && (string(head) == "PK\x03\x04" || string(head) == "PK\x05\x06")
}

func isTar(in *bufio.Reader) bool {
	const magicAt = 257
	head, _ := in.Peek(magicAt + 8)
	if len(head) < magicAt+8 {
		return false
	}
	magic := head[magicAt:]
	return bytes.HasPrefix(magic, []byte("ustar\x00")) || bytes.Equal(magic, []byte("ustar  \x00"))
}

func (s *session) readFolder(root string) {
	t := s.newTree(root, "folder")
	// The separator makes the walk follow a root that is a link to a folder.
	err := filepath.WalkDir(root+string(filepath.Separator), func(name string, found fs.DirEntry, err error) error {
		if err != nil {
			return t.fail(err)
		}
		relative, err := filepath.Rel(root, name)
		if err != nil || relative == "." {
			return err
		}
		e := entry{path: filepath.ToSlash(relative), shown: name}
		if found.IsDir() {
			if !isHidden(e.path) {
				return nil
			}
			t.passOver(e, hiddenFiles)
			return fs.SkipDir
		}
		// Stat follows a link. A pipe or a device could block for ever.
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			e.read = func() fileReport { return s.readFile(name, info.Size()) }
		}
		return t.visit(e)
	})
	t.finish(err)
}

func (s *session) readFile(name string, size int64) fileReport {
	if size > maxInput {
		return fileReport{problems: []error{&Problem{File: name, Reason: errInputSize.Error()}}}
	}
	file, err := os.Open(name)
	if err != nil {
		return fileReport{problems: []error{err}}
	}
	defer file.Close()
	var own meter
	return s.readEntry(name, own.countPacked(file), &own)
}

func (s *session) readTar(name string, in io.Reader, size *meter) {
	t := s.newTree(name, "archive")
	archive := tar.NewReader(in)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			t.finish(checkEndOfTar(in))
			return
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			t.finish(err)
			return
		}
		e := archiveEntry(name, header.Name)
		switch header.Typeflag {
		case tar.TypeDir, tar.TypeXGlobalHeader:
			err = t.count(e)
		case tar.TypeReg:
			// The archive's own reader is counted. This one only repeats an error.
			e.read = func() fileReport {
				return s.readEntry(e.shown, &metered{in: archive, meter: size, total: new(int64)}, size)
			}
			err = t.visit(e)
		default:
			err = t.visit(e)
		}
		if err != nil {
			t.finish(err)
			return
		}
	}
}

// checkEndOfTar reads the padding after the last entry. That verifies gzip's
// checksum, and finds a second archive that was appended to the first.
func checkEndOfTar(in io.Reader) error {
	block := make([]byte, bufferSize)
	for {
		n, err := in.Read(block)
		switch {
		case len(bytes.Trim(block[:n], "\x00")) > 0:
			return errors.New("there is more after the end of the archive, which was not read. Pass each archive with its own -f")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

func (s *session) readZip(name string, file io.ReaderAt, packed int64) {
	t := s.newTree(name, "archive")
	archive, err := zip.NewReader(file, packed)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		t.finish(errors.New("the zip archive is damaged or cut off; copy or download it again"))
		return
	}
	size := &meter{packed: packed}
	for _, member := range archive.File {
		// Windows' own tools write backslashes.
		e := archiveEntry(name, strings.ReplaceAll(member.Name, `\`, "/"))
		if member.Mode().IsRegular() {
			e.read = func() fileReport { return s.readMember(e.shown, member, size) }
		}
		if member.Mode().IsDir() || strings.HasSuffix(member.Name, `\`) {
			err = t.count(e)
		} else {
			err = t.visit(e)
		}
		if err = errors.Join(err, size.check()); err != nil {
			t.finish(err)
			return
		}
	}
	t.finish(nil)
}

func (s *session) readMember(name string, member *zip.File, size *meter) fileReport {
	const encrypted = 1
	if member.Flags&encrypted != 0 {
		return fileReport{problems: []error{&Problem{File: name, Reason: "it is encrypted; unpack the archive first"}}}
	}
	in, err := member.Open()
	if err != nil {
		return fileReport{problems: []error{&Problem{File: name, Reason: describe(err)}}}
	}
	defer in.Close()
	return s.readEntry(name, size.countUnpacked(in), size)
}

func archiveEntry(archive, name string) entry {
	name = strings.TrimPrefix(name, "./")
	return entry{path: name, shown: archive + ":" + name}
}
