package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// runInit is the first process of the namespaces. Its arguments are the
// sandbox's folder, the program and the program's own.
func runInit(args []string) int {
	err := confineAndRun(args)
	var exit *exec.ExitError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit) && exit.Exited():
		return exit.ExitCode()
	}
	fmt.Fprintln(os.Stderr, "sandbox:", err)
	return 125
}

func confineAndRun(args []string) error {
	// What follows would rearrange the host if it ran there.
	if os.Getpid() != 1 || len(args) < 2 {
		return errors.New("refusing to run outside namespaces of its own")
	}
	dir, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer dir.Close()
	encoded, err := os.ReadFile(filepath.Join(dir.Name(), optionsFile))
	if err != nil {
		return err
	}
	var options Options
	if err := json.Unmarshal(encoded, &options); err != nil {
		return err
	}
	if err := raiseLoopback(); err != nil {
		return fmt.Errorf("bringing up the loopback interface: %w", err)
	}
	program := args[1]
	if machine := options.Machine; machine != nil {
		if err := addAddress(machine.Address); err != nil {
			return fmt.Errorf("adding the address %s: %w", machine.Address, err)
		}
		program, err = machine.enter(options.Dir, program)
		if err != nil {
			return err
		}
		if err := dropCapabilities(); err != nil {
			return fmt.Errorf("dropping capabilities: %w", err)
		}
	}
	if _, err := relayPorts(dir, options.Outbound, options.Inbound, nil); err != nil {
		return err
	}
	cmd := exec.Command(program, args[2:]...)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

func raiseLoopback() error {
	return configure("lo", unix.SIOCSIFFLAGS, func(request *unix.Ifreq) error {
		request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
		return nil
	})
}

func addAddress(address netip.Addr) error {
	if !address.IsValid() {
		return nil
	}
	return configure("lo:1", unix.SIOCSIFADDR, func(request *unix.Ifreq) error { return request.SetInet4Addr(address.AsSlice()) })
}

func configure(device string, operation uint, fill func(*unix.Ifreq) error) error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq(device)
	if err != nil {
		return err
	}
	if err := fill(request); err != nil {
		return err
	}
	return unix.IoctlIfreq(fd, operation, request)
}

// dropCapabilities leaves none to the children of the calling goroutine, so
// that they can neither undo a mount nor become another user.
func dropCapabilities() error {
	runtime.LockOSThread() // Both settings belong to a thread.
	for capability := uintptr(0); ; capability++ {
		err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0)
		if errors.Is(err, syscall.EINVAL) && capability > 0 { // Past the kernel's last.
			return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		} else if err != nil {
			return err
		}
	}
}
