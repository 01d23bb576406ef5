package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/dump"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// examined says what an answer rests on.
type examined struct {
	Cluster string `json:"cluster,omitempty"`
	Context string `json:"context,omitempty"`
	// Files are as they were named, and FileCount counts those read in them.
	Files     []string  `json:"files,omitempty"`
	FileCount int       `json:"fileCount,omitempty"`
	Complete  bool      `json:"complete,omitempty"`
	Namespace string    `json:"namespace,omitempty"`
	Rules     []string  `json:"rules,omitempty"`
	Now       time.Time `json:"now"`
	MinAge    string    `json:"minAge"`

	Objects int         `json:"objects"`
	Kinds   []kindCount `json:"kinds"`
	// NotExamined are kinds that were not read, and Fetch the commands that would get them.
	NotExamined []gap         `json:"notExamined,omitempty"`
	Fetch       []string      `json:"fetch,omitempty"`
	Unread      []dump.Unread `json:"unread,omitempty"`
	NoStatus    tally         `json:"noStatus,omitzero"`
	TooYoung    tally         `json:"tooYoung"`

	// partial says that text which may hold objects was not read.
	partial bool
	// newest is the latest time in the files, if the user has not said when they were made.
	newest time.Time
}

type kindCount struct {
	Kind  string `json:"kind"`
	Group string `json:"group,omitempty"`
	Count int    `json:"count"`
}

type gap struct {
	Resource string `json:"resource"`
	Reason   string `json:"reason"`
}

// tally counts objects, and names the first few.
type tally struct {
	Count int     `json:"count"`
	First []named `json:"first,omitempty"`
}

type named struct {
	Rule      string `json:"rule,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func (t *tally) add(n named) {
	t.Count++
	if len(t.First) < byName {
		t.First = append(t.First, n)
	}
}

func (t tally) String() string {
	var names []string
	for _, n := range t.First[:min(len(t.First), inFull)] {
		names = append(names, n.Kind+" "+strings.TrimPrefix(n.Namespace+"/"+n.Name, "/"))
	}
	return andMore(names, t.Count)
}

func andMore(names []string, total int) string {
	if total > len(names) {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), total-len(names))
	}
	return strings.Join(names, ", ")
}

func (e *examined) count(counts map[objects.Kind]int) {
	e.Kinds = []kindCount{}
	for kind, n := range counts {
		e.Objects += n
		e.Kinds = append(e.Kinds, kindCount{kind.Name(), kind.Group(), n})
	}
	slices.SortFunc(e.Kinds, func(a, b kindCount) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group, b.Group))
	})
}

// source names the cluster or the files.
func (e *examined) source() string {
	if e.Cluster != "" {
		return strings.TrimSuffix(fmt.Sprintf("the cluster at %s (context %s)", e.Cluster, e.Context), " (context )")
	}
	var names []string
	for _, path := range e.Files[:min(len(e.Files), inFull)] {
		if path == "-" {
			path = "standard input"
		}
		names = append(names, path)
	}
	if e.FileCount > len(e.Files) {
		return fmt.Sprintf("%s in %s", count(e.FileCount, "file"), andMore(names, len(e.Files)))
	}
	return andMore(names, len(e.Files))
}

func (t *text) examined(e *examined) {
	var kinds []string
	present := slices.DeleteFunc(slices.Clone(e.Kinds), func(k kindCount) bool { return k.Count == 0 })
	for _, k := range present {
		if t.all || len(kinds) < byName {
			kinds = append(kinds, fmt.Sprintf("%d %s", k.Count, k.Kind))
		}
	}
	t.line("")
	t.field("Read", strings.TrimSuffix(fmt.Sprintf("%s of %s from %s: %s",
		count(e.Objects, "object"), count(len(present), "kind"), e.source(), andMore(kinds, len(present))), ": "))
	if e.Namespace != "" {
		t.field("Only", "the namespace "+e.Namespace+", and what its objects wait for")
	}
	if len(e.Rules) > 0 {
		t.field("Only", "the rules "+strings.Join(e.Rules, ", "))
	}
	if e.TooYoung.Count > 0 {
		t.field("Too young", fmt.Sprintf("%s, which may yet pass (--min-age %s): %s", count(e.TooYoung.Count, "state"), e.MinAge, e.TooYoung))
	}
	if e.NoStatus.Count > 0 {
		t.field("Not judged", fmt.Sprintf("%s with no status: %s", count(e.NoStatus.Count, "object"), e.NoStatus))
	}
	t.notExamined(e)
	if !e.newest.IsZero() && e.Now.Sub(e.newest) > time.Hour {
		t.field("Ages", fmt.Sprintf("are as of now, though nothing in the files is newer than %s. If they are that old, say when they were made with --now.", e.newest.UTC().Format(time.RFC3339)))
	}
}

func (t *text) notExamined(e *examined) {
	var reasons []string
	resources := map[string][]string{}
	for _, g := range e.NotExamined {
		if resources[g.Reason] == nil {
			reasons = append(reasons, g.Reason)
		}
		resources[g.Reason] = append(resources[g.Reason], g.Resource)
	}
	label := "Not read"
	for _, reason := range reasons {
		all := resources[reason]
		shown := all
		if !t.all {
			shown = all[:min(len(all), inFull)]
		}
		t.field(label, fmt.Sprintf("%s (%s)", andMore(shown, len(all)), reason))
		label = ""
	}
	// Most clusters lack most of these APIs. The first command is for Kubernetes' own kinds.
	var commands []string
	for i, command := range e.Fetch {
		inUse := slices.ContainsFunc(e.Kinds, func(k kindCount) bool { return k.Group != "" && strings.Contains(command, "."+k.Group+" ") })
		if t.all || i == 0 || inUse {
			commands = append(commands, command)
		}
	}
	if more := len(e.Fetch) - len(commands); more > 0 {
		commands = append(commands, fmt.Sprintf("and %d more, for other APIs; --all shows each", more))
	}
	t.list("Fetch", commands)
}
