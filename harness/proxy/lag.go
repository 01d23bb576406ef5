package proxy

import (
	"fmt"
	"net/url"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Lag plays an API server whose cache has stopped at a resource version. Until
// it is released, each selected list that the API allows to be that old gets
// the cluster as it was then, and its client's watches of that resource are kept
// back. On release they catch up in order. The trap is caught by the first such list.
//
// The API allows it for a list with resourceVersion=0, which is an informer's
// first unless it streams, and for one that asks for no older than a version up
// to this one. Every other read stays current. The old state is the real API
// server's, so it must not have been compacted yet.
func (t *Tap) Lag(m Match, resourceVersion string) (*Gate, error) {
	version, err := strconv.ParseUint(resourceVersion, 10, 64)
	if err != nil || version == 0 {
		return nil, fmt.Errorf("%q is not the resource version of a write", resourceVersion)
	}
	return t.arm(&Gate{match: m, action: lag, version: version, untilReleased: true}), nil
}

// lagging returns the trap that makes a plain list stale, or nil.
func (a audience) lagging(request *Message, query url.Values) *Gate {
	oldest, ok := oldestAllowed(query)
	if !ok {
		return nil
	}
	var found *Gate
	a.each(func(l listener) {
		for _, trap := range l.tap.traps {
			if found == nil && trap.action == lag && oldest <= trap.version && trap.wants(request, l.outsideScope) {
				found = trap
			}
		}
	})
	return found
}

// oldestAllowed returns the oldest version with which a list may be answered.
// It reports false if the list leaves the server no choice.
func oldestAllowed(query url.Values) (uint64, bool) {
	version, err := strconv.ParseUint(query.Get("resourceVersion"), 10, 64)
	if err != nil || query.Get("continue") != "" {
		return 0, false
	}
	switch metav1.ResourceVersionMatch(query.Get("resourceVersionMatch")) {
	case metav1.ResourceVersionMatchNotOlderThan:
		return version, true
	case "":
		// With a limit, any version but 0 means exactly that version.
		limit := query.Get("limit")
		return version, version == 0 || limit == "" || limit == "0"
	}
	return 0, false
}

// staleQuery asks for the whole list as it was at the trap's version. A cache ignores the limit too.
func (g *Gate) staleQuery(query url.Values) string {
	query.Set("resourceVersion", strconv.FormatUint(g.version, 10))
	query.Set("resourceVersionMatch", string(metav1.ResourceVersionMatchExact))
	query.Del("limit")
	return query.Encode()
}

// servedStale notes that a list is answered from the past.
func (g *Gate) servedStale(response *Message) {
	response.Fault = Stale
	g.tap.mu.Lock()
	defer g.tap.mu.Unlock()
	g.take(response.Request)
}
