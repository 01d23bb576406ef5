package kind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

const engineLimit = 10 * time.Second

// docker runs Docker's command line, as kind's library does. Its process group
// is its own, so Ctrl-C does not reach a clean-up.
func docker(ctx context.Context, args ...string) (string, error) {
	path, err := exec.LookPath("docker")
	if err != nil {
		return "", err
	}
	output, err := process.Output(ctx, process.Command{Path: path, Args: args})
	return strings.TrimSpace(string(output)), err
}

// Check says, within seconds, why this machine can have no cluster.
func Check(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return errors.New("wedge's kind clusters need Linux, for their nodes reach the proxy through Unix sockets")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, engineLimit, fmt.Errorf("no answer in %s", engineLimit))
	defer cancel()
	switch _, err := docker(ctx, "version", "--format={{.Server.Version}}"); {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("kind needs a Docker engine, and there is no docker on the PATH")
	case err != nil:
		return fmt.Errorf("kind needs a Docker engine, and none is running or answers: %w", err)
	}
	return nil
}

// ChosenImage returns the node image that the user named, by a flag or else by KIND_NODE_IMAGE, or "".
func ChosenImage(flag string) string { return cmp.Or(flag, os.Getenv("KIND_NODE_IMAGE")) }

// DefaultImage names kind's own node image for a version such as "1.34.3".
func DefaultImage(kubernetes string) string { return "kindest/node:v" + kubernetes }

// ImageVersion returns the version of Kubernetes in a node image. It pulls the
// image if the engine lacks it.
func ImageVersion(ctx context.Context, image string) (string, error) {
	version, err := docker(ctx, "run", "--rm", "--network=none", "--entrypoint=cat", "--", image, "/kind/version")
	if err != nil {
		return "", fmt.Errorf("%s is no node image that Docker has or can pull: %w", image, err)
	}
	return strings.TrimPrefix(version, "v"), nil
}
