package remediator

import (
	"context"
	"io"

	"github.com/wedge-k8s/wedge/remediator/internal/cli"
)

// Run runs an unwedge command, such as {"why", "pod/train-0", "-o", "json"}, in this process, and returns its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Run(ctx, append([]string{"unwedge"}, args...), stdin, stdout, stderr)
}
