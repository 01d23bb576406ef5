package binaries

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/internal/logtail"
)

// runTool runs go or a conda client, and returns its standard output. Its error
// is fit to be pasted in public: it has the tool's own words, but neither the
// command line nor the name of the user's home.
func runTool(ctx context.Context, cmd process.Command) ([]byte, error) {
	var stderr logtail.Tail
	cmd.Log = &stderr
	stdout, err := process.Output(ctx, cmd)
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return stdout, err
	}
	said := bytes.TrimSpace(stderr.Bytes())
	if len(said) == 0 {
		said = bytes.TrimSpace(stdout)
	}
	name := filepath.Base(cmd.Path) + " " + cmd.Args[0]
	if len(said) == 0 {
		return stdout, fmt.Errorf("%s failed with %w, and printed nothing", name, exit)
	}
	lines := logtail.LastLines(said)
	if home, err := os.UserHomeDir(); err == nil {
		lines = strings.ReplaceAll(lines, home+"/", "~/")
	}
	return stdout, fmt.Errorf("%s failed:\n%s", name, lines)
}
