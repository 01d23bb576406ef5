package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// enter builds the machine's files in memory and makes them the root, after
// which the host's are out of reach. It returns the program's new path.
func (m *Machine) enter(dir, program string) (string, error) {
	bootID, err := os.ReadFile(filepath.Join(dir, bootIDFile))
	if err != nil {
		return "", err
	}
	unix.Umask(0o022)
	r := &root{path: filepath.Join(dir, "root")}
	r.do("keeping mounts from the host", func() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") })
	r.mount("/", "tmpfs", "mode=755")
	for _, path := range []string{"/tmp", "/run", "/var/lib", "/var/log", WorkDir} {
		r.mkdir(path)
	}
	// Enough for a dynamically linked program, and for one that asks about the hardware.
	for _, path := range []string{"/usr", "/bin", "/lib", "/lib64", "/nix/store", "/etc/ld.so.cache", "/sys"} {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			r.bind(path, path)
			r.seal(path)
		}
	}
	for _, path := range []string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"} {
		r.bind(path, path)
	}
	r.mount("/proc", "proc", "")
	r.write("/run/boot-id", bootID, 0o444)
	r.bind(r.at("/run/boot-id"), "/proc/sys/kernel/random/boot_id")
	r.seal("/proc")

	r.write("/etc/passwd", []byte("root:x:0:0::/work:/bin/false\n"), 0o644)
	r.write("/etc/group", []byte("root:x:0:\n"), 0o644)
	r.write("/etc/hosts", []byte("127.0.0.1 localhost\n"), 0o644)
	for path, content := range m.Files {
		r.write(path, []byte(content), 0o644)
	}
	for _, path := range slices.Sorted(maps.Keys(m.Disks)) {
		r.bind(m.Disks[path], path)
		// A kubelet wants its folder shared, and would otherwise run mount(8) to make it so.
		r.do("sharing "+path, func() error { return unix.Mount("", r.at(path), "", unix.MS_SHARED, "") })
	}
	installed := filepath.Join("/opt", filepath.Base(program))
	r.install(program, installed)

	r.do("naming the machine", func() error { return unix.Sethostname([]byte(m.Hostname)) })
	r.do("changing the root", r.pivot)
	r.do("forgetting the host's TMPDIR", func() error { return os.Unsetenv("TMPDIR") })
	return installed, r.err
}

// root is a root file system in the making. After the first failure its methods do nothing.
type root struct {
	path string
	err  error
}

func (r *root) at(path string) string { return filepath.Join(r.path, filepath.Clean("/"+path)) }

func (r *root) do(what string, step func() error) {
	if r.err != nil {
		return
	}
	if err := step(); err != nil {
		r.err = fmt.Errorf("%s: %w", what, err)
	}
}

func (r *root) mkdir(path string) {
	r.do("making "+path, func() error { return os.MkdirAll(r.at(path), 0o755) })
}

func (r *root) write(path string, content []byte, mode fs.FileMode) {
	r.mkdir(filepath.Dir(path))
	r.do("writing "+path, func() error { return os.WriteFile(r.at(path), content, mode) })
}

func (r *root) mount(path, kind, options string) {
	r.mkdir(path)
	flags := uintptr(unix.MS_NOSUID | unix.MS_NODEV)
	if kind == "proc" {
		flags |= unix.MS_NOEXEC
	}
	r.do("mounting "+kind+" at "+path, func() error { return unix.Mount(kind, r.at(path), kind, flags, options) })
}

// bind shows a file or folder of the host, with the mounts below it, at path.
func (r *root) bind(source, path string) {
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		r.mkdir(path)
	} else if _, err := os.Stat(r.at(path)); err != nil {
		r.write(path, nil, 0o644)
	}
	r.do("binding "+source, func() error { return unix.Mount(source, r.at(path), "", unix.MS_BIND|unix.MS_REC, "") })
}

// seal makes a mount read-only, and all below it.
func (r *root) seal(path string) {
	r.do("making "+path+" read-only", func() error {
		return unix.MountSetattr(unix.AT_FDCWD, r.at(path), unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
	})
}

// install shows the program at path. One that only its owner may run is
// copied, since the machine's root may be somebody else.
func (r *root) install(program, path string) {
	if info, err := os.Stat(program); err != nil || info.Mode()&0o005 == 0o005 {
		r.bind(program, path)
		r.seal(path)
		return
	}
	var content []byte
	r.do("copying the program", func() (err error) {
		content, err = os.ReadFile(program)
		return err
	})
	r.write(path, content, 0o555)
}

func (r *root) pivot() error {
	if err := os.Chdir(r.path); err != nil {
		return err
	}
	// This stacks the old root on the new one, from where it is taken off.
	if err := unix.PivotRoot(".", "."); err != nil {
		return err
	}
	if err := unix.Unmount(".", unix.MNT_DETACH); err != nil {
		return err
	}
	return os.Chdir(WorkDir)
}
