package kind

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/wedge-k8s/wedge/internal/filelock"
)

// Each cluster has a network of its name, which is made first and removed last.
// Its labels say whose the cluster is: a machine's, and there the process's
// that holds the lock on a file.
const (
	hostLabel = "wedge-k8s.github.io/host"
	lockLabel = "wedge-k8s.github.io/lock"
	// clusterLabel is kind's own, on each node.
	clusterLabel = "io.x-k8s.kind.cluster"
)

// claim takes the lock, and makes the cluster's network.
func (c *Cluster) claim(ctx context.Context) error {
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	c.lock, err = filelock.Open(c.path("lock"), os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return err
	}
	// Cut short, the engine might still make it after the clean-up has looked.
	_, err = docker(context.WithoutCancel(ctx), "network", "create", "--label="+hostLabel+"="+host, "--label="+lockLabel+"="+c.lock.Name(), c.name)
	return err
}

func removeNodes(ctx context.Context, name string) error {
	ids, err := docker(ctx, "ps", "--all", "--quiet", "--filter=label="+clusterLabel+"="+name)
	if err == nil && ids != "" {
		_, err = docker(ctx, append([]string{"rm", "--force", "--volumes"}, strings.Fields(ids)...)...)
	}
	return err
}

func remove(ctx context.Context, name string) error {
	if err := removeNodes(ctx, name); err != nil {
		return err
	}
	_, err := docker(ctx, "network", "rm", "--force", name)
	return err
}

// Clean deletes the clusters that dead runs on this machine left, and returns
// their names. Where no engine answers there is nothing to do.
func Clean(ctx context.Context) (removed []string, err error) {
	if Check(ctx) != nil {
		return nil, nil
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	networks, err := docker(ctx, "network", "ls", "--filter=label="+hostLabel+"="+host, fmt.Sprintf("--format={{.Name}} {{.Label %q}}", lockLabel))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(networks) {
		name, lock, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.HasPrefix(name, namePrefix) || !abandoned(lock) {
			continue
		}
		if failure := remove(ctx, name); failure != nil {
			err = errors.Join(err, failure)
		} else {
			removed = append(removed, "the kind cluster "+name)
		}
	}
	return removed, err
}

// abandoned reports whether nobody holds a lock. One that cannot be opened is another user's.
func abandoned(path string) bool {
	lock, err := filelock.Open(path, os.O_RDONLY, 0)
	if err != nil {
		return path != "" && errors.Is(err, fs.ErrNotExist)
	}
	return lock.Close() == nil
}
