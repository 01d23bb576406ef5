package sequence

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Mermaid draws the diagram's gist in Mermaid's language.
func (d *Diagram) Mermaid(subject string) string {
	const maxChanges = 3
	shown := d.Gist(subject)
	// GitHub refuses to draw more than 50,000 characters.
	shown.Shorten(40)
	clients := Clients(subject, shown)

	var b strings.Builder
	b.WriteString("sequenceDiagram\n")
	for i, client := range clients {
		fmt.Fprintf(&b, "    participant c%d as %s\n", i, mermaidText(client))
	}
	b.WriteString("    participant api as API server\n")
	across := "api"
	if len(clients) > 0 {
		across = "c0,api"
	}
	for _, r := range shown.Rows {
		lines := []string{r.Title()}
		if r.Manager != "" {
			lines = append(lines, "as "+r.Manager)
		}
		if tags := r.Tags(); len(tags) > 0 {
			lines = append(lines, "("+strings.Join(tags, ", ")+")")
		}
		for _, c := range r.Changes[:min(len(r.Changes), maxChanges)] {
			lines = append(lines, c.String())
		}
		for i := range lines {
			lines[i] = mermaidText(lines[i])
		}
		label := strings.Join(lines, "<br/>")
		client := fmt.Sprint("c", slices.Index(clients, r.Client))
		if r.Fatal {
			b.WriteString("    rect rgba(220, 60, 30, 0.15)\n")
		}
		switch {
		case r.Client == "":
			fmt.Fprintf(&b, "    Note over %s: %s\n", across, label)
		case r.Kind == Act:
			fmt.Fprintf(&b, "    Note over %s: %s\n", client, label)
		case r.Kind == Sent:
			fmt.Fprintf(&b, "    %s--)%s: %s\n", client, client, label)
		case r.Kind == Delivery:
			fmt.Fprintf(&b, "    api-->>%s: %s\n", client, label)
		case r.Refused:
			fmt.Fprintf(&b, "    %s-xapi: %s\n", client, label)
		default:
			fmt.Fprintf(&b, "    %s->>api: %s\n", client, label)
		}
		if r.Stale != "" && r.Marked() {
			fmt.Fprintf(&b, "    Note over %s: %s\n", across, mermaidText(r.Stale))
		}
		if r.Fatal {
			b.WriteString("    end\n")
		}
	}
	return b.String()
}

// Tags say in a word or two each what befell the row.
func (r Row) Tags() []string {
	var tags []string
	add := func(when bool, format string, args ...any) {
		if when {
			tags = append(tags, fmt.Sprintf(format, args...))
		}
	}
	held := max(r.Held.Round(time.Millisecond), time.Millisecond)
	add(r.Fatal, "fatal")
	add(r.Refused && r.Status > 0, "refused %d", r.Status)
	add(r.Witness, "witness")
	add(r.Kind == Sent, "held")
	add(r.Kind != Sent && r.Held > 0, "%s late", held)
	add(r.Fault != "", "%s", faultInWords(r.Fault))
	add(r.Revision > 0, "rev %d", r.Revision)
	add(r.OtherReplicas > 0, "%d replicas alike", r.OtherReplicas+1)
	add(r.Times > 1, "%d times", r.Times)
	return tags
}

func faultInWords(fault string) string {
	switch fault {
	case "failed":
		return "failed by the schedule"
	case "stale":
		return "answered with an earlier state"
	case "expired":
		return "ended by the schedule"
	}
	return "answer " + fault
}

// mermaidText writes as entities whatever Mermaid could take for syntax or markup.
func mermaidText(s string) string {
	var b strings.Builder
	for _, r := range shorten(strings.Join(strings.Fields(s), " "), 110) {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,:-+/()[]{}=→−…‹›", r):
			b.WriteRune(r)
		case unicode.IsGraphic(r):
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	if b.Len() == 0 {
		return "…"
	}
	return b.String()
}
