// Package selfexec runs a named function in a child copy of the running executable.
package selfexec

import (
	"fmt"
	"os"
	"strings"
)

// A flag names the function, and not a variable of the environment, so that it
// is not inherited, and so that a main that forgot Run fails instead of running twice.
const flagPrefix = "--wedge-helper="

// Flag returns the first argument of a child that is to run the helper of that name.
func Flag(name string) string { return flagPrefix + name }

// Name returns the helper that a child's arguments ask for, if they ask for one.
func Name(args []string) (name string, ok bool) {
	if len(args) == 0 {
		return "", false
	}
	return strings.CutPrefix(args[0], flagPrefix)
}

// Run comes first in main and TestMain. In a child that was given a [Flag] it
// runs the named helper and exits with its status; otherwise it returns.
func Run(helpers map[string]func(args []string) int) {
	name, ok := Name(os.Args[1:])
	if !ok {
		return
	}
	helper := helpers[name]
	if helper == nil {
		fmt.Fprintf(os.Stderr, "this executable has no helper named %q\n", name)
		os.Exit(2)
	}
	os.Exit(helper(os.Args[2:]))
}
