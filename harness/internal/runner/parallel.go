package runner

import (
	"os"
	"regexp"
	"runtime"
	"strconv"
)

const (
	// Most of a trial is waiting, so a core carries several lanes.
	lanesPerCore = 5
	laneMemory   = 800 << 20
	maxLanes     = 24
)

// DefaultParallel is the number of lanes that suits this machine.
func DefaultParallel() int {
	lanes := min(lanesPerCore*runtime.GOMAXPROCS(0), maxLanes)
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
		lanes = min(lanes, 6) // How much memory is free is not known here.
	}
	return max(lanes, 1)
}
