// Package proxytest puts the proxy into an ordinary Go or Ginkgo test, with
// Gomega matchers for its traps.
package proxytest

import (
	"fmt"

	"github.com/onsi/gomega/gcustom"
	"github.com/onsi/gomega/types"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// T is the part of *testing.T and of GinkgoT() that [Wrap] needs.
type T interface {
	Helper()
	Fatal(args ...any)
	Cleanup(func())
}

// Wrap puts a proxy before config until the test ends. Give the returned
// config to the controller under test, and set traps on the tap.
func Wrap(t T, config *rest.Config) (*rest.Config, *proxy.Tap) {
	t.Helper()
	p, err := proxy.Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p.Config("controller"), p.Tap(proxy.TapOptions{})
}

// HaveCaught succeeds once a trap has its message.
func HaveCaught() types.GomegaMatcher {
	return gcustom.MakeMatcher(func(g *proxy.Gate) (bool, error) {
		select {
		case <-g.Caught():
			return true, nil
		default:
			return false, nil
		}
	}).WithTemplate("Expected {{.Actual}} {{.To}} have caught a message")
}

// BeAnsweredWith succeeds once the request that a trap caught has been answered with that HTTP status.
func BeAnsweredWith(status int) types.GomegaMatcher {
	return gcustom.MakeMatcher(func(g *proxy.Gate) (bool, error) {
		response := g.Response()
		return response != nil && response.Status == status, nil
	}).WithTemplate(fmt.Sprintf("Expected {{.Actual}} {{.To}} be answered with %d", status))
}
