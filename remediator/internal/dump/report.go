package dump

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Type is a kind of object, in any API version.
type Type struct{ Group, Kind string }

// Report says what some files held, and what in them was not read.
type Report struct {
	// Files counts the files whose text was read.
	Files int
	// Kinds counts the objects of each type, duplicates included. An empty
	// typed list, such as a PodList, gives its type a count of 0.
	Kinds map[Type]int
	// EmptyLists counts the lists that have no items.
	EmptyLists int
	// Unread is what was passed over without an error.
	Unread []Unread
	// Problems are damage, and refusals.
	Problems []error
}

// Unread is some lines of a file, or some files of a folder or an archive.
type Unread struct {
	// File and Line say where the first of them is. Line is 0 for whole files.
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	// Lines or Files is how many there are.
	Lines int `json:"lines,omitempty"`
	Files int `json:"files,omitempty"`
	// What describes them.
	What string `json:"what"`
	// Harmless says that they are known to hold no object, as a log or a shell's prompt is.
	Harmless bool `json:"harmless"`
}

func (u Unread) String() string {
	switch {
	case u.Files == 1:
		return fmt.Sprintf("1 file not read (%s): %s", u.What, u.File)
	case u.Files > 1:
		return fmt.Sprintf("%d files not read (%s), the first: %s", u.Files, u.What, u.File)
	case u.Lines == 1:
		return fmt.Sprintf("1 line not read (%s): %s, line %d", u.What, u.File, u.Line)
	}
	return fmt.Sprintf("%d lines not read (%s), the first: %s, line %d", u.Lines, u.What, u.File, u.Line)
}

// Problem is something that could not be read.
type Problem struct {
	File string
	// Line is 0 if the problem is with the whole file.
	Line   int
	Reason string
}

func (p *Problem) Error() string {
	if p.Line == 0 {
		return fmt.Sprintf("%s: %s", p.File, p.Reason)
	}
	return fmt.Sprintf("%s: line %d: %s", p.File, p.Line, p.Reason)
}

// Whole reports whether everything that could hold an object was read.
func (r *Report) Whole() bool {
	return len(r.Problems) == 0 && !slices.ContainsFunc(r.Unread, func(u Unread) bool { return !u.Harmless })
}

// Complete returns the types of which a missing object does not exist, given
// the user's word that the files hold the whole cluster. Files that hold no
// object of a type cannot show that it was asked for, so it is not among them.
func (r *Report) Complete() []Type {
	if !r.Whole() {
		return nil
	}
	return slices.SortedFunc(maps.Keys(r.Kinds), func(a, b Type) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
	})
}

// fileReport is what became of one file.
type fileReport struct {
	problems []error
	unread   []Unread
	// understood says that some part was a Kubernetes object or List.
	understood bool
	// empty and startsAsObject tell a damaged file of objects from a bundle's side file.
	empty, startsAsObject bool
}

func (r *Report) include(f fileReport) {
	r.Files++
	r.Problems = append(r.Problems, f.problems...)
	for _, u := range f.unread {
		r.Unread = tally(r.Unread, u)
	}
}

// tally adds u to the count of the lines or files that are described alike.
func tally(all []Unread, u Unread) []Unread {
	for i := range all {
		if same := &all[i]; same.What == u.What && (same.Files > 0) == (u.Files > 0) {
			same.Lines += u.Lines
			same.Files += u.Files
			return all
		}
	}
	return append(all, u)
}
