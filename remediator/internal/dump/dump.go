// Package dump reads saved kubectl output, in the forms that people really
// have it, into a snapshot. It holds only a few objects' text at a time.
package dump

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// The limits are far above what a cluster can hold: etcd takes 1.5 MiB an object.
const (
	maxInput    = 16 << 30  // one file, decompressed
	maxObject   = 16 << 20  // one object, with its aliases expanded; also one line, and all the prose in a file
	maxUnsorted = 256 << 20 // items that wait for their List to say their kind
	maxDepth    = 200
	maxProblems = 10 // in one file
)

// ReadAll passes each object in the files and folders to add. The path "-" is stdin.
func ReadAll(paths []string, stdin io.Reader, add func(objects.Object)) *Report {
	report := &Report{Kinds: map[Type]int{}}
	count := func(o objects.Object) {
		report.Kinds[Type{o.Kind().API().Group, string(o.Kind())}]++
		add(o)
	}
	for _, path := range paths {
		report.Files++
		if path == "-" {
			report.Problems = append(report.Problems, Read("standard input", stdin, count)...)
			continue
		}
		skipped, problems := ReadPath(path, count)
		report.Problems = append(report.Problems, problems...)
		for _, name := range skipped {
			report.passOver(Unread{File: name, Files: 1, What: "not named .yaml, .yml or .json; pass one to -f to read it"})
		}
	}
	return report
}

// ReadPath passes each object in a file, or under a folder, to add. It reads on
// past a damaged file. skipped lists the files of a folder that it did not
// open, because of their names; logs are not worth the mention.
func ReadPath(path string, add func(objects.Object)) (skipped []string, problems []error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, []error{err}
	}
	if !info.IsDir() {
		return nil, readFile(path, add)
	}
	files := 0
	// The separator makes the walk follow a path that is a link to a folder.
	_ = filepath.WalkDir(path+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		switch extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")); {
		case err != nil:
			problems = append(problems, err)
		case strings.HasPrefix(entry.Name(), ".") && filepath.Clean(name) != filepath.Clean(path):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir() || entry.Name() == "logs.txt" || extension == ".log":
		case slices.Contains([]string{".yaml", ".yml", ".json"}, extension) && entry.Type()&^fs.ModeSymlink == 0:
			files++
			problems = append(problems, readFile(name, add)...)
		default:
			skipped = append(skipped, name)
		}
		return nil
	})
	if files == 0 && len(problems) == 0 {
		problems = append(problems, &Problem{File: path, Reason: "the folder has no .yaml, .yml or .json file"})
	}
	return skipped, problems
}

func readFile(name string, add func(objects.Object)) []error {
	file, err := os.Open(name)
	if err != nil {
		return []error{err}
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxInput {
		return []error{&Problem{File: name, Reason: errInputSize.Error()}}
	}
	return Read(name, file, add)
}

// Read passes each object of a kind that some rule reads to add, and returns
// what was wrong with the input, which it calls by that name.
func Read(name string, input io.Reader, add func(objects.Object)) []error {
	r := &reader{name: name, add: add, line: 1}
	var err error
	if r.in, err = asText(input); err == nil {
		err = r.documents()
	}
	if problem := (*Problem)(nil); errors.As(err, &problem) {
		r.problems = append(r.problems, err)
	} else if err != nil {
		r.problems = append(r.problems, r.problem(r.line, "%v", err))
	}
	return r.problems
}

// reader is the state of reading one file.
type reader struct {
	name string
	in   *bufio.Reader
	add  func(objects.Object)
	// line is the number of the line that the next byte is on.
	line int
	// understood says that some part was a Kubernetes object or List.
	understood bool
	problems   []error
}

func (r *reader) problem(line int, format string, args ...any) error {
	return &Problem{File: r.name, Line: line, Reason: fmt.Sprintf(format, args...)}
}

// asText undoes compression and UTF-16, which is what PowerShell's > writes.
func asText(input io.Reader) (*bufio.Reader, error) {
	const size = 64 << 10
	in := bufio.NewReaderSize(input, size)
	if head, _ := in.Peek(2); bytes.Equal(head, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, err
		}
		in = bufio.NewReaderSize(unzipped, size)
	}
	text := io.Reader(in)
	switch head, _ := in.Peek(2); {
	case len(head) < 2:
	case head[0] == 0xff && head[1] == 0xfe || head[0] != 0 && head[1] == 0:
		text = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(in)
	case head[0] == 0xfe && head[1] == 0xff || head[0] == 0 && head[1] != 0:
		text = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(in)
	}
	return bufio.NewReaderSize(&limited{in: text, left: maxInput}, size), nil
}

var errInputSize = fmt.Errorf("larger than the limit of %d GiB for one file", maxInput>>30)

// limited fails where io.LimitReader would pretend that the input had ended.
// It also repeats its first error, which bufio.Reader.Peek would swallow.
type limited struct {
	in   io.Reader
	left int64
	err  error
}

func (l *limited) Read(p []byte) (n int, err error) {
	if l.err != nil {
		return 0, l.err
	}
	n, l.err = l.in.Read(p)
	if l.left -= int64(n); l.left < 0 {
		l.err = errInputSize
	}
	return n, l.err
}
