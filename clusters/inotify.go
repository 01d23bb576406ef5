package clusters

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// InotifyInstances returns how many inotify instances Linux allows this user,
// and how many of those no process holds. On other systems limited is false.
//
// It counts descriptors in /proc, so it misses the same user's processes in other containers.
func InotifyInstances() (limit, free int, limited bool) {
	text, err := os.ReadFile("/proc/sys/fs/inotify/max_user_instances")
	if err != nil {
		return 0, 0, false
	}
	limit, err = strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return 0, 0, false
	}
	held := 0
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if info, err := os.Stat(process); err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() {
			held += inotifyInstancesOf(process)
		}
	}
	return limit, max(limit-held, 0), true
}

// inotifyInstancesOf takes a process's folder in /proc. One that has ended holds none.
func inotifyInstancesOf(process string) (count int) {
	descriptors, _ := filepath.Glob(process + "/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); target == "anon_inode:inotify" {
			count++
		}
	}
	return count
}
