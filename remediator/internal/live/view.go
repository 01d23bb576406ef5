package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// View is an objects.View that reads the cluster as it is asked, each thing
// once. A failed read answers "unknown" and is kept for Errors. It is not safe
// for concurrent use.
type View struct {
	ctx     context.Context
	cluster *Cluster
	// bulk is set for a scan, which lists the numerous kinds in whole instead
	// of asking about each object.
	bulk      *objects.Snapshot
	namespace string
	listed    map[objects.Kind]bool

	got    map[query]stored
	lists  map[query][]objects.Object
	failed map[objects.Kind]error
	counts map[objects.Kind]int
}

type query struct {
	kind                    objects.Kind
	namespace, name, fields string
}

type stored struct {
	object   objects.Object
	presence objects.Presence
	json     []byte
}

// Fresh returns a view that has read nothing yet, for judging one object.
func (c *Cluster) Fresh(ctx context.Context) *View {
	return &View{
		ctx: ctx, cluster: c, listed: map[objects.Kind]bool{},
		got: map[query]stored{}, lists: map[query][]objects.Object{}, failed: map[objects.Kind]error{},
		counts: map[objects.Kind]int{},
	}
}

// Errors says what could not be read, once for each kind.
func (v *View) Errors() []error {
	var errs []error
	for _, kind := range slices.Sorted(maps.Keys(v.failed)) {
		errs = append(errs, fmt.Errorf("could not read %s: %w", kind.API(), v.failed[kind]))
	}
	return errs
}

// Counts says how many objects of each kind have been read.
func (v *View) Counts() map[objects.Kind]int { return v.counts }

func (v *View) counting(add func(objects.Object)) func(objects.Object) {
	return func(o objects.Object) {
		v.counts[o.Kind()]++
		add(o)
	}
}

// Err joins Errors.
func (v *View) Err() error { return errors.Join(v.Errors()...) }

// inBulk reports whether the snapshot answers for this kind, and fills it if so.
func (v *View) inBulk(kind objects.Kind) bool {
	numerous := []objects.Kind{objects.KindPod, objects.KindNode, objects.KindClaim, objects.KindSlice, objects.KindNodeClaim, objects.KindWorkload}
	if v.bulk == nil || !slices.Contains(numerous, kind) {
		return false
	}
	if !v.listed[kind] {
		v.listed[kind] = true
		if err := v.cluster.list(v.ctx, kind, v.namespace, "", v.counting(v.bulk.Add)); err != nil {
			v.failed[kind] = err
		} else {
			v.bulk.MarkComplete(kind)
		}
	}
	return true
}

// Get implements objects.View.
func (v *View) Get(kind objects.Kind, namespace, name string) (objects.Object, objects.Presence) {
	if v.inBulk(kind) {
		return v.bulk.Get(kind, namespace, name)
	}
	s := v.get(kind, namespace, name)
	return s.object, s.presence
}

func (v *View) get(kind objects.Kind, namespace, name string) stored {
	q := query{kind: kind, namespace: namespace, name: name}
	s, ok := v.got[q]
	if ok || v.failed[kind] != nil {
		return s
	}
	data, err := v.cluster.get(v.ctx, kind, namespace, name)
	s = stored{presence: objects.Absent}
	if err == nil && data != nil {
		v.counts[kind]++
		s = stored{presence: objects.Present, json: data}
		s.object, err = objects.Decode(data, objects.Type{Kind: string(kind)})
	}
	if err != nil {
		v.failed[kind] = err
		s = stored{}
	}
	v.got[q] = s
	return s
}

// JSON returns the whole of an object that the view has shown. It fails with
// ErrChanged if the cluster no longer has that very version.
func (v *View) JSON(o objects.Object) ([]byte, error) {
	m := o.Metadata()
	s := v.get(o.Kind(), m.Namespace, m.Name)
	switch {
	case s.presence == objects.Unknown:
		return nil, v.Err()
	case s.presence == objects.Absent || s.object.Metadata().ResourceVersion != m.ResourceVersion:
		return nil, ErrChanged
	}
	return s.json, nil
}

// List implements objects.View.
func (v *View) List(kind objects.Kind, namespace string) []objects.Object {
	if v.inBulk(kind) {
		return v.bulk.List(kind, namespace)
	}
	return v.list(query{kind: kind, namespace: namespace})
}

// OnNode implements objects.View.
func (v *View) OnNode(kind objects.Kind, node string) []objects.Object {
	if v.inBulk(kind) {
		return v.bulk.OnNode(kind, node)
	}
	return v.list(query{kind: kind, fields: "spec.nodeName=" + node})
}

func (v *View) list(q query) []objects.Object {
	list, ok := v.lists[q]
	if ok || v.failed[q.kind] != nil {
		return list
	}
	sorted := objects.NewSnapshot(nil)
	if err := v.cluster.list(v.ctx, q.kind, q.namespace, q.fields, v.counting(sorted.Add)); err != nil {
		v.failed[q.kind] = err
	}
	v.lists[q] = sorted.List(q.kind, "")
	return v.lists[q]
}

// WithLabel implements rules.LabelFinder.
func (v *View) WithLabel(kind objects.Kind, key, value string) []objects.Object {
	const most = "100"
	version := "v1" // of the built-in kinds that are asked for
	request := v.cluster.client.Get().AbsPath(address(kind, version, "")).Param("labelSelector", key+"="+value).Param("limit", most)
	data, err := send(v.ctx, request)
	if err != nil {
		return nil
	}
	var found []objects.Object
	listed := objects.Type{APIVersion: path.Join(kind.Group(), version), Kind: kind.Name()}
	if _, err := objects.DecodePage(data, listed, func(o objects.Object) { found = append(found, o) }); err != nil {
		return nil
	}
	return found
}

// Machine implements objects.View.
func (v *View) Machine(name, providerID string) objects.Presence {
	if v.inBulk(objects.KindNode) {
		return v.bulk.Machine(name, providerID)
	}
	// Nodes cannot be selected by provider ID. The scan has just compared them
	// all, and a machine that comes back registers under its old name.
	if name != "" {
		return v.get(objects.KindNode, "", name).presence
	}
	for _, node := range objects.List[*objects.Node](v, "") {
		if node.Spec.ProviderID == providerID {
			return objects.Present
		}
	}
	if v.failed[objects.KindNode] != nil {
		return objects.Unknown
	}
	return objects.Absent
}
