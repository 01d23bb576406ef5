package runner

import (
	"fmt"
	"os"
)

const (
	// With Options.Sparing, a case gets more lanes than this for each core only while there is headroom.
	sureLanesPerCore = 3
	// There is headroom if the cores were idle for this share of the last few looks.
	idleShare     = 0.25
	headroomLooks = 15
)

// ticks are the time of all cores since the machine started.
type ticks struct{ idle, all uint64 }

// readTicks returns none where the system does not tell.
func readTicks() ticks {
	stat, _ := os.ReadFile("/proc/stat")
	return parseTicks(string(stat))
}

func parseTicks(stat string) ticks {
	var user, nice, system, idle, io, irq, softIRQ, stolen uint64
	if _, err := fmt.Sscanf(stat, "cpu %d %d %d %d %d %d %d %d", &user, &nice, &system, &idle, &io, &irq, &softIRQ, &stolen); err != nil {
		return ticks{}
	}
	return ticks{idle: idle, all: user + nice + system + idle + io + irq + softIRQ + stolen}
}

// headroom tells whether more lanes would find a core. If not, they would only
// cost their start and slow the others down.
type headroom struct{ looks []ticks }

// found takes a look. Having said yes it starts afresh, so that the lanes which
// follow from that are counted in its next answer.
func (h *headroom) found(now ticks) bool {
	if h.looks = append(h.looks, now); len(h.looks) <= headroomLooks {
		return false
	}
	then := h.looks[0]
	if h.looks = h.looks[1:]; float64(now.idle-then.idle) < idleShare*float64(now.all-then.all) {
		return false
	}
	h.looks = nil
	return true
}
