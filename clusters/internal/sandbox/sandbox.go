package sandbox

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"sync"

	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

const (
	initHelper  = "sandbox"
	probeHelper = "sandbox-probe"

	optionsFile = "options.json"
	bootIDFile  = "boot-id"
)

// WorkDir is the working directory on a [Machine].
const WorkDir = "/work"

// Options describe a sandbox.
type Options struct {
	// Dir is a folder for the sandbox's own files. It is made if it is missing.
	Dir string
	// Outbound are ports of the host's 127.0.0.1 that the program reaches at that same address.
	Outbound []int
	// Inbound are ports of the program that the host reaches on its 127.0.0.1.
	// They accept connections even while the program does not, and then hang up.
	Inbound []int
	// OnHost gives the host's port for each of Inbound that is not to have the same number there.
	OnHost map[int]int
	// Machine, if set, hides the host's files too.
	Machine *Machine
}

// Machine is a computer of the program's own. The program is its root, but has
// no capabilities, and on the host it is never root. It sees the host's /sys
// and system libraries, read-only, and can write only to Disks and to memory.
type Machine struct {
	Hostname string
	// Address, if valid, is a second IPv4 address of the loopback interface.
	Address netip.Addr
	// Files gives the contents of files by their absolute path.
	Files map[string]string
	// Disks gives, by absolute path, the folder of the host to be found there.
	// Each is made if it is missing, and handed to the program as by [Grant].
	Disks map[string]string
}

// Sandbox is a place to run one program at a time.
type Sandbox struct {
	options Options
	dir     *os.File
	relays  []io.Closer
	once    sync.Once
}

// Helpers returns the functions that a sandbox runs in a copy of the running executable.
func Helpers() map[string]func(args []string) int {
	return map[string]func([]string) int{initHelper: runInit, probeHelper: func([]string) int { return 0 }}
}

// New prepares a sandbox and starts the host's half of its relays.
func New(options Options) (_ *Sandbox, err error) {
	if err := supported(); err != nil {
		return nil, err
	}
	if !filepath.IsAbs(options.Dir) {
		return nil, fmt.Errorf("a sandbox needs the absolute path of a folder, not %q", options.Dir)
	}
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return nil, err
	}
	s := &Sandbox{options: options}
	s.dir, err = os.Open(options.Dir)
	if err != nil {
		return nil, err
	}
	if err := s.prepare(); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("preparing a sandbox: %w", err)
	}
	return s, nil
}

func (s *Sandbox) prepare() error {
	if machine := s.options.Machine; machine != nil {
		if err := machine.prepare(); err != nil {
			return err
		}
		if err := s.NewBootID(); err != nil {
			return err
		}
	}
	// A file keeps credentials in Machine.Files off the command line.
	encoded, err := json.Marshal(s.options)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(s.options.Dir, optionsFile), encoded, 0o600); err != nil {
		return err
	}
	s.relays, err = relayPorts(s.dir, s.options.Inbound, s.options.Outbound, s.options.OnHost)
	return err
}

func (m *Machine) prepare() error {
	if m.Address.IsValid() && !m.Address.Is4() {
		return fmt.Errorf("the address %s is not IPv4", m.Address)
	}
	for inside, outside := range m.Disks {
		if !filepath.IsAbs(inside) || !filepath.IsAbs(outside) {
			return fmt.Errorf("the disk %q at %q needs absolute paths", outside, inside)
		}
		if err := os.MkdirAll(outside, 0o700); err != nil {
			return err
		}
		if err := Grant(outside); err != nil {
			return err
		}
	}
	return nil
}

// Command returns a command that runs cmd in the sandbox. It can be started
// again after it has ended. On a [Machine], the working directory is an empty
// one in place of cmd.Dir, and the program is found under /opt.
func (s *Sandbox) Command(cmd process.Command) (process.Command, error) {
	path, err := filepath.Abs(cmd.Path)
	if err != nil {
		return process.Command{}, err
	}
	helper, err := process.Helper(initHelper, append([]string{s.options.Dir, path}, cmd.Args...)...)
	if err != nil {
		return process.Command{}, err
	}
	cmd.Path = helper.Path
	cmd.Args = helper.Args
	cmd.Attr = namespaces(s.options.Machine != nil)
	return cmd, nil
}

// NewBootID makes the next start of a [Machine] look like the first after a reboot.
func (s *Sandbox) NewBootID() error {
	return os.WriteFile(filepath.Join(s.options.Dir, bootIDFile), []byte(uuid.NewUUID()+"\n"), 0o600)
}

// Close ends the relays. The caller stops the program, and removes the folders.
func (s *Sandbox) Close() (err error) {
	s.once.Do(func() {
		closeAll(s.relays)
		err = s.dir.Close()
	})
	return err
}

// Listen listens on a Unix socket that a program on a [Machine] may connect to.
func Listen(path string) (net.Listener, error) {
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := Grant(path); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}
