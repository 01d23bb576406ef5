package envtest

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/internal/logtail"
)

// shim is what envtest starts in a server's place, as the leader of a new
// process group. It leaves a watchdog in that group and becomes the server.
//
// Opening the lifeline for writing first keeps the open for reading from
// blocking if wedge is dead already. envtest's --help is answered here, since
// it only looks for flags that are set anyway and the real answer costs a start.
// The environment is dropped because both servers read settings from it, and
// the arguments are saved because envtest does not tell them.
const shim = `#!/bin/sh
[ "$1" = --help ] && exit
printf '%%s\n' "$@" >"$0.args"
exec 4<>%[1]s 3<%[1]s 4>&-
(trap '' TERM; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
exec /usr/bin/env -i GOGC=200 %[2]s "$@" 3<&-
`

// lifeline is a named pipe that only wedge holds open for writing. The kernel
// closes it however wedge dies, and the servers' watchdogs then kill them.
type lifeline struct{ file *os.File }

func newLifeline(path string) (*lifeline, error) {
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, fmt.Errorf("making the named pipe %s: %w", path, err)
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	return &lifeline{file}, nil
}

func (l *lifeline) cut() { _ = l.file.Close() }

// server is etcd or the API server. envtest hides their processes, so the end
// of a server's output is how its death is noticed.
type server struct {
	name, binary, dir, port, shim string

	log  *os.File
	tail logtail.Tail
	gone chan struct{}
}

func newServer(name, binary, dir, port string, line *lifeline) (*server, error) {
	binary, err := filepath.Abs(binary)
	if err == nil {
		_, err = exec.LookPath(binary)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", name, err)
	}
	s := &server{
		name: name, dir: filepath.Join(dir, "data"), port: port, shim: filepath.Join(dir, name),
		binary: binary, gone: make(chan struct{}),
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	// A child forked while the script is open for writing would make it "busy".
	syscall.ForkLock.RLock()
	err = os.WriteFile(s.shim, fmt.Appendf(nil, shim, shellescape.Quote(line.file.Name()), shellescape.Quote(binary)), 0o700)
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	output, log, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.log = log
	go func() {
		defer close(s.gone)
		defer output.Close()
		_, _ = io.Copy(&s.tail, output)
	}()
	return s, nil
}

// handOver leaves the server as the only writer of its log.
func (s *server) handOver() { _ = s.log.Close() }

// args returns what the server was started with, or nil if it never was.
func (s *server) args() []string {
	saved, err := os.ReadFile(s.shim + ".args")
	if err != nil {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(saved), "\n"), "\n")
}

func (s *server) explain(cause error) error {
	return s.tail.Explain(cause, process.Command{Path: s.binary, Args: s.args()})
}

func (s *server) awaitGone() error {
	s.handOver()
	select {
	case <-s.gone:
		return nil
	case <-time.After(stopDeadline):
		return fmt.Errorf("%s is still running %s after it was killed", s.name, stopDeadline)
	}
}
