package proxy_test

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"pgregory.net/rapid"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/harness/proxy/proxytest"
)

// Whatever is held, released or delayed, and however the bytes are cut up on
// the way, the client reads exactly what the server wrote.
func TestAWatchIsNeverDroppedDuplicatedOrReordered(t *testing.T) {
	e := startEcho(t)
	config := e.Config("a")
	rapid.Check(t, func(t *rapid.T) {
		contentType := rapid.SampledFrom([]string{"application/json", protobufType}).Draw(t, "encoding")
		var log recorder
		tap := e.Tap(proxy.TapOptions{Record: log.add, Jitter: time.Duration(rapid.IntRange(0, 2).Draw(t, "jitter")) * time.Millisecond})
		defer tap.Close()
		response, err := open(config, "GET", pods+"?watch=true", "", "Accept", contentType)
		g := NewWithT(t)
		g.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()

		var sent []byte
		var names []string
		for i := range rapid.IntRange(0, 30).Draw(t, "events") {
			names = append(names, strconv.Itoa(i)+strings.Repeat("x", rapid.SampledFrom([]int{0, 100, 40_000}).Draw(t, "size")))
			sent = append(sent, event(contentType, names[i])...)
		}
		var traps []*proxy.Gate
		for rest := sent; len(rest) > 0; {
			switch rapid.IntRange(0, 5).Draw(t, "action") {
			case 0:
				traps = append(traps, tap.Hold(proxy.Match{Verb: "watch"}))
			case 1:
				traps = append(traps, tap.Hold(proxy.Match{Verb: "watch", Event: "*", Skip: rapid.IntRange(0, 3).Draw(t, "skip")}))
			case 2:
				if len(traps) > 0 {
					rapid.SampledFrom(traps).Draw(t, "trap").Release()
				}
			}
			n := min(rapid.IntRange(1, 60_000).Draw(t, "chunk"), len(rest))
			e.feed <- rest[:n]
			rest = rest[n:]
		}
		e.feed <- nil
		for _, trap := range traps {
			trap.Release()
		}
		received, err := io.ReadAll(response.Body)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(bytes.Equal(received, sent)).To(BeTrue(), "got %d bytes for %d", len(received), len(sent))
		var recorded []string
		for _, m := range log.of(proxy.Event) {
			recorded = append(recorded, m.Name)
		}
		g.Expect(recorded).To(Equal(names))
	})
}

func TestAHeldEventKeepsBackAllBehindIt(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	trap := e.Tap(proxy.TapOptions{Scope: "ours"}).Hold(proxy.Match{Verb: "watch", Resource: "pods", Name: "ours"})
	response, err := open(e.Config("a"), "GET", pods+"?watch=1", "")
	g.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	received := gbytes.BufferReader(response.Body)
	for _, name := range []string{"before", "ours", "behind"} {
		e.feed <- event("json", name)
	}
	e.feed <- nil
	g.Eventually(received).Should(gbytes.Say("before"))
	g.Eventually(trap).Should(proxytest.HaveCaught())
	g.Consistently(received).ShouldNot(gbytes.Say("ours|behind"))
	g.Expect(received.Closed()).To(BeFalse(), "the end of the stream overtook a held event")
	trap.Release()
	g.Eventually(received).Should(gbytes.Say("(?s)ours.*behind"))
}

func TestAHeldWatchStopsReadingAtItsLimit(t *testing.T) {
	g := newGomega(t)
	e := startEcho(t)
	trap := e.Tap(proxy.TapOptions{}).Hold(proxy.Match{Verb: "watch"})
	response, err := open(e.Config("a"), "GET", pods+"?watch=1", "")
	g.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	const events = 64
	mebibyte := event("json", strings.Repeat("x", 1<<20))
	var fed atomic.Int32
	go func() {
		for range events {
			e.feed <- mebibyte
			fed.Add(1)
		}
		e.feed <- nil
	}()
	g.Eventually(fed.Load).Should(BeNumerically(">=", 15))
	// The queue's 16 MiB, and what HTTP/2 keeps in flight.
	g.Consistently(fed.Load, 5*moment).Should(BeNumerically("<=", 24))
	trap.Release()
	g.Expect(io.Copy(io.Discard, response.Body)).To(BeEquivalentTo(events * len(mebibyte)))
}
