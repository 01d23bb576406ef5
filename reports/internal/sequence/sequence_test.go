package sequence

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/record"
)

func describe(rows []Row) string {
	var b strings.Builder
	for _, r := range rows {
		fmt.Fprintln(&b, strings.TrimSpace(fmt.Sprint(r.Client, " ", r.Title(), " ", r.Tags(), " ", r.Changes, " ", r.Stale)))
	}
	return b.String()
}

func TestTheRaceCanBeRead(t *testing.T) {
	stuck, clean := Build(reportstest.Race(false)), Build(reportstest.Race(true))
	want := `user patch Widget [rev 1] [+ status.state: New]
autoscaler patch Widget [rev 2] [status.state: New → Failed]
kueue patch Widget [held] [status.state: Failed → Retry]
step 1: hold write [] []
kueue patch Widget [rev 3] [status.state: Failed → Pending]
kueue patch Widget [fatal 4ms late rev 4] [status.state: Pending → Retry] Made having seen rev 2, it lands on rev 3. It has no resourceVersion to stop it.
step 2: release write [] []
`
	if got := describe(stuck.Rows); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	parting := Align(stuck, clean).Parting
	if !stuck.Rows[parting.Stuck].Fatal {
		t.Errorf("the trials part at %+v", stuck.Rows[parting.Stuck])
	}
	reportstest.Contains(t, describe(clean.Rows[parting.Clean:][:1]), "refused 409", "Made from rev 2, it meets rev 3")
	reportstest.Contains(t, stuck.Mermaid("kueue"), "participant c1 as kueue", "0.15)\n    c1->>api: patch Widget<br/>(fatal")
}

func TestAWriteComesBeforeWhatItSetOff(t *testing.T) {
	var tl reportstest.Timeline
	tl.Write("user", `"spec":{"n":1}`)
	cause := tl.Send("user", 0, `"spec":{"n":2}`)
	tl.Add(record.Event{Kind: record.Watch, Client: "kueue", Object: reportstest.Widget(2, `"spec":{"n":2}`)})
	tl.Add(record.Event{Kind: record.Response, Client: "kueue", Verb: "act", Name: "react"})
	tl.Accept(cause, `"spec":{"n":2}`)
	reportstest.Contains(t, describe(Build(&tl.Artifacts).Rows), "[spec.n: 1 → 2]\nkueue kueue: react")
}

func TestAClientThatReadsIsNotCalledStale(t *testing.T) {
	for _, reads := range []bool{false, true} {
		var tl reportstest.Timeline
		tl.Add(record.Event{Kind: record.Watch, Client: "kueue", Object: tl.Write("user", `"spec":{"n":1}`).Object})
		tl.Write("user", `"spec":{"n":2}`)
		if reads {
			tl.Add(record.Event{Kind: record.Response, Client: "kueue", Verb: "get", Status: 200})
		}
		tl.Write("kueue", `"spec":{"n":3}`)
		if stale := Build(&tl.Artifacts).Rows[2].Stale; (stale == "") != reads {
			t.Errorf("reads is %v, and the remark %q", reads, stale)
		}
	}
}

func TestReplicasAreShownOnce(t *testing.T) {
	var tl reportstest.Timeline
	tl.Add(record.Event{Kind: record.Step, Text: "step 1: await reboot"})
	version := 0
	write := func(resource, name, status string) *record.Event {
		version++
		object := fmt.Appendf(nil, `{"kind":"K","metadata":{"name":%q,"generateName":"p-","resourceVersion":"%d"},"status":{%s}}`, name, version, status)
		return tl.Add(record.Event{Kind: record.Response, Client: "kubelet", Verb: "patch", Resource: resource, Subresource: "status", Name: name, Status: 200, Object: object})
	}
	for _, phase := range []string{"Running", "Failed"} {
		for i, name := range []string{"p-a", "p-b", "p-c"} {
			write("pods", name, fmt.Sprintf(`"phase":%q`, phase)).Fatal = phase == "Failed" && i == 2
			write("queues", "q", fmt.Sprint(`"pending":`, version))
		}
	}
	want := "kubelet patch status of K p-a [fatal rev 2 3 replicas alike] [phase: Running → Failed]\n"
	if got := describe(Build(&tl.Artifacts).Gist("kubelet").Rows); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestTheLastFinalizerIsSeenToGo(t *testing.T) {
	var tl reportstest.Timeline
	tl.Write("user", `"finalizers":["f"]`)
	tl.Add(record.Event{Kind: record.Response, Request: tl.Send("karpenter", 0, `"finalizers":null`), Client: "karpenter", Verb: "patch", Status: 200, Object: reportstest.Widget(1, `"finalizers":null`)})
	reportstest.Contains(t, describe(Build(&tl.Artifacts).Rows), "karpenter patch Widget [] [− finalizers: f]")
}

func TestOnlyALastingConflictIsPartOfTheGist(t *testing.T) {
	for times, want := range map[int]string{2: "", 5: "kueue update widgets w [refused 409 5 times] []\n"} {
		var tl reportstest.Timeline
		for range times {
			tl.Add(record.Event{Kind: record.Response, Client: "kueue", Verb: "update", Status: 409})
			tl.Add(record.Event{Kind: record.Note, Text: "waiting"})
		}
		if got := describe(Build(&tl.Artifacts).Gist("kueue").Rows); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestChanges(t *testing.T) {
	for _, c := range []struct {
		before, after string
		partial       bool
		want          string
	}{
		{`{"metadata":{"resourceVersion":"1","generation":1}}`, `{"metadata":{"resourceVersion":"2","generation":2}}`, false, "[]"},
		{`{"metadata":{"finalizers":["a","b"]}}`, `{"metadata":{"finalizers":["c","b"]}}`, false, "[+ metadata.finalizers: c − metadata.finalizers: a]"},
		{`{"c":[{"type":"A","status":"True"},{"type":"B","status":"True"}]}`, `{"c":[{"type":"B","status":"False","reason":"Why","message":"m"},{"type":"A","status":"True"}]}`, false, "[c[B]: True → False (Why)]"},
		{`{"c":[{"type":"A","status":"True","message":"x"}]}`, `{"c":[{"type":"A","status":"True","message":"y"}]}`, false, "[c[A].message: x → y]"},
		{`{"spec":{"a":1,"n":9007199254740993}}`, `{"spec":{"n":9007199254740992}}`, false, "[spec.n: 9007199254740993 → 9007199254740992 − spec.a: 1]"},
		{`{"spec":{"a":1,"b":2,"c":3}}`, `{"spec":{"b":4,"c":null}}`, true, "[spec.b: 2 → 4 − spec.c: 3]"},
		{`{}`, `{"status":{"x":{"y":1,"z":{"deep":1}}}}`, false, "[+ status.x: {y: 1, z: {…}}]"},
	} {
		if got := fmt.Sprint(diff(decode([]byte(c.before)), decode([]byte(c.after)), c.partial)); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.before, c.after, got, c.want)
		}
	}
}

func TestNoiseIsLeftOut(t *testing.T) {
	var tl reportstest.Timeline
	tl.Write("kueue", `"spec":{"n":1}`)
	tl.Write("kueue", `"spec":{"n":1}`)
	tl.Add(record.Event{Kind: record.Response, Client: "kueue", Verb: "get", Status: 200})
	tl.Add(record.Event{Kind: record.Response, Client: "kueue", Verb: "create", Resource: "events", Status: 201})
	for range 3 {
		tl.Add(record.Event{Kind: record.Response, Client: "kueue", Verb: "update", Status: 409})
	}
	if got, want := describe(Build(&tl.Artifacts).Rows), "kueue patch Widget [rev 1] [+ spec.n: 1]\nkueue update Widget [refused 409 3 times] []\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestWithoutAScheduleTrialsPartAtTheFirstWriteOfTheirOwn(t *testing.T) {
	trial := func(writers ...string) *Diagram {
		var tl reportstest.Timeline
		for i, w := range append([]string{"user"}, writers...) {
			tl.Write(w, fmt.Sprintf(`"spec":{"n":%d}`, i))
		}
		return Build(&tl.Artifacts)
	}
	if got := Align(trial("a", "b", "c", "d"), trial("b", "a", "d")).Parting; got.Stuck != 3 {
		t.Errorf("with a write too many: %+v", got)
	}
	if got := Align(trial("a", "b"), trial("a", "b", "c")).Parting; got != (Pair{3, 3}) {
		t.Errorf("with a write too few: %+v", got)
	}
}

func TestMermaidTakesNoSyntaxFromText(t *testing.T) {
	var tl reportstest.Timeline
	tl.Write("a;\nclick b", `"spec":{"x":"<img src=x> %% #1; `+"```"+`"}`)
	got := Build(&tl.Artifacts).Mermaid("")
	reportstest.Lacks(t, got, "<img", "%%", "`", "\nclick", "a;")
	reportstest.Contains(t, got, "#60;img")
}

func TestAnyTwoTimelinesCanBeDrawn(t *testing.T) {
	timeline := rapid.Custom(func(t *rapid.T) *record.Artifacts {
		var tl reportstest.Timeline
		for range rapid.IntRange(0, 60).Draw(t, "events") {
			n := rapid.IntRange(0, 1<<20).Draw(t, "event")
			pick := func(choices ...string) string { defer func() { n /= len(choices) }(); return choices[n%len(choices)] }
			tl.Add(record.Event{
				Kind: record.EventKind(pick("response", "request", "watch", "step", "other")), Client: pick("a", "b", ""),
				Verb: pick("patch", "create", "delete", "act"), Fatal: pick("", "", "", "", "", "x") != "", Fault: pick("", "", "lost"),
				Object: reportstest.Widget(n%9, `"spec":`+pick("1", "null", `{"n":[1,{}]}`, "{")), Request: n % 60, Status: 200 + n%2*209,
			})
		}
		return &tl.Artifacts
	})
	fatal := func(r Row) bool { return r.Fatal }
	rapid.Check(t, func(t *rapid.T) {
		a, b := Build(timeline.Draw(t, "a")), Build(timeline.Draw(t, "b"))
		if rapid.Bool().Draw(t, "gist") {
			a = a.Gist("a")
			b = b.Gist("a")
		}
		blamed := slices.ContainsFunc(a.Rows, fatal)
		if a.Shorten(4); len(a.Rows) > 9 || slices.ContainsFunc(a.Rows, fatal) != blamed {
			t.Fatalf("shortened to:\n%s", describe(a.Rows))
		}
		aligned, last := Align(a, b), Pair{}
		for _, p := range append(aligned.Anchors, aligned.Parting, Pair{len(a.Rows), len(b.Rows)}) {
			if p.Stuck < last.Stuck || p.Clean < last.Clean {
				t.Fatalf("out of order: %+v", aligned)
			}
			last = p
		}
		if drawn := b.Mermaid("a"); strings.Contains(drawn, "c-1") {
			t.Fatalf("an arrow has no column in:\n%s", drawn)
		}
	})
}

func TestAStaleListAndAnExpiredWatchAreDrawn(t *testing.T) {
	var tl reportstest.Timeline
	tl.Add(record.Event{Kind: record.Watch, Client: "kueue", Verb: "watch", Resource: "widgets", Type: "ERROR", Fault: "expired"})
	list := tl.Add(record.Event{Kind: record.Request, Client: "kueue", Verb: "list", Resource: "widgets"}).Seq
	tl.Add(record.Event{Kind: record.Response, Request: list, Client: "kueue", Verb: "list", Resource: "widgets", Status: 200, Fault: "stale"})
	reportstest.Contains(t, Build(&tl.Artifacts).Mermaid("kueue"),
		"watch of widgets expires with 410<br/>(ended by the schedule)", "list widgets<br/>(answered with an earlier state)")
}
