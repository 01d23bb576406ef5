package nvml

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/internal/relay"
)

const socketName = "nvml.sock"

// smi exists because programs look for it to recognize a driver's folder.
const smi = "#!/bin/sh\necho 'nvidia-smi: this driver is a fake, and only its library answers' >&2\nexit 1\n"

// question is the library's struct question.
type question struct {
	Kind uint32
	// Flags are those of an init.
	Flags  uint32
	Handle handle
	UUID   [96]byte
}

const (
	askInit = iota
	askCount
	askDescribe
	askFind
)

// Root is a folder that looks to programs like one with NVIDIA's driver in it.
// Its methods are safe for concurrent use.
type Root struct {
	dir     string
	library *Library
	counted func(gpus int)

	listener net.Listener
	stop     context.CancelFunc
	serving  sync.WaitGroup

	mu        sync.Mutex
	driver    gpu.Driver
	installed bool
}

// Serve makes a root of dir. Nothing is installed there until [Root.Set].
//
// If counted is not nil, it is told each time a program asks how many GPUs
// there are, and the program gets that answer only when counted has returned.
func (l *Library) Serve(dir string, counted func(gpus int)) (*Root, error) {
	// Without a dev folder of its own, a root is taken to use the host's devices.
	if err := os.MkdirAll(filepath.Join(dir, "dev"), 0o755); err != nil {
		return nil, err
	}
	listener, err := listen(dir)
	if err != nil {
		return nil, fmt.Errorf("serving NVML needs an unused folder: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	r := &Root{dir: dir, library: l, counted: counted, listener: listener, stop: stop}
	r.serving.Go(func() {
		relay.Accept(listener, func(conn net.Conn) { r.serving.Go(func() { r.serve(ctx, conn) }) })
	})
	return r, nil
}

// listen opens the root's socket. On Linux it goes by the open folder, whose path may be too long for a socket's address.
func listen(dir string) (net.Listener, error) {
	if runtime.GOOS != "linux" {
		return net.Listen("unix", filepath.Join(dir, socketName))
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socketName)})
	if err != nil {
		return nil, err
	}
	// By then the address will name another folder, or none.
	listener.SetUnlinkOnClose(false)
	return listener, nil
}

// Path returns where the library is, once the driver is installed.
func (r *Root) Path() string { return filepath.Join(r.dir, libraryName) }

// Set changes the driver's state, also for programs that have loaded the library.
func (r *Root) Set(driver gpu.Driver) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, status := visible(driver)
	installed := status != libraryNotFound
	if installed != r.installed {
		change := r.uninstall
		if installed {
			change = r.install
		}
		if err := change(); err != nil {
			return fmt.Errorf("changing the fake driver's files: %w", err)
		}
	}
	r.driver = driver
	r.installed = installed
	return nil
}

func (r *Root) install() error {
	if err := os.WriteFile(filepath.Join(r.dir, "nvidia-smi"), []byte(smi), 0o755); err != nil {
		return err
	}
	// Nobody may load half a library.
	if err := os.WriteFile(r.Path()+".new", r.library.code, 0o755); err != nil {
		return err
	}
	return os.Rename(r.Path()+".new", r.Path())
}

func (r *Root) uninstall() error {
	for _, path := range []string{r.Path(), filepath.Join(r.dir, "nvidia-smi")} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Close stops answering, which programs take for a driver that is not loaded. The folder stays.
func (r *Root) Close() {
	r.stop()
	if r.listener.Close() == nil {
		_ = os.Remove(filepath.Join(r.dir, socketName))
	}
	r.serving.Wait()
}

func (r *Root) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	var q question
	if binary.Read(conn, binary.NativeEndian, &q) == nil {
		// A program that was killed meanwhile needs no answer.
		_ = binary.Write(conn, binary.NativeEndian, r.answer(q))
	}
}

func (r *Root) answer(q question) facts {
	r.mu.Lock()
	driver := r.driver
	r.mu.Unlock()
	switch q.Kind {
	case askInit:
		return facts{Status: initialize(driver, q.Flags)}
	case askCount:
		f := count(driver)
		if f.Status == success && r.counted != nil {
			r.counted(int(f.Count))
		}
		return f
	case askDescribe:
		return describe(driver, q.Handle)
	case askFind:
		return find(driver, text(q.UUID))
	}
	return facts{Status: invalidArgument}
}
