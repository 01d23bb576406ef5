package sandbox

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

// Check runs a program in a sandbox with no [Machine]. If that fails, its error
// gives the reason and the way out.
func Check(ctx context.Context) error { return check(ctx, false) }

// CheckMachine is [Check] for a sandbox with a [Machine].
func CheckMachine(ctx context.Context) error { return check(ctx, true) }

func check(ctx context.Context, machine bool) error {
	if err := supported(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "wedge-brief-sandbox-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	options := Options{Dir: filepath.Join(dir, "sandbox")}
	if machine {
		options.Machine = &Machine{
			Hostname: "check", Address: netip.MustParseAddr("192.0.2.10"),
			Disks: map[string]string{"/var/lib/check": filepath.Join(dir, "disk")},
		}
	}
	s, err := New(options)
	if err != nil {
		return err
	}
	defer s.Close()
	probe, err := process.Helper(probeHelper)
	if err != nil {
		return err
	}
	probe, err = s.Command(probe)
	if err != nil {
		return err
	}
	var output strings.Builder
	probe.Log = &output
	_, err = process.Output(ctx, probe)
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	reason := strings.TrimSpace(output.String())
	if reason == "" {
		reason, _, _ = strings.Cut(err.Error(), "\n")
	}
	return fmt.Errorf("cannot confine a program here (%s); %s", reason, wayOut(reason, readSysctl))
}

func readSysctl(name string) string {
	value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(name, ".", "/"))
	return strings.TrimSpace(string(value))
}

// wayOut says what to do about a sandbox that failed for that reason.
func wayOut(reason string, sysctl func(name string) string) string {
	if strings.Contains(reason, "function not implemented") {
		return "it takes Linux 5.12 or later"
	}
	for _, s := range []struct{ name, blocks, allows string }{
		{"user.max_user_namespaces", "0", "15000"},
		{"kernel.unprivileged_userns_clone", "0", "1"},
		{"kernel.apparmor_restrict_unprivileged_userns", "1", "0"}, // Ubuntu, from 24.04 on.
	} {
		if sysctl(s.name) == s.blocks {
			return fmt.Sprintf("this machine restricts user namespaces: allow them with `sudo sysctl -w %s=%s`", s.name, s.allows)
		}
	}
	return "it takes user namespaces and an unmasked /proc: in a container, use --privileged"
}
