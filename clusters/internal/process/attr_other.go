//go:build !linux

package process

import "syscall"

// dieWithParent has nothing to add to the watchdog outside Linux.
func dieWithParent(*syscall.SysProcAttr) (apart bool) { return false }
