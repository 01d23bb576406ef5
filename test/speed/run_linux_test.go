package speed

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// BenchmarkBareRun measures `wedge run` with no arguments and its binaries cached. The machine must be idle.
func BenchmarkBareRun(b *testing.B) {
	must(b, wedge(b, "fetch").Run())
	for b.Loop() {
		var output bytes.Buffer
		run := wedge(b, "run", "--out", b.TempDir())
		run.Stdout = &output
		run.Stderr = &output
		before := machineCPU(b)
		must(b, run.Start())
		ended := make(chan error)
		go func() { ended <- run.Wait() }()
		var peak int64
		var own time.Duration
		for running := true; running; {
			select {
			case err := <-ended:
				running = false
				if err != nil {
					b.Fatalf("%v\n%s", err, &output)
				}
			case <-time.After(time.Second):
				peak = max(peak, treeMemory(run.Process.Pid))
				own = max(own, ownCPU(run.Process.Pid))
			}
		}
		// The run's own account of its children would leave out those that die with a PID namespace.
		all := machineCPU(b) - before
		b.ReportMetric(all.Seconds(), "CPU-s")
		b.ReportMetric(100*own.Seconds()/all.Seconds(), "%-in-wedge")
		b.ReportMetric(float64(peak)/(1<<30), "peak-GiB")
	}
}

var resident = regexp.MustCompile(`(?m)^VmRSS:\s+(\d+) kB`)

// treeMemory adds up the resident memory of a process and its descendants. A shared page counts in each.
func treeMemory(pid int) (total int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if found := resident.FindSubmatch(status); found != nil {
		total, _ = strconv.ParseInt(string(found[1]), 10, 64)
		total <<= 10
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(child)
			total += treeMemory(pid)
		}
	}
	return total
}

// tick is the unit of the times in /proc.
const tick = 10 * time.Millisecond

// machineCPU is the user and system time of all processes since the machine started.
func machineCPU(b *testing.B) time.Duration {
	stat, err := os.ReadFile("/proc/stat")
	must(b, err)
	var user, nice, system int64
	_, err = fmt.Sscanf(string(stat), "cpu %d %d %d", &user, &nice, &system)
	must(b, err)
	return time.Duration(user+nice+system) * tick
}

// ownCPU is a process's user and system time, without its children's.
func ownCPU(pid int) (total time.Duration) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 12 {
		for _, field := range fields[11:13] {
			ticks, _ := strconv.Atoi(string(field))
			total += time.Duration(ticks) * tick
		}
	}
	return total
}
