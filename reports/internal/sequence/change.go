package sequence

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Change is what a write did to one field. From is empty for a field that it
// added, and To for one that it removed.
type Change struct{ Path, From, To string }

// String is the change as plain text.
func (c Change) String() string {
	switch {
	case c.From == "":
		return fmt.Sprintf("+ %s: %s", c.Path, c.To)
	case c.To == "":
		return fmt.Sprintf("− %s: %s", c.Path, c.From)
	}
	return fmt.Sprintf("%s: %s → %s", c.Path, c.From, c.To)
}

// object is any Kubernetes object, as decoded JSON.
type object = map[string]any

func decode(raw []byte) object {
	var o object
	dec := json.NewDecoder(bytes.NewReader(raw))
	dec.UseNumber()
	if dec.Decode(&o) != nil {
		return nil
	}
	return o
}

func text(o object, path ...string) string {
	for _, key := range path[:len(path)-1] {
		o, _ = o[key].(object)
	}
	s, _ := o[path[len(path)-1]].(string)
	return s
}

// bookkeeping says whether a field changes with every write, and so tells a reader nothing.
func bookkeeping(field string) bool {
	switch field {
	case "apiVersion", "kind", "resourceVersion", "generation", "observedGeneration", "managedFields", "uid", "creationTimestamp",
		"deletionGracePeriodSeconds", "lastTransitionTime", "lastProbeTime", "lastHeartbeatTime", "lastUpdateTime":
		return true
	}
	return strings.HasPrefix(field, "$") // a strategic merge patch's directive
}

// differ compares two states of an object. With partial set, the second is a
// patch, whose silence on a field means nothing.
type differ struct {
	partial bool
	changes []Change
}

func diff(before, after object, partial bool) []Change {
	d := differ{partial: partial}
	d.objects("", before, after)
	// A changed value says more than a new field, and that more than a lost one.
	rank := func(c Change) int {
		switch {
		case c.To == "":
			return 2
		case c.From == "" || strings.HasSuffix(c.Path, ".message"):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(d.changes, func(a, b Change) int { return rank(a) - rank(b) })
	return d.changes
}

func (d *differ) objects(path string, before, after object) {
	if from, to := condition(before), condition(after); from != to && from != "" && to != "" {
		d.changes = append(d.changes, Change{path, from, to})
		return
	}
	fields := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(fields)
	start := len(d.changes)
	for _, field := range slices.Compact(fields) {
		if _, mentioned := after[field]; bookkeeping(field) || field == "message" || d.partial && !mentioned {
			continue
		}
		d.values(strings.TrimPrefix(path+"."+field, "."), before[field], after[field])
	}
	// A message only puts the other fields into words.
	if _, mentioned := after["message"]; len(d.changes) == start && (mentioned || !d.partial) {
		d.values(path+".message", before["message"], after["message"])
	}
}

func (d *differ) values(path string, before, after any) {
	if reflect.DeepEqual(before, after) {
		return
	}
	fromObject, wasObject := before.(object)
	toObject, isObject := after.(object)
	fromList, wasList := before.([]any)
	toList, isList := after.([]any)
	section := !strings.Contains(path, ".") || path == "metadata.labels" || path == "metadata.annotations"
	switch {
	case wasObject && isObject, section && (wasObject && after == nil || before == nil && isObject):
		d.objects(path, fromObject, toObject)
	case wasList && isList, wasList && after == nil, before == nil && isList:
		d.lists(path, fromList, toList)
	default:
		if from, to := brief(before, 0), brief(after, 0); from != to {
			d.changes = append(d.changes, Change{path, from, to})
		} else if from != "" {
			d.changes = append(d.changes, Change{path, from, to + " (changed)"})
		}
	}
}

// lists matches items by name where they have one, so that order is no change.
func (d *differ) lists(path string, before, after []any) {
	from, to := keyed(before), keyed(after)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		_, wasObject := from[key].(object)
		_, isObject := to[key].(object)
		switch {
		case d.partial && to[key] == nil && wasObject:
		case wasObject || isObject:
			d.values(path+"["+key+"]", from[key], to[key])
		default:
			d.values(path, from[key], to[key])
		}
	}
}

func keyed(items []any) map[string]any {
	byKey := map[string]any{}
	for i, item := range items {
		key := fmt.Sprint(item)
		if o, ok := item.(object); ok {
			key = cmp.Or(text(o, "name"), text(o, "type"), text(o, "key"), fmt.Sprint(i))
		}
		if _, taken := byKey[key]; taken {
			key = fmt.Sprint(key, "#", i)
		}
		byKey[key] = item
	}
	return byKey
}

// condition puts a status condition in a few words, and is empty for anything else.
func condition(o object) string {
	status, reason := text(o, "status"), text(o, "reason")
	switch {
	case status == "" || text(o, "type") == "":
		return ""
	case reason == "" || reason == text(o, "type"):
		return status
	}
	return status + " (" + reason + ")"
}

// brief shows a value in a few words, and is empty only for an absent one.
func brief(value any, depth int) string {
	const limit = 72
	var parts []string
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		if at, err := time.Parse(time.RFC3339, v); err == nil {
			return at.Format(time.TimeOnly)
		}
		return shorten(cmp.Or(v, `""`), limit)
	case []any:
		if len(v) > 2 {
			return fmt.Sprintf("[%d items]", len(v))
		}
		for _, item := range v {
			parts = append(parts, brief(item, depth+1))
		}
		return "[" + shorten(strings.Join(parts, ", "), limit) + "]"
	case object:
		if c := condition(v); c != "" {
			return c
		}
		for _, field := range slices.Sorted(maps.Keys(v)) {
			if depth == 0 && !bookkeeping(field) && field != "message" && v[field] != nil {
				parts = append(parts, field+": "+brief(v[field], depth+1))
			}
		}
		return "{" + cmp.Or(shorten(strings.Join(parts, ", "), limit), text(v, "name"), "…") + "}"
	}
	return fmt.Sprint(value)
}

func shorten(s string, limit int) string {
	runes := 0
	for i := range s {
		runes++
		if runes > limit {
			return s[:i] + "…"
		}
	}
	return s
}
