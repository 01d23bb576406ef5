package sequence

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/wedge-k8s/wedge/reports/record"
)

type objectKey struct{ group, resource, namespace, name string }

// history is every state of one object that crossed the proxy. The states are
// numbered from 1 as revisions, which are easier to follow than resource versions.
type history struct {
	kind string
	// versions are the resource versions, in order, and firstSeen the Seq at which each appeared.
	versions  []uint64
	firstSeen map[uint64]int
	// states holds each version by API version, since clients may speak different ones.
	states map[string]map[uint64]object
	// delivered lists what each client's watches and reads showed it.
	delivered map[string][]delivery
}

type delivery struct {
	seq     int
	version uint64
}

type histories map[objectKey]*history

// keyOf takes the name from the body, if there is one, where the server has completed it.
func keyOf(e record.Event, body object) objectKey {
	return objectKey{e.Group, e.Resource, e.Namespace, cmp.Or(text(body, "metadata", "name"), e.Name)}
}

func versionOf(o object) uint64 {
	v, _ := strconv.ParseUint(text(o, "metadata", "resourceVersion"), 10, 64)
	return v
}

func (hs histories) add(e record.Event, body object) {
	if h := hs[keyOf(e, nil)]; h != nil && e.Kind == record.Response && e.Verb == "get" && e.Status == http.StatusOK {
		// A client that reads past its cache is up to date.
		h.delivered[e.Client] = append(h.delivered[e.Client], delivery{e.Seq, h.versions[len(h.versions)-1]})
	}
	version := versionOf(body)
	if version == 0 || e.Kind == record.Request || e.Verb == "deletecollection" {
		return
	}
	key := keyOf(e, body)
	api := text(body, "apiVersion")
	h := hs[key]
	if h == nil {
		h = &history{firstSeen: map[uint64]int{}, states: map[string]map[uint64]object{}, delivered: map[string][]delivery{}}
		hs[key] = h
	}
	if kind := text(body, "kind"); kind != "PartialObjectMetadata" {
		h.kind = cmp.Or(h.kind, kind)
	}
	if i, known := slices.BinarySearch(h.versions, version); !known {
		h.versions = slices.Insert(h.versions, i, version)
		h.firstSeen[version] = e.Seq
	}
	if h.states[api] == nil {
		h.states[api] = map[uint64]object{}
	}
	if h.states[api][version] == nil {
		h.states[api][version] = body
	}
	if e.Kind == record.Watch {
		h.delivered[e.Client] = append(h.delivered[e.Client], delivery{e.Seq, version})
	}
}

// revision is 0 for a version that never crossed the proxy.
func (h *history) revision(version uint64) int {
	if i, known := slices.BinarySearch(h.versions, version); known {
		return i + 1
	}
	return 0
}

// state is the newest state up to a revision in an API version, or nil.
func (h *history) state(api string, revision int) object {
	for _, version := range slices.Backward(h.versions[:max(revision, 0)]) {
		if o := h.states[api][version]; o != nil {
			return o
		}
	}
	return nil
}

// current is the newest revision that had appeared before an event.
func (h *history) current(seq int) int {
	for i, version := range slices.Backward(h.versions) {
		if h.firstSeen[version] < seq {
			return i + 1
		}
	}
	return 0
}

// watched is the last revision that a client had been shown before an event.
func (h *history) watched(client string, seq int) int {
	shown := h.delivered[client]
	i, _ := slices.BinarySearchFunc(shown, seq, func(d delivery, seq int) int { return d.seq - seq })
	if i == 0 {
		return 0
	}
	return h.revision(shown[i-1].version)
}

// api is the API version of a body or, for a patch that names none, the one with the most states.
func (h *history) api(body object) string {
	best := text(body, "apiVersion")
	if h.states[best] != nil {
		return best
	}
	for api, states := range h.states {
		if more := len(states) - len(h.states[best]); api != "meta.k8s.io/v1" && (more > 0 || more == 0 && api < best) {
			best = api
		}
	}
	return best
}
