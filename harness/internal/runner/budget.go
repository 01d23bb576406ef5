package runner

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"strconv"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/internal/plan"
)

const (
	// Most of a trial is waiting, so a core carries several lanes.
	lanesPerCore = 5
	laneMemory   = 800 << 20
	// lanesWithoutMeminfo is the most where it is not known how much memory is free.
	lanesWithoutMeminfo = 6
	// spareInotify is left for the user's other programs, and for processes that are just ending.
	spareInotify = 8
)

// budget is what workers may use of the machine between them, or what one of them uses.
type budget struct{ lanes, inotify int }

func (b budget) covers(cost budget) bool { return b.lanes >= cost.lanes && b.inotify >= cost.inotify }

func (b budget) plus(other budget) budget {
	return budget{b.lanes + other.lanes, b.inotify + other.inotify}
}

func (b budget) minus(other budget) budget {
	return budget{b.lanes - other.lanes, b.inotify - other.inotify}
}

func machineBudget(lanes int) budget {
	_, free, limited := clusters.InotifyInstances()
	if !limited {
		return budget{lanes, math.MaxInt32}
	}
	return budget{lanes, max(free-spareInotify, 0)}
}

// DefaultParallel is the number of lanes that suits this machine and platform.
func DefaultParallel(platform plan.Platform) int {
	lanes := min(lanesPerCore*runtime.GOMAXPROCS(0), platform.Limits().Lanes)
	for _, limit := range []struct {
		file, pattern string
		unit          int64
	}{
		{"/proc/meminfo", `MemAvailable:\s+(\d+)`, 1 << 10},
		{"/sys/fs/cgroup/memory.max", `^(\d+)`, 1},
		{"/sys/fs/cgroup/memory/memory.limit_in_bytes", `^(\d+)`, 1},
	} {
		text, _ := os.ReadFile(limit.file)
		if found := regexp.MustCompile(limit.pattern).FindSubmatch(text); found != nil {
			if n, err := strconv.ParseInt(string(found[1]), 10, 64); err == nil {
				lanes = int(min(int64(lanes), n*limit.unit/laneMemory))
			}
		}
	}
	if runtime.GOOS != "linux" {
		lanes = min(lanes, lanesWithoutMeminfo)
	}
	return max(lanes, 1)
}

// inotifyOf returns how many inotify instances one of a case's lanes takes, with so many trials at once.
func inotifyOf(c *plan.Case, trials int) int {
	total := c.Platform.Limits().Inotify + trials*c.Scenario.Subject.Inotify
	for _, other := range plan.Programs(c.Scenario)[1:] {
		total += other.Inotify
	}
	return total
}

// Check says why this machine cannot run a case now.
func Check(c *plan.Case) error { return check(c, machineBudget(1)) }

func check(c *plan.Case, machine budget) error {
	if c.CannotRun != "" {
		return errors.New(c.CannotRun)
	}
	// A program dies if it cannot get an inotify instance. At worst each arm has a lane of its own.
	if needed := len(c.Arms) * inotifyOf(c, 1); needed > machine.inotify {
		return fmt.Errorf("it needs %d inotify instances, and only %d can be spared: raise the limit with `sysctl fs.inotify.max_user_instances=1024`",
			needed, machine.inotify)
	}
	return nil
}
