package speed

import (
	"os"
	"os/exec"
	"testing"

	"github.com/wedge-k8s/wedge/harness/cli"
	"github.com/wedge-k8s/wedge/remediator"
	"github.com/wedge-k8s/wedge/scenarios"
)

// asWedge, in the environment, makes this test binary the wedge command.
const asWedge = "SPEED_AS_WEDGE"

func TestMain(m *testing.M) {
	if os.Getenv(asWedge) != "" {
		os.Exit(cli.App{Scenarios: scenarios.All(), Remediator: remediator.Repairer{}}.Main())
	}
	os.Exit(m.Run())
}

func wedge(b *testing.B, args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(b, err)
	cmd := exec.CommandContext(b.Context(), self, args...)
	cmd.Env = append(os.Environ(), asWedge+"=1")
	return cmd
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
