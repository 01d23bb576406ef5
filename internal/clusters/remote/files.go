package remote

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/rest"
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
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return "  " + strings.Join(lines[max(len(lines)-10, 0):], "\n  ")
}

// Copy puts a file where a node sees it. Only its owner, and so the node's root, may read or run it.
func Copy(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o700)
}

// Port returns the port of the proxy, which a node can reach only on loopback.
func Port(proxy *rest.Config) (int, error) {
	parsed, err := url.Parse(proxy.Host)
	if err != nil || parsed.Hostname() != "127.0.0.1" {
		return 0, fmt.Errorf("a node can reach only 127.0.0.1, not %q", proxy.Host)
	}
	return strconv.Atoi(parsed.Port())
}
