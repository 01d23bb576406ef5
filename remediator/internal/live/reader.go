package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// Reader reads a cluster for diagnoses: any kind, listed when it is first
// needed, and only once. A kind that cannot be read is unknown, and is kept
// for Failures. It is not safe for concurrent use.
type Reader struct {
	ctx     context.Context
	cluster *Cluster
	// Namespace is listed in place of all namespaces, if that is refused.
	Namespace string
	// Everywhere lists each kind in all namespaces at once, as a whole scan will need it.
	Everywhere bool

	catalogue *catalogue
	listings  map[scope]*listing
	// single gets objects one by one, for a role that may get a kind and not list it.
	single *View
}

// scope is a kind in a namespace, or in all for "".
type scope struct {
	kind      objects.Kind
	namespace string
}

type listing struct {
	*objects.Snapshot
	err error
}

// Reader returns a reader that has read nothing yet.
func (c *Cluster) Reader(ctx context.Context) *Reader {
	return &Reader{ctx: ctx, cluster: c, listings: map[scope]*listing{}, single: c.Fresh(ctx)}
}

func (r *Reader) discovered() *catalogue {
	if r.catalogue == nil {
		r.catalogue = r.cluster.discover(r.ctx)
	}
	return r.catalogue
}

// Namespaced reports whether the kind's objects are in namespaces.
func (r *Reader) Namespaced(kind objects.Kind) bool {
	if api := kind.API(); api.Known() {
		return api.Namespaced
	}
	return r.discovered().resources[kind].Namespaced
}

func (r *Reader) scopeOf(kind objects.Kind, namespace string) scope {
	all := scope{kind: kind}
	listed := r.listings[all] != nil && r.listings[all].err == nil
	// Events and Secrets are wanted for only a few namespaces.
	eager := r.Everywhere && kind != objects.KindEvent && kind != objects.KindSecret
	if listed || eager || !r.Namespaced(kind) {
		return all
	}
	return scope{kind, namespace}
}

func (r *Reader) listing(kind objects.Kind, namespace string) *listing {
	s := r.scopeOf(kind, namespace)
	if r.listings[s] == nil {
		r.listings[s] = r.read(s)
	}
	return r.listings[s]
}

// read changes nothing in the reader once it has its catalogue, so several may run at once.
func (r *Reader) read(s scope) *listing {
	l := &listing{Snapshot: objects.NewSnapshot(nil)}
	if len(s.kind.API().Versions) > 0 {
		l.err = r.cluster.list(r.ctx, s.kind, s.namespace, "", l.Add)
	} else if served, ok := r.discovered().resources[s.kind]; ok {
		l.err = r.cluster.listAny(r.ctx, s.kind, served, s.namespace, l.Add)
	} else {
		l.err = r.discovered().failed[s.kind.Group()]
	}
	if l.err == nil {
		l.MarkComplete(s.kind)
	}
	return l
}

// widest is listing, but falls back from all namespaces to the one that was asked for.
func (r *Reader) widest(kind objects.Kind, namespace string) *listing {
	l := r.listing(kind, namespace)
	if l.err != nil && namespace == "" {
		return r.listing(kind, r.Namespace)
	}
	return l
}

// Kinds lists every kind that can be in the namespace, and returns them. It leaves out Events and Secrets.
func (r *Reader) Kinds(namespace string) []objects.Kind {
	var kinds []objects.Kind
	var missing []scope
	for _, kind := range slices.Sorted(maps.Keys(r.discovered().resources)) {
		if kind == objects.KindEvent || kind == objects.KindSecret || namespace != "" && !r.Namespaced(kind) {
			continue
		}
		kinds = append(kinds, kind)
		if s := r.scopeOf(kind, namespace); r.listings[s] == nil {
			missing = append(missing, s)
		}
	}
	listings := make([]*listing, len(missing))
	var reads errgroup.Group
	reads.SetLimit(parallel)
	for i, s := range missing {
		reads.Go(func() error {
			listings[i] = r.read(s)
			return nil
		})
	}
	_ = reads.Wait() // each listing has its own error
	for i, s := range missing {
		r.listings[s] = listings[i]
	}
	return kinds
}

// Coverage says how much of a kind can be read.
func (r *Reader) Coverage(kind objects.Kind, namespace string) objects.Coverage {
	switch {
	case r.listing(kind, namespace).err == nil:
		return objects.Whole
	case r.widest(kind, namespace).err == nil:
		return objects.Partial
	}
	return objects.Unread
}

// Get implements objects.View.
func (r *Reader) Get(kind objects.Kind, namespace, name string) (objects.Object, objects.Presence) {
	if name == "" || namespace == "" && r.Namespaced(kind) {
		return nil, objects.Absent
	}
	if !r.Namespaced(kind) {
		namespace = ""
	}
	l := r.listing(kind, namespace)
	if l.err != nil && len(kind.API().Versions) > 0 {
		return r.single.Get(kind, namespace, name)
	}
	return l.Get(kind, namespace, name)
}

// List implements objects.View.
func (r *Reader) List(kind objects.Kind, namespace string) []objects.Object {
	return r.widest(kind, namespace).List(kind, namespace)
}

// OnNode implements objects.View.
func (r *Reader) OnNode(kind objects.Kind, node string) []objects.Object {
	return r.widest(kind, "").OnNode(kind, node)
}

// Machine implements objects.View.
func (r *Reader) Machine(name, providerID string) objects.Presence {
	return r.listing(objects.KindNode, "").Machine(name, providerID)
}

// Counts returns how many objects of each kind have been listed.
func (r *Reader) Counts() map[objects.Kind]int {
	counts := map[objects.Kind]int{}
	for s, l := range r.listings {
		all := r.listings[scope{kind: s.kind}]
		if s.namespace == "" || all == nil || all.err != nil {
			counts[s.kind] += l.Count(s.kind)
		}
	}
	return counts
}

// Failures returns why each kind that could not be listed was not, and why each group's kinds are not known.
func (r *Reader) Failures() (kinds map[objects.Kind]error, groups map[string]error) {
	kinds = map[objects.Kind]error{}
	for s, l := range r.listings {
		if l.err != nil {
			kinds[s.kind] = l.err
		}
	}
	if r.catalogue != nil {
		groups = r.catalogue.failed
	}
	return kinds, groups
}

// Names returns every kind that the cluster stores, with the names that kubectl accepts for it.
func (r *Reader) Names() map[objects.Kind][]string {
	names := map[objects.Kind][]string{}
	for kind, served := range r.discovered().resources {
		names[kind] = append([]string{served.Name, served.SingularName}, served.ShortNames...)
	}
	return names
}

// Strict is a Reader as the rules see it: confined to a namespace, and
// keeping each failed read of a kind that they need, since that is an error.
type Strict struct {
	reader    *Reader
	namespace string
	needed    []objects.Kind
	failed    map[objects.Kind]error
}

// Strict returns a view for rules that need those kinds.
func (r *Reader) Strict(namespace string, needed []objects.Kind) *Strict {
	return &Strict{reader: r, namespace: namespace, needed: needed, failed: map[objects.Kind]error{}}
}

func (s *Strict) listing(kind objects.Kind, namespace string) *listing {
	l := s.reader.listing(kind, cmp.Or(namespace, s.namespace))
	if l.err != nil && slices.Contains(s.needed, kind) {
		s.failed[kind] = l.err
	}
	return l
}

// Get implements objects.View.
func (s *Strict) Get(kind objects.Kind, namespace, name string) (objects.Object, objects.Presence) {
	o, presence := s.reader.Get(kind, namespace, name)
	if presence == objects.Unknown {
		s.listing(kind, namespace)
	}
	return o, presence
}

// List implements objects.View.
func (s *Strict) List(kind objects.Kind, namespace string) []objects.Object {
	return s.listing(kind, namespace).List(kind, namespace)
}

// OnNode implements objects.View.
func (s *Strict) OnNode(kind objects.Kind, node string) []objects.Object {
	return s.listing(kind, "").OnNode(kind, node)
}

// Machine implements objects.View.
func (s *Strict) Machine(name, providerID string) objects.Presence {
	return s.listing(objects.KindNode, "").Machine(name, providerID)
}

// Errors says what the rules could not read, once for each kind.
func (s *Strict) Errors() []error {
	var errs []error
	for _, kind := range slices.Sorted(maps.Keys(s.failed)) {
		errs = append(errs, fmt.Errorf("could not read %s: %w", kind.API(), s.failed[kind]))
	}
	return errs
}
