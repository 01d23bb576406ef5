// Package dump reads saved kubectl output and support bundles, in the forms
// that people really have them. It holds only a few objects' text at a time,
// and accounts for every file and line that it does not read.
package dump

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// The limits are far above what a cluster can hold: etcd takes 1.5 MiB an object.
const (
	maxInput    = 16 << 30  // one file or archive, unpacked
	maxObject   = 16 << 20  // one object, with its aliases expanded; also one line, and all the prose in a file
	maxUnsorted = 256 << 20 // items that wait for their List to say their kind
	maxDepth    = 200
	maxProblems = 10 // in one file
)

const bufferSize = 64 << 10

// ReadAll passes each object in the files, folders and archives to add. The
// path "-" is stdin. It reads on past a damaged file.
func ReadAll(paths []string, stdin io.Reader, add func(objects.Object)) *Report {
	return ReadJSON(paths, stdin, func(o objects.Object, _ []byte) { add(o) })
}

// ReadJSON is [ReadAll], and also passes each object's whole JSON, which is valid only during the call.
func ReadJSON(paths []string, stdin io.Reader, add func(objects.Object, []byte)) *Report {
	s := &session{report: &Report{Kinds: map[Type]int{}}, add: add, kinds: map[objects.Kind]int{}}
	for _, path := range paths {
		if path == "-" {
			s.readStream("standard input", stdin)
		} else if err := s.readPath(path); err != nil {
			s.report.Problems = append(s.report.Problems, err)
		}
	}
	for kind, n := range s.kinds {
		s.report.Kinds[Type{kind.Group(), kind.Name()}] = n
	}
	return s.report
}

// session is one call of ReadAll.
type session struct {
	report *Report
	add    func(objects.Object, []byte)
	kinds  map[objects.Kind]int
	// These keep their buffers from file to file: a bundle has many thousands of small ones.
	spare  *bufio.Reader
	direct direct
}

func (s *session) readPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		s.readFolder(path)
	case info.Size() > maxInput:
		return &Problem{File: path, Reason: errInputSize.Error()}
	case info.Mode().IsRegular() && isZip(file):
		s.readZip(path, file, info.Size())
	default:
		s.readStream(path, file)
	}
	return nil
}

// readStream reads a text or a tar archive, either of which may be compressed.
func (s *session) readStream(name string, input io.Reader) {
	var size meter
	in, err := decompress(bufio.NewReaderSize(size.countPacked(input), bufferSize), &size)
	switch {
	case err != nil:
		s.report.Problems = append(s.report.Problems, &Problem{File: name, Reason: describe(err)})
	case isTar(in):
		s.readTar(name, in, &size)
	default:
		s.report.include(s.readText(name, in))
	}
}

// readEntry reads one file of a folder or an archive, from a reader that the meter counts.
func (s *session) readEntry(name string, input io.Reader, size *meter) fileReport {
	if s.spare == nil {
		s.spare = bufio.NewReaderSize(nil, bufferSize)
	}
	s.spare.Reset(input)
	in, err := decompress(s.spare, size)
	if err != nil {
		return fileReport{problems: []error{&Problem{File: name, Reason: describe(err)}}}
	}
	return s.readText(name, in)
}

func (s *session) readText(name string, in *bufio.Reader) fileReport {
	r := &reader{session: s, name: name, in: fromUTF16(in), line: 1}
	head, _ := r.in.Peek(4 << 10) // an error comes again with the next read
	r.empty = len(bytes.TrimSpace(head)) == 0 && len(head) < 4<<10
	r.startsAsObject = startsAsObject.Match(head) && bytes.Contains(head, []byte("metadata"))
	if err := r.documents(); err != nil {
		r.stop(err)
	}
	return r.fileReport
}

// reader is the state of reading one file's text.
type reader struct {
	*session
	fileReport
	name string
	in   *bufio.Reader
	// line is the number of the line that the next byte is on.
	line int
	// prose counts the bytes, other than logs, that held no object.
	prose int
	// dots is the line of a `...` that nothing but blank lines have followed, or 0.
	dots int
	// refused has the causes that have been named, so that each is named once.
	refused map[cause]bool
}

func (r *reader) problem(line int, format string, args ...any) error {
	return &Problem{File: r.name, Line: line, Reason: fmt.Sprintf(format, args...)}
}

// stop records the error that ends the reading of a file.
func (r *reader) stop(err error) {
	problem, ok := errors.AsType[*Problem](err)
	if !ok {
		problem = &Problem{File: r.name, Line: r.line, Reason: describe(err)}
	}
	if rest, _ := r.in.Peek(bufferSize); len(bytes.TrimSpace(rest)) > 0 {
		problem.Reason += ". The rest of the file was not read"
	}
	r.problems = append(r.problems, problem)
}

// describe words an error from below the text: of the disk, an archive or a limit.
func describe(err error) string {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return "the file is cut off (unexpected EOF); copy or download it again"
	}
	return err.Error()
}

func decompress(in *bufio.Reader, size *meter) (*bufio.Reader, error) {
	if head, _ := in.Peek(2); !bytes.Equal(head, []byte{0x1f, 0x8b}) {
		return in, nil
	}
	unzipped, err := gzip.NewReader(in)
	if err != nil {
		return nil, err
	}
	return bufio.NewReaderSize(size.countUnpacked(unzipped), bufferSize), nil
}

// fromUTF16 decodes UTF-16, which is what PowerShell's > writes.
func fromUTF16(in *bufio.Reader) *bufio.Reader {
	order := unicode.LittleEndian
	switch head, _ := in.Peek(2); {
	case len(head) < 2:
		return in
	case head[0] == 0xff && head[1] == 0xfe || head[0] != 0 && head[1] == 0:
	case head[0] == 0xfe && head[1] == 0xff || head[0] == 0 && head[1] != 0:
		order = unicode.BigEndian
	default:
		return in
	}
	return bufio.NewReaderSize(unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(in), bufferSize)
}
