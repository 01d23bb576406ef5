package oracle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/wedge-k8s/wedge/harness/internal/fact"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// version is one state of an object that passed the proxy.
type version struct {
	revision uint64
	facts    fact.Set
	// write is the answer to the write that made it, if that passed too.
	write *proxy.Message
	// shown holds the events and answers that carried it.
	shown []*proxy.Message
}

// lostField finds a field, finalizer or taint that one client wrote, and that a
// subject took away without having seen it. Only what the object still lacks counts.
func lostField(messages []*proxy.Message, subjects []string, objects []unstructured.Unstructured) string {
	histories := versionsOf(messages)
	var found []string
	for _, object := range objects {
		versions := histories[object.GetUID()]
		now := fact.Of(object.Object)
		// added gives the index of the version that brought each fact.
		added := map[fact.Fact]int{}
		for i := 1; i < len(versions); i++ {
			for _, change := range fact.Changes(versions[i-1].facts, versions[i].facts) {
				if !change.Lost {
					added[change.Fact] = i
					continue
				}
				since, known := added[change.Fact]
				owner, taker := versions[since].write, versions[i].write
				if !known || owner == nil || taker == nil || owner.Client == taker.Client || !slices.Contains(subjects, taker.Client) {
					continue
				}
				if isOwned(change.Fact) && !now[change.Fact] && !couldKnow(taker.Request, versions[since:i], messages) {
					found = append(found, fmt.Sprintf("%s undid what %s wrote to a %s, without having seen it: %s", taker.Client, owner.Client, object.GetKind(), change))
					break
				}
			}
		}
	}
	return first(found)
}

// isOwned reports whether a fact belongs to whoever wrote it. Of a value, the last write rightly wins.
func isOwned(f fact.Fact) bool {
	return f.Class == fact.Member || f.Class == fact.Presence && f.Section != "status"
}

// couldKnow reports whether a writer can have seen one of the versions when it sent its request.
func couldKnow(request *proxy.Message, versions []*version, messages []*proxy.Message) bool {
	reached := func(m *proxy.Message) bool { return m.Client == request.Client && m.Time.Before(request.Time) }
	for _, v := range versions {
		if slices.ContainsFunc(v.shown, reached) {
			return true
		}
	}
	// The answers to reads are not kept, so any that was late enough may have shown it.
	written := versions[0].write.Request.Time
	return slices.ContainsFunc(messages, func(m *proxy.Message) bool {
		isRead := m.Kind == proxy.Response && m.Resource == request.Resource && (m.Verb == "list" || m.Verb == "get" && m.Name == request.Name)
		return isRead && reached(m) && m.Time.After(written)
	})
}

// versionsOf returns the versions of each object, oldest first.
func versionsOf(messages []*proxy.Message) map[types.UID][]*version {
	byRevision := map[types.UID]map[uint64]*version{}
	for _, m := range messages {
		isWrite := m.Kind == proxy.Response && m.IsWrite() && accepted(m) && (m.Subresource == "" || m.Subresource == "status")
		var object unstructured.Unstructured
		if !isWrite && m.Kind != proxy.Event || object.UnmarshalJSON(m.JSON()) != nil || object.GetKind() == "PartialObjectMetadata" {
			continue
		}
		uid, revision := object.GetUID(), revisionOf(object.GetResourceVersion())
		if byRevision[uid] == nil {
			byRevision[uid] = map[uint64]*version{}
		}
		v := byRevision[uid][revision]
		if v == nil {
			v = &version{revision: revision}
			byRevision[uid][revision] = v
		}
		// A write that changes nothing is answered with the version of an earlier one.
		if isWrite && v.write == nil {
			v.write = m
		}
		if v.facts == nil {
			v.facts = fact.Of(object.Object)
		}
		v.shown = append(v.shown, m)
	}
	histories := map[types.UID][]*version{}
	for uid, versions := range byRevision {
		histories[uid] = slices.SortedFunc(maps.Values(versions), func(a, b *version) int { return cmp.Compare(a.revision, b.revision) })
	}
	return histories
}
