package process

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// watchdog leads the child's process group and kills it when its input ends.
// Only wedge holds the other end of that pipe, so the kernel closes it however
// wedge dies. A child that cannot join the group has its own named on the first line.
const watchdog = `read -r group; read -r _; kill -s KILL -- $group 0`

// drainTime bounds the wait for output that a descendant which left the process group keeps open.
const drainTime = 2 * time.Second

// child is one run of a command.
type child struct {
	process  *os.Process
	lifeline io.Closer
	// done is closed once the child and its group are gone and the log is complete.
	done chan struct{}
	exit error
}

func spawn(c Command, stdout, stderr io.Writer) (*child, error) {
	ch := &child{done: make(chan struct{})}
	started := make(chan error, 1)
	go func() {
		// Linux sends the parent's death signal when the thread that forked
		// ends, so this goroutine keeps its thread for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(ch.done)
		if err := ch.run(c, stdout, stderr, started); err != nil {
			started <- err
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return ch, nil
}

// run returns an error only if the command could not be started.
func (ch *child) run(c Command, stdout, stderr io.Writer, started chan<- error) error {
	guard := exec.Command("/bin/sh", "-c", watchdog)
	guard.Env = []string{}
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return err
	}
	if err := guard.Start(); err != nil {
		return fmt.Errorf("starting its watchdog: %w", err)
	}
	var outputs []*output
	defer func() {
		_ = lifeline.Close()
		_ = guard.Wait() // It always dies of its own signal.
		for _, o := range outputs {
			o.drain()
		}
	}()

	for _, w := range []io.Writer{stdout, stderr} {
		if w == nil {
			continue
		}
		o, err := newOutput(w)
		if err != nil {
			return err
		}
		outputs = append(outputs, o)
	}
	var attr syscall.SysProcAttr
	if c.Attr != nil {
		attr = *c.Attr
	}
	apart := dieWithParent(&attr) || attr.Setsid
	attr.Setpgid = !attr.Setsid
	attr.Pgid = guard.Process.Pid
	if apart {
		attr.Pgid = 0
	}
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Dir = c.Dir
	cmd.Env = c.environment()
	cmd.SysProcAttr = &attr
	cmd.Stdout = outputs[0].in
	cmd.Stderr = outputs[len(outputs)-1].in
	if err := cmd.Start(); err != nil {
		return err
	}
	if apart {
		_, _ = fmt.Fprintln(lifeline, -cmd.Process.Pid)
	}
	ch.process = cmd.Process
	ch.lifeline = lifeline
	started <- nil
	ch.exit = cmd.Wait()
	return nil
}

// kill returns once the child and its process group are gone.
func (ch *child) kill() {
	_ = ch.process.Kill()
	_ = ch.lifeline.Close()
	<-ch.done
}

func (ch *child) gone() bool {
	select {
	case <-ch.done:
		return true
	default:
		return false
	}
}

// output copies what a child prints. With a pipe of our own, Wait returns when
// the child ends rather than when the last of its descendants does.
type output struct {
	in, out *os.File
	copied  chan struct{}
}

func newOutput(w io.Writer) (*output, error) {
	out, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{in: in, out: out, copied: make(chan struct{})}
	go func() {
		defer close(o.copied)
		_, _ = io.Copy(w, out)
		// A log that fails must not block the child.
		_, _ = io.Copy(io.Discard, out)
	}()
	return o, nil
}

func (o *output) drain() {
	_ = o.in.Close()
	_ = o.out.SetReadDeadline(time.Now().Add(drainTime))
	<-o.copied
	_ = o.out.Close()
}
