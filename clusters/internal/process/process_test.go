package process_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/internal/selfexec"
)

// family is a script that has a child, and prints the IDs of both.
const family = `sleep 3600 & echo $$ $!; wait`

func shell(script string) process.Command {
	return process.Command{Path: "/bin/sh", Args: []string{"-c", script}}
}

func TestMain(m *testing.M) {
	selfexec.Run(map[string]func([]string) int{
		"echo": func(args []string) int { fmt.Println(args); return 7 },
		"owner": func(args []string) int {
			cmd := shell(family)
			cmd.Log, cmd.Attr = os.Stdout, &syscall.SysProcAttr{Setsid: args[0] == "own session"}
			if process.New(cmd, nil).Start(context.Background()) != nil {
				return 1
			}
			fmt.Println("started")
			time.Sleep(time.Hour)
			return 0
		},
	})
	SetDefaultEventuallyTimeout(time.Minute)
	os.Exit(m.Run())
}

// alive returns those of the processes that are neither gone nor waiting to be reaped.
func alive(pids []string) (left []string) {
	for _, pid := range pids {
		if state, err := exec.Command("ps", "-o", "stat=", "-p", pid).Output(); err == nil && !strings.HasPrefix(strings.TrimSpace(string(state)), "Z") {
			left = append(left, pid)
		}
	}
	return left
}

func TestNothingOutlivesItsOwner(t *testing.T) {
	for _, group := range []string{"watchdog's group", "own session"} {
		t.Run(group, func(t *testing.T) {
			g := NewWithT(t)
			helper, err := process.Helper("owner", group)
			g.Expect(err).NotTo(HaveOccurred())
			owner := exec.Command(helper.Path, helper.Args...)
			out, err := owner.StdoutPipe()
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(owner.Start()).To(Succeed())
			defer func() { _ = owner.Process.Kill() }()
			var pids []string
			lines := bufio.NewScanner(out)
			for range 2 {
				g.Expect(lines.Scan()).To(BeTrue())
				if lines.Text() != "started" {
					pids = strings.Fields(lines.Text())
				}
			}
			g.Expect(alive(pids)).To(HaveLen(2))

			g.Expect(owner.Process.Kill()).To(Succeed())
			g.Expect(owner.Wait()).To(MatchError(ContainSubstring("killed")))
			g.Eventually(alive).WithArguments(pids).Should(BeEmpty())
		})
	}
}

func TestStopAndStartAgain(t *testing.T) {
	g, log := NewWithT(t), gbytes.NewBuffer()
	cmd := shell(family)
	cmd.Log = log
	p := process.New(cmd, nil)
	defer p.Close()
	for starts := 1; starts <= 2; starts++ {
		g.Expect(p.Start(t.Context())).To(Succeed())
		g.Expect(p.Start(t.Context())).To(MatchError(ContainSubstring("running already")))
		g.Eventually(log).Should(gbytes.Say(`\d+ \d+\n`))
		pids := strings.Fields(string(log.Contents()))
		g.Expect(pids[len(pids)-2]).To(Equal(strconv.Itoa(p.Pid())))
		p.Stop()
		g.Expect(p.Err()).To(Succeed())
		g.Expect(p.Pid()).To(BeZero())
		g.Eventually(alive).WithArguments(pids).Should(BeEmpty())
	}
	g.Expect(p.Close()).To(Succeed())
	g.Expect(p.Start(t.Context())).To(MatchError(ContainSubstring("closed")))
}

// Linux would kill the child along with the thread that started it.
func TestOutlivesTheThreadAndContextOfItsStart(t *testing.T) {
	g, log := NewWithT(t), gbytes.NewBuffer()
	signal := filepath.Join(t.TempDir(), "signal")
	g.Expect(syscall.Mkfifo(signal, 0o600)).To(Succeed())
	pipe, err := os.OpenFile(signal, os.O_RDWR, 0)
	g.Expect(err).NotTo(HaveOccurred())
	defer pipe.Close()
	p := process.New(process.Command{Path: "cat", Args: []string{signal}, Log: log}, nil)
	defer p.Close()
	started := make(chan error)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		runtime.LockOSThread() // Never unlocked, so the thread ends with this goroutine.
		started <- p.Start(ctx)
	}()
	g.Expect(<-started).To(Succeed())
	cancel()
	g.Consistently(p.Err).Should(Succeed())
	g.Expect(io.WriteString(pipe, "still here")).NotTo(BeZero())
	g.Eventually(log).Should(gbytes.Say("still here"))
}

func TestCrash(t *testing.T) {
	g := NewWithT(t)
	cmd := shell(`i=0; while [ $i -lt 100 ]; do i=$((i+1)); echo "line $i."; done; echo "$WORD" >&2; exit 3`)
	cmd.Env = []string{"WORD=it's over"}
	p := process.New(cmd, nil)
	g.Expect(p.Start(t.Context())).To(Succeed())
	g.Eventually(p.Err).Should(HaveOccurred())
	p.Stop()
	g.Expect(p.Err()).To(MatchError(And(
		ContainSubstring("exit status 3"), ContainSubstring(cmd.String()),
		HaveSuffix("line 100.\n    it's over"), Not(ContainSubstring("line 1.")))))

	pasted, _ := exec.Command("/bin/sh", "-c", cmd.String()).CombinedOutput()
	g.Expect(string(pasted)).To(HaveSuffix("line 100.\nit's over\n"))
}

func TestReadiness(t *testing.T) {
	blocks := func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }
	t.Run("is asked until it says yes", func(t *testing.T) {
		asked := 0
		p := process.New(shell("sleep 3600"), func(context.Context) error {
			if asked++; asked < 3 {
				return errors.New("not yet")
			}
			return nil
		})
		defer p.Close()
		NewWithT(t).Expect(p.Start(t.Context())).To(Succeed())
		NewWithT(t).Expect(asked).To(Equal(3))
	})
	t.Run("is not awaited from a program that has ended", func(t *testing.T) {
		err := process.New(shell("echo bad flag"), blocks).Start(t.Context())
		NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring("ended before it was ready: exit status 0"), HaveSuffix("bad flag"))))
	})
	t.Run("that never comes ends the program", func(t *testing.T) {
		g := NewWithT(t)
		ctx, cancel := context.WithCancel(t.Context())
		p := process.New(shell("sleep 3600"), func(context.Context) error { cancel(); return errors.New("no answer") })
		g.Expect(p.Start(ctx)).To(MatchError(And(ContainSubstring("did not get ready"), ContainSubstring("no answer"))))
		g.Expect(p.Pid()).To(BeZero())
	})
	t.Run("of a missing program", func(t *testing.T) {
		err := process.New(process.Command{Path: "/no/such/program"}, blocks).Start(t.Context())
		NewWithT(t).Expect(err).To(MatchError(os.ErrNotExist))
	})
}

func TestEnvironmentHidesTheUsersCluster(t *testing.T) {
	t.Setenv("KUBECONFIG", "theirs")
	t.Setenv("KUBERNETES_SERVICE_HOST", "theirs")
	t.Setenv("ORDINARY", "kept")
	cmd := shell(`echo "$KUBECONFIG,$KUBERNETES_SERVICE_HOST,$ORDINARY"; echo noise >&2`)
	g := NewWithT(t)
	g.Expect(process.Output(t.Context(), cmd)).To(BeEquivalentTo(",,kept\n"))
	cmd.Env = []string{"KUBECONFIG=ours"}
	g.Expect(process.Output(t.Context(), cmd)).To(BeEquivalentTo("ours,,kept\n"))
}

func TestHelper(t *testing.T) {
	g := NewWithT(t)
	for name, want := range map[string]struct{ out, err string }{
		"echo":   {"[a b]\n", "echo failed: exit status 7"},
		"absent": {"", `no helper named "absent"`},
	} {
		cmd, err := process.Helper(name, "a", "b")
		g.Expect(err).NotTo(HaveOccurred())
		out, err := process.Output(t.Context(), cmd)
		g.Expect(err).To(MatchError(ContainSubstring(want.err)))
		g.Expect(string(out)).To(Equal(want.out))
	}
}
