package kind

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	"sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/exec"
	"sigs.k8s.io/kind/pkg/log"

	"github.com/wedge-k8s/wedge/internal/logtail"
)

// kind takes a cluster's network from this variable and from nowhere else.
const networkVariable = "KIND_EXPERIMENTAL_DOCKER_NETWORK"

// environment guards networkVariable, which belongs to the whole process.
var environment sync.Mutex

// networkListener hears kind say that it has read networkVariable. Should kind
// stop saying so, clusters merely start one after another.
type networkListener struct {
	log.NoopLogger
	read func()
}

func (l networkListener) Warn(message string) {
	if strings.Contains(message, networkVariable) {
		l.read()
	}
}

// create has kind make the cluster. Its library takes no context, so it is
// stopped by removing the nodes that it works on.
func (c *Cluster) create(ctx context.Context, config *v1alpha4.Cluster) error {
	environment.Lock()
	read := sync.OnceFunc(environment.Unlock)
	defer read()
	if err := os.Setenv(networkVariable, c.name); err != nil || ctx.Err() != nil {
		return cmp.Or(err, context.Cause(ctx))
	}
	provider := cluster.NewProvider(cluster.ProviderWithDocker(), cluster.ProviderWithLogger(networkListener{read: read}))
	created := make(chan error, 1)
	go func() {
		created <- provider.Create(c.name, cluster.CreateWithV1Alpha4Config(config),
			cluster.CreateWithKubeconfigPath(c.Kubeconfig()), cluster.CreateWithRetain(true))
	}()
	select {
	case err := <-created:
		if err != nil {
			return explain(err)
		}
		return c.findNodes(provider)
	case <-ctx.Done():
	}
	for {
		_ = removeNodes(context.WithoutCancel(ctx), c.name) // Close tries again, and reports.
		select {
		case <-created:
			return context.Cause(ctx)
		case <-time.After(500 * time.Millisecond):
		}
	}
}

// explain adds the end of what a failed command of kind's printed.
func explain(err error) error {
	run := exec.RunErrorForError(err)
	if run == nil {
		return err
	}
	return fmt.Errorf("%w\n%s", err, logtail.LastLines(run.Output))
}
