package process

import "syscall"

// dieWithParent backs the watchdog up with the kernel's own signal. It reports
// whether the child will be unable to join the watchdog's process group.
func dieWithParent(attr *syscall.SysProcAttr) (apart bool) {
	attr.Pdeathsig = syscall.SIGKILL
	return attr.Cloneflags&syscall.CLONE_NEWPID != 0
}
