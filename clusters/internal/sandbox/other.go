//go:build !linux

package sandbox

import (
	"fmt"
	"runtime"
	"syscall"
)

func supported() error {
	return fmt.Errorf("cannot confine a program on %s, which has no Linux namespaces; run wedge in a Linux virtual machine or a privileged container", runtime.GOOS)
}

func namespaces(bool) *syscall.SysProcAttr { return nil }

func runInit([]string) int { return 1 }

// Grant hands a file to the user that a program on a [Machine] runs as.
func Grant(string) error { return supported() }
