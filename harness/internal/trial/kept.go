package trial

import (
	"context"
	"os"
	"path/filepath"

	"github.com/wedge-k8s/wedge/harness/internal/lane"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Kept is a stuck trial's cluster, left as it is for a person to look at.
type Kept struct {
	// Name is the trial's namespace.
	Name string

	trial   *trial
	release func() error
}

// offerToKeep reports whether the lane was taken. If so, the seat has been given back.
func (t *trial) offerToKeep(seat *lane.Seat) bool {
	kept := &Kept{Name: t.spec.Name, trial: t}
	if t.spec.Keep == nil || !t.spec.Keep(kept) {
		return false
	}
	kept.release = seat.Keep()
	return true
}

// Kubeconfig writes an administrator's kubeconfig and returns its path.
func (k *Kept) Kubeconfig() (string, error) {
	data, err := proxy.Kubeconfig(k.trial.lane.Proxy.Config("person"))
	if err != nil {
		return "", err
	}
	path := filepath.Join(k.trial.lane.Dir, "kubeconfig")
	return path, os.WriteFile(path, data, 0o600)
}

// Close ends the cluster. Call it only after [Run] has returned.
func (k *Kept) Close() error {
	k.trial.stage.Close()
	k.trial.loan.End(context.Background(), record.Stuck)
	return k.release()
}
