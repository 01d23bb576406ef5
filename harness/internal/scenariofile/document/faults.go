package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxReported is how many faults an error lists.
const maxReported = 30

// Faults collects what is wrong with a file. The zero value has none.
type Faults struct{ found []fault }

type fault struct {
	line  int
	cause string
}

// Add notes a fault at a line, which is 0 for one of the whole file.
func (f *Faults) Add(line int, format string, args ...any) {
	cause := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	f.found = append(f.found, fault{line, cause})
}

// Any reports whether there is a fault.
func (f *Faults) Any() bool { return len(f.found) > 0 }

// Err lists the faults in the file's order, as "FILE:LINE: cause". It is nil if there are none.
func (f *Faults) Err(file string) error {
	slices.SortFunc(f.found, func(a, b fault) int { return cmp.Or(a.line-b.line, cmp.Compare(a.cause, b.cause)) })
	// Each alias of a faulty anchor repeats its fault.
	f.found = slices.Compact(f.found)
	var all []error
	for _, one := range f.found[:min(len(f.found), maxReported)] {
		all = append(all, fmt.Errorf("%s:%d: %s", file, max(one.line, 1), one.cause))
	}
	if more := len(f.found) - maxReported; more > 0 {
		all = append(all, fmt.Errorf("%s: and %d more faults", file, more))
	}
	return errors.Join(all...)
}
