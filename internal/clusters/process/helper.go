package process

import (
	"fmt"
	"os"
	"strings"
)

// helperFlag is a flag and not a variable of the environment, so that it is not
// inherited, and so that a main that forgot RunHelper fails instead of running twice.
const helperFlag = "--wedge-helper="

// Helper returns the command for a child copy of this executable that runs the
// helper of that name. See [RunHelper].
func Helper(name string, args ...string) (Command, error) {
	self, err := os.Executable()
	if err != nil {
		return Command{}, fmt.Errorf("finding this executable to run %s: %w", name, err)
	}
	return Command{Path: self, Args: append([]string{helperFlag + name}, args...)}, nil
}

// RunHelper comes first in main and TestMain. In a child made by [Helper] it
// runs the named helper and exits with its status; otherwise it returns.
func RunHelper(helpers map[string]func(args []string) int) {
	name, ok := helperName(os.Args[1:])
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

func helperName(args []string) (string, bool) {
	if len(args) == 0 {
		return "", false
	}
	return strings.CutPrefix(args[0], helperFlag)
}
