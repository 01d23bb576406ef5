package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/wedge-k8s/wedge/remediator/internal/repair"
)

// repairFlags are shared by fix and run.
type repairFlags struct {
	options repair.Options
}

// recoveryWait is the longest wait for the victim of a repair that has worked. It may have other reasons to wait.
const recoveryWait = 5 * time.Second

func (f *repairFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&f.options.Apply, "apply", false, "make the repairs; without it nothing is changed")
	flags.IntVar(&f.options.Max, "max", 50, "the most repairs in one run")
	flags.StringVar(&f.options.Backups, "backup", "", "folder for backups, which also count repeated repairs (default: $XDG_STATE_HOME/unwedge, or ~/.local/state/unwedge)")
	flags.DurationVar(&f.options.Wait, "wait", 30*time.Second, "how long to wait for a repaired state to go")
}

func (f *repairFlags) check(scope *scopeFlags) error {
	if err := scope.check(); err != nil {
		return err
	}
	f.options.Rules = scope.options
	f.options.Namespace = scope.namespace
	f.options.RecoveryWait = min(f.options.Wait, recoveryWait)
	switch {
	case f.options.Max < 1:
		return errors.New("--max must be at least 1")
	case f.options.Wait < 0:
		return errors.New("--wait cannot be negative")
	case f.options.Backups != "":
	case os.Getenv("XDG_STATE_HOME") != "":
		f.options.Backups = filepath.Join(os.Getenv("XDG_STATE_HOME"), "unwedge")
	default:
		home, err := os.UserHomeDir()
		if err != nil {
			return fmt.Errorf("no folder for backups (%w): pass --backup", err)
		}
		f.options.Backups = filepath.Join(home, ".local", "state", "unwedge")
	}
	return nil
}
