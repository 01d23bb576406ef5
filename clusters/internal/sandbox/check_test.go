package sandbox

import (
	"strings"
	"testing"
)

func TestWayOut(t *testing.T) {
	for _, c := range []struct{ reason, sysctl, value, want string }{
		{"operation not permitted", "kernel.apparmor_restrict_unprivileged_userns", "1", "sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"},
		{"operation not permitted", "kernel.unprivileged_userns_clone", "0", "sysctl -w kernel.unprivileged_userns_clone=1"},
		{"no space left on device", "user.max_user_namespaces", "0", "sysctl -w user.max_user_namespaces="},
		{"operation not permitted", "kernel.apparmor_restrict_unprivileged_userns", "0", "--privileged"},
		{"making /usr read-only: function not implemented", "", "", "Linux 5.12"},
	} {
		got := wayOut(c.reason, func(name string) string { return map[string]string{c.sysctl: c.value}[name] })
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with %s=%s: got %q, want %q in it", c.reason, c.sysctl, c.value, got, c.want)
		}
	}
}
