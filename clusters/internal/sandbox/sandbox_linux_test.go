package sandbox_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
	"github.com/wedge-k8s/wedge/internal/ports"
	"github.com/wedge-k8s/wedge/internal/selfexec"
)

func TestMain(m *testing.M) {
	helpers := sandbox.Helpers()
	maps.Copy(helpers, map[string]func([]string) int{"look": look, "fetch": fetch, "serve": serve, "fail": func([]string) int { return 7 }})
	selfexec.Run(helpers)
	os.Exit(m.Run())
}

// sight is what a program sees of its machine.
type sight struct {
	Hostname, BootID, Capabilities, Greeting string
	Addresses, Work, Visible, Writable       []string
}

// look reports on the machine and on the paths given, and leaves a mark on the disk.
func look(paths []string) int {
	read := func(path string) string {
		content, _ := os.ReadFile(path)
		return strings.TrimSpace(string(content))
	}
	s := sight{BootID: read("/proc/sys/kernel/random/boot_id"), Greeting: read("/etc/greeting")}
	s.Hostname, _ = os.Hostname()
	_, s.Capabilities, _ = strings.Cut(read("/proc/self/status"), "CapPrm:\t")
	s.Capabilities, _, _ = strings.Cut(s.Capabilities, "\n")
	addresses, _ := net.InterfaceAddrs()
	for _, a := range addresses {
		s.Addresses = append(s.Addresses, a.(*net.IPNet).IP.String())
	}
	s.Work, _ = filepath.Glob("*")
	for _, path := range paths {
		var mount unix.Statfs_t
		if unix.Statfs(path, &mount) == nil {
			s.Visible = append(s.Visible, path)
			if mount.Flags&unix.ST_RDONLY == 0 {
				s.Writable = append(s.Writable, path)
			}
		}
	}
	if os.WriteFile("/data/mark", nil, 0o600) != nil || json.NewEncoder(os.Stdout).Encode(s) != nil {
		return 1
	}
	return 0
}

func get(url string) (string, error) {
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func fetch(urls []string) int {
	for _, url := range urls {
		body, err := get(url)
		fmt.Println(len(body), err == nil)
	}
	return 0
}

// serve listens on every interface of the sandbox, the last port first.
func serve(reserved []string) int {
	for _, port := range slices.Backward(reserved) {
		listener, err := net.Listen("tcp", ":"+port)
		if err != nil {
			return 1
		}
		go func() {
			_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "inside") }))
		}()
	}
	select {}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func confine(t *testing.T, options sandbox.Options, helper string, args ...string) (*sandbox.Sandbox, process.Command) {
	t.Helper()
	if err := sandbox.CheckMachine(t.Context()); err != nil {
		// Only the machine's refusal is a reason to skip, not a fault of the sandbox's.
		attr := &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS}
		if _, refused := process.Output(t.Context(), process.Command{Path: "true", Attr: attr}); refused != nil {
			t.Skip(err)
		}
		t.Fatal(err)
	}
	// The path is longer than a socket's address may be.
	options.Dir = filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	s := must(sandbox.New(options))
	t.Cleanup(func() { _ = s.Close() })
	return s, must(s.Command(must(process.Helper(helper, args...))))
}

func inBothForms(t *testing.T, test func(*testing.T, *sandbox.Machine)) {
	t.Run("network", func(t *testing.T) { test(t, nil) })
	t.Run("machine", func(t *testing.T) { test(t, &sandbox.Machine{Hostname: "test"}) })
}

func TestOnlyOutboundPortsAreReached(t *testing.T) {
	inBothForms(t, func(t *testing.T, machine *sandbox.Machine) {
		handler := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<20)) })
		relayed, other := httptest.NewServer(handler), httptest.NewServer(handler)
		defer relayed.Close()
		defer other.Close()
		port := relayed.Listener.Addr().(*net.TCPAddr).Port
		_, cmd := confine(t, sandbox.Options{Outbound: []int{port}, Machine: machine}, "fetch", relayed.URL, other.URL)
		if got, want := string(must(process.Output(t.Context(), cmd))), "1048576 true\n0 false\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestOnlyInboundPortsAreServedAndStopEndsTheProgram(t *testing.T) {
	inBothForms(t, func(t *testing.T, machine *sandbox.Machine) {
		var reserved [2]int
		for i := range reserved {
			port, release, err := ports.Reserve()
			if err != nil {
				t.Fatal(err)
			}
			defer release()
			reserved[i] = port
		}
		ask := func(port int) error {
			_, err := get("http://127.0.0.1:" + strconv.Itoa(port))
			return err
		}
		_, cmd := confine(t, sandbox.Options{Inbound: reserved[:1], Machine: machine}, "serve", strconv.Itoa(reserved[0]), strconv.Itoa(reserved[1]))
		p := process.New(cmd, func(context.Context) error { return ask(reserved[0]) })
		defer p.Close()
		for range 2 {
			if err := p.Start(t.Context()); err != nil {
				t.Fatal(err)
			}
			if ask(reserved[1]) == nil {
				t.Error("a port that is not relayed answers on the host")
			}
			program := programOf(t, p.Pid())
			p.Stop()
			if _, err := os.Stat("/proc/" + program); err == nil {
				t.Errorf("the program, process %s, outlived Stop", program)
			}
		}
	})
}

// programOf returns the one child of a sandbox's first process.
func programOf(t *testing.T, pid int) string {
	t.Helper()
	for _, path := range must(filepath.Glob("/proc/[0-9]*/status")) {
		if status, _ := os.ReadFile(path); bytes.Contains(status, fmt.Appendf(nil, "\nPPid:\t%d\n", pid)) {
			return filepath.Base(filepath.Dir(path))
		}
	}
	t.Fatalf("process %d has no child", pid)
	return ""
}

func TestMachine(t *testing.T) {
	private, disk := t.TempDir(), filepath.Join(t.TempDir(), "disk")
	if err := os.WriteFile(filepath.Join(private, "file"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s, cmd := confine(t, sandbox.Options{Machine: &sandbox.Machine{
		Hostname: "test", Address: netip.MustParseAddr("192.0.2.10"),
		Files: map[string]string{"/etc/greeting": "hello"}, Disks: map[string]string{"/data": disk},
	}}, "look", private, "/data", "/proc/sys/vm", "/sys", "/sys/fs/cgroup", "/usr")
	cmd.Dir = private
	boot := func() (s sight) {
		if err := json.Unmarshal(must(process.Output(t.Context(), cmd)), &s); err != nil {
			t.Fatal(err)
		}
		return s
	}
	first := boot()
	if first.Hostname != "test" || first.Greeting != "hello" || !slices.Contains(first.Addresses, "192.0.2.10") {
		t.Errorf("the machine is not the one asked for: %+v", first)
	}
	if first.Capabilities != "0000000000000000" || len(first.Work) != 0 {
		t.Errorf("the program has capabilities %s, and %q in its working directory", first.Capabilities, first.Work)
	}
	if len(first.Visible) != 5 || slices.Contains(first.Visible, private) || !slices.Equal(first.Writable, []string{"/data"}) {
		t.Errorf("the program sees %q, of which %q are writable", first.Visible, first.Writable)
	}
	if owner := must(os.Stat(filepath.Join(disk, "mark"))).Sys().(*syscall.Stat_t).Uid; owner == 0 {
		t.Error("the program is root on the host")
	}
	if mounts := must(os.ReadFile("/proc/self/mountinfo")); bytes.Contains(mounts, []byte(filepath.Dir(private))) {
		t.Errorf("the host has the sandbox's mounts:\n%s", mounts)
	}
	if again := boot().BootID; again != first.BootID || len(again) != 36 {
		t.Errorf("the boot ID went from %q to %q without a reboot", first.BootID, again)
	}
	if err := s.NewBootID(); err != nil {
		t.Fatal(err)
	}
	if boot().BootID == first.BootID {
		t.Error("a reboot kept the boot ID")
	}
}

func TestFailuresAreTold(t *testing.T) {
	inBothForms(t, func(t *testing.T, machine *sandbox.Machine) {
		s, cmd := confine(t, sandbox.Options{Machine: machine}, "fail")
		if _, err := process.Output(t.Context(), cmd); err == nil || !strings.Contains(err.Error(), "exit status 7") {
			t.Errorf("got %v, want the program's exit status", err)
		}
		cmd = must(s.Command(process.Command{Path: filepath.Join(t.TempDir(), "absent")}))
		if _, err := process.Output(t.Context(), cmd); err == nil || !strings.Contains(err.Error(), "absent: no such file") {
			t.Errorf("got %v, want the missing program named", err)
		}
		cmd.Attr = nil
		if _, err := process.Output(t.Context(), cmd); err == nil || !strings.Contains(err.Error(), "refusing") {
			t.Errorf("got %v, want a refusal to run without namespaces", err)
		}
	})
}
