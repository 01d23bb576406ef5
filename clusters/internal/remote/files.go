package remote

import (
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/wedge-k8s/wedge/internal/logtail"
)

// Follow makes a file for a program on a node to append to, and copies what
// comes to log until stop is called.
func Follow(path string, log io.Writer) (stop func(), err error) {
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var copying sync.WaitGroup
	copying.Go(func() {
		defer file.Close()
		for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; {
			select {
			case <-tick:
			case <-ctx.Done():
			}
			_, _ = io.Copy(log, file)
		}
	})
	return func() { cancel(); copying.Wait() }, nil
}

// LastLines returns the end of such a file, for an error.
func LastLines(path string) string {
	log, _ := os.ReadFile(path)
	return logtail.LastLines(log)
}

// Copy puts a file where a node sees it. Only its owner, and so the node's root, may read or run it.
func Copy(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o700)
}
