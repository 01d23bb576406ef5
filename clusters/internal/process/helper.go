package process

import (
	"fmt"
	"os"

	"github.com/wedge-k8s/wedge/internal/selfexec"
)

// Helper returns the command for a child copy of this executable that runs the
// helper of that name. See [selfexec.Run].
func Helper(name string, args ...string) (Command, error) {
	self, err := os.Executable()
	if err != nil {
		return Command{}, fmt.Errorf("finding this executable to run %s: %w", name, err)
	}
	return Command{Path: self, Args: append([]string{selfexec.Flag(name)}, args...)}, nil
}
