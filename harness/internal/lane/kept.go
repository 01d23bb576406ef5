package lane

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// Kept is a stuck trial's cluster, left as it is for a person to look at.
type Kept struct {
	// Name is the trial's namespace.
	Name  string
	lane  *Lane
	trial *trial
}

// Kubeconfig writes an administrator's kubeconfig and returns its path.
func (k *Kept) Kubeconfig() (string, error) {
	b := k.trial.bed
	data, err := proxy.Kubeconfig(b.proxy.Config("person"))
	path := filepath.Join(b.dir, "kubeconfig")
	return path, errors.Join(err, os.WriteFile(path, data, 0o600))
}

// Close ends the cluster.
func (k *Kept) Close() error {
	k.lane.release(k.trial.bed, k.trial.tidy(context.Background(), false))
	return k.lane.Close()
}
