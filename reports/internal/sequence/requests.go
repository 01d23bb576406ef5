package sequence

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// request shows a request where it was sent, if it was then kept back.
func (b *builder) request(i int) {
	e := b.events[i]
	answer, ok := b.answers[e.Seq]
	if !ok || b.events[answer].Held == 0 {
		return
	}
	r, h := b.row(Sent, i)
	r.Held = b.events[answer].Held
	r.request = e.Seq
	seen := cmp.Or(h.revision(versionOf(b.bodies[i])), h.watched(e.Client, e.Seq))
	now := h.current(e.Seq)
	if e.Verb != "create" && e.Verb != "delete" {
		// Against what the client knew, the write shows what it meant to do.
		r.Changes = b.asked(i, h, cmp.Or(seen, now))
	}
	if seen > 0 && seen < now {
		r.Stale = fmt.Sprintf("From a stale cache: it has seen rev %d, and the object is at rev %d.", seen, now)
	}
	b.add(r)
	b.Holds = append(b.Holds, Hold{Client: r.Client, From: e.At, To: b.events[answer].At, request: e.Seq})
}

// asked is what a request's body would change in a revision.
func (b *builder) asked(i int, h *history, revision int) []Change {
	body := b.bodies[i]
	if body == nil {
		return nil
	}
	changes := diff(h.state(h.api(body), revision), body, b.events[i].Verb != "update")
	return slices.DeleteFunc(changes, func(c Change) bool {
		return c.Path == "metadata.name" || c.Path == "metadata.namespace" ||
			b.events[i].Subresource == "status" && !strings.HasPrefix(c.Path, "status.")
	})
}

func (b *builder) response(i int) {
	e := b.events[i]
	marked := e.Fatal || e.Witness || e.Held > 0 || e.Fault != ""
	if !marked && (incidental(e.Resource) || slices.Contains([]string{"get", "list", "watch"}, e.Verb)) {
		return
	}
	r, h := b.row(Call, i)
	r.Status = e.Status
	r.Text = e.Text
	r.Refused = e.Status >= 400 || e.Status == 0 && e.Text != ""
	sent, hasRequest := b.requests[e.Request]
	version := versionOf(b.bodies[i])
	landedOn := h.current(e.Seq)
	switch {
	case e.Verb == "act":
		r.Kind = Act
	case r.Refused:
		if hasRequest && marked && e.Verb != "create" && e.Verb != "delete" {
			r.Changes = b.asked(sent, h, landedOn)
		}
	case e.Verb == "update" || e.Verb == "patch" || e.Verb == "apply" || e.Verb == "delete":
		// An answer with a version that is already known means that nothing was written.
		if fresh := version != 0 && !b.written[version] && (!hasRequest || h.firstSeen[version] > e.Request); fresh {
			r.Revision = h.revision(version)
			landedOn = r.Revision - 1
			if before := h.state(text(b.bodies[i], "apiVersion"), landedOn); before != nil {
				r.Changes = diff(before, b.bodies[i], false)
			} else if hasRequest && e.Verb != "delete" {
				r.Changes = b.asked(sent, h, 0)
			}
			b.written[version] = true
		} else if version == 0 && hasRequest && e.Verb != "delete" {
			r.Changes = b.asked(sent, h, landedOn)
		} else if version != 0 {
			// Except that taking off the last finalizer deletes the object, and makes no new version.
			r.Changes = diff(h.state(text(b.bodies[i], "apiVersion"), h.revision(version)), b.bodies[i], false)
		}
		if len(r.Changes) == 0 && e.Verb != "delete" {
			if !marked {
				return
			}
			r.Text = "changed nothing"
		}
	case e.Verb == "create" && version != 0:
		r.Revision = h.revision(version)
		b.written[version] = true
		if spec := brief(b.bodies[i]["spec"], 0); spec != "" {
			r.Changes = []Change{{Path: "spec", To: spec}}
		}
	}
	if hasRequest && (marked || !b.steered && !r.Refused) {
		r.Stale = b.staleness(sent, h, landedOn, e.Status)
	}
	b.add(r)
}

// staleness explains a write whose object moved on from what the client had been shown.
func (b *builder) staleness(sent int, h *history, landedOn, status int) string {
	e := b.events[sent]
	based := h.revision(versionOf(b.bodies[sent]))
	seen := h.watched(e.Client, e.Seq)
	guarded := bytes.Contains(e.Object, []byte(`resourceVersion"`)) && !bytes.Contains(e.Object, []byte(`"resourceVersion":""`))
	switch {
	case status == http.StatusConflict && based > 0 && based < landedOn:
		return fmt.Sprintf("Made from rev %d, it meets rev %d. Its resourceVersion stops it.", based, landedOn)
	case status/100 == 2 && !guarded && len(e.Object) > 0 && seen > 0 && seen < landedOn:
		return fmt.Sprintf("Made having seen rev %d, it lands on rev %d. It has no resourceVersion to stop it.", seen, landedOn)
	}
	return ""
}
