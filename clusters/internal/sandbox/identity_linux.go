package sandbox

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// nobody is who a machine's root is on the host when wedge itself is root. The
// kernel guards sysctls by owner alone, whatever the user namespace.
const nobody = 65534

func supported() error { return nil }

// namespaces returns how to start the sandbox's first process.
func namespaces(machine bool) *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	if machine {
		// There is no cgroup namespace: in one, a kubelet takes the root for its
		// own cgroup, and keeps statistics on every cgroup of the host.
		attr.Cloneflags |= syscall.CLONE_NEWNS | syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC
	}
	if !canBeNobody() {
		return attr
	}
	// Root may keep wedge and its cache in any user's private folder, and the
	// first process can enter only those of users that are mapped.
	ids := []syscall.SysProcIDMap{{Size: 1}, {ContainerID: 1, HostID: 1, Size: nobody}}
	if machine {
		ids = []syscall.SysProcIDMap{{HostID: nobody, Size: 1}, {ContainerID: 1, Size: 1}, {ContainerID: 2, HostID: 1, Size: nobody - 1}}
	}
	attr.UidMappings = ids
	attr.GidMappings = ids
	attr.GidMappingsEnableSetgroups = true
	attr.Credential = &syscall.Credential{}
	return attr
}

// canBeNobody reports whether wedge is a root with other users to become. The
// root of a user namespace that maps one user has none.
func canBeNobody() bool {
	if os.Geteuid() != 0 {
		return false
	}
	mappings, err := os.ReadFile("/proc/self/uid_map")
	for line := range strings.Lines(string(mappings)) {
		var inside, outside, size uint64
		if _, err := fmt.Sscan(line, &inside, &outside, &size); err == nil && inside <= nobody && nobody < inside+size {
			return true
		}
	}
	return err != nil
}

// Grant hands a file to the user that a program on a [Machine] runs as.
func Grant(path string) error {
	if !canBeNobody() {
		return nil
	}
	return os.Lchown(path, nobody, nobody)
}
