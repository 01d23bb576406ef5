package dump

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The limits on one folder or archive.
const (
	maxEntries      = 2_000_000
	maxNames        = 512 << 20 // the bytes of all its entries' names
	maxDamagedFiles = 100
)

// reason says why some files or lines were not read.
type reason struct {
	what string
	// harmless says that they are known to hold no object.
	harmless bool
}

var (
	hiddenFiles = reason{"hidden", true}
	logs        = reason{"logs", true}
	sideFiles   = reason{"a bundle's side files, which hold no objects", true}
	otherNames  = reason{"not named .yaml, .yml or .json; pass one to -f to read it", false}
	notRegular  = reason{"links, pipes and the like", false}
)

// entry is a file of a folder or an archive.
type entry struct {
	// path is below the root, with slashes. shown is how messages name it.
	path, shown string
	// read is nil for what is not a regular file.
	read func() fileReport
}

// tree reads the entries of a folder or an archive, in whatever order they come.
type tree struct {
	*session
	// root is its name, and noun what it is.
	root, noun string
	// base is the last element of a folder's own path, which may be a bundle's folder of objects.
	base   string
	layout layout
	// doubtful are entries that are a fault unless they turn out to be in a
	// bundle. A tar archive may show that only with its last entry.
	doubtful []doubt

	entries, names, damaged int
	// opened says that some file was opened.
	opened bool
}

// doubt is an entry that gave no object: it has a problem, or was passed over for a reason.
type doubt struct {
	path, shown string
	problem     error
	reason      reason
}

func (s *session) newTree(root, noun string) *tree {
	absolute, _ := filepath.Abs(root) // without it, the folder is just not known as part of a bundle
	return &tree{session: s, root: root, noun: noun, base: filepath.Base(absolute), layout: newLayout()}
}

func isHidden(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "__MACOSX" || strings.HasPrefix(part, ".") && part != "." && part != ".." {
			return true
		}
	}
	return false
}

// count fails when there have been too many entries.
func (t *tree) count(e entry) error {
	t.entries++
	t.names += len(e.path)
	if t.entries > maxEntries || t.names > maxNames {
		return fmt.Errorf("the %s has more than the limit of %d entries, or of %d MiB of names; the rest was not read", t.noun, maxEntries, maxNames>>20)
	}
	return nil
}

// visit reads an entry or passes over it. An error ends the walk.
func (t *tree) visit(e entry) error {
	if err := t.count(e); err != nil {
		return err
	}
	if isHidden(e.path) {
		t.passOver(e, hiddenFiles)
		return nil
	}
	e.path = t.base + "/" + e.path
	t.layout.see(e.path)
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(e.path), ".gz"))
	switch {
	case extension == ".log" || path.Base(e.path) == "logs.txt":
		t.passOver(e, logs)
	case isCollectionError(e.path):
		t.layout.failures = append(t.layout.failures, e)
	case t.layout.isSideFile(e.path):
		t.passOver(e, sideFiles)
	case e.read == nil:
		t.doubtful = append(t.doubtful, doubt{path: e.path, shown: e.shown, reason: notRegular})
	case !slices.Contains([]string{".yaml", ".yml", ".json"}, extension):
		t.doubtful = append(t.doubtful, doubt{path: e.path, shown: e.shown, reason: otherNames})
	default:
		return t.readFile(e)
	}
	return nil
}

func (t *tree) readFile(e entry) error {
	t.opened = true
	f := e.read()
	if f.understood {
		t.layout.sawObjects(e.path)
	}
	if len(f.problems) == 0 {
		t.report.include(f)
		return nil
	}
	mayBeSideFile := f.empty || !f.understood && !f.startsAsObject && !inObjectFolder(e.path)
	if mayBeSideFile || isYAMLCopy(e.path) {
		t.doubtful = append(t.doubtful, doubt{path: e.path, shown: e.shown, problem: f.problems[0]})
		return nil
	}
	t.report.include(f)
	return t.countDamage()
}

// fail records an entry that could not even be listed.
func (t *tree) fail(err error) error {
	t.report.Problems = append(t.report.Problems, err)
	return t.countDamage()
}

func (t *tree) countDamage() error {
	t.damaged++
	if t.damaged >= maxDamagedFiles {
		return fmt.Errorf("%d files could not be read; the rest of the %s is not reported", maxDamagedFiles, t.noun)
	}
	return nil
}

func (t *tree) passOver(e entry, why reason) {
	t.report.Unread = tally(t.report.Unread, Unread{File: e.shown, Files: 1, What: why.what, Harmless: why.harmless})
}

// finish settles the doubtful entries, given the error that ended the walk, if any.
func (t *tree) finish(err error) {
	for _, d := range t.doubtful {
		e := entry{path: d.path, shown: d.shown}
		switch {
		case t.layout.excuses(d):
			t.passOver(e, sideFiles)
		case d.problem == nil:
			t.passOver(e, d.reason)
		case t.damaged < maxDamagedFiles:
			t.report.Files++
			if tooMany := t.fail(d.problem); tooMany != nil {
				err = tooMany
			}
		}
	}
	for _, e := range t.layout.failures {
		t.passOver(e, t.layout.failure(e.path))
	}
	switch {
	case err != nil:
		t.report.Problems = append(t.report.Problems, &Problem{File: t.root, Reason: describe(err)})
	case !t.opened && t.damaged == 0:
		t.report.Problems = append(t.report.Problems, &Problem{File: t.root, Reason: "the " + t.noun + " has no .yaml, .yml or .json file"})
	}
}
