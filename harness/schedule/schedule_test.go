package schedule_test

import (
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/schedule"
)

// version1 uses every field of the first format. It must be read by every later release.
const version1 = `version: 1
name: everything
description: Every field.
timeout: 5s
matchers:
  put: {client: a, verb: update, resource: pods, subresource: status, name: "p*", fieldManager: m, when: has(object.spec), skip: 1}
  refused: {verb: write, status: 409, after: put}
  gone: {verb: watch, resource: pods, event: DELETED}
steps:
  - {hold: put, timeout: 1m}
  - release: put
  - holdResponse: put
  - loseResponse: put
  - {fail: put, status: 503}
  - {delay: gone, for: 2s}
  - await: refused
  - touch: put
  - {quiet: a, for: 1s}
  - stop: subject
  - wait: 500ms
  - start: subject
  - restart: subject
witness: [refused]
fatal: put
undisturbed: {objects: {Pod: 1, Node: -1}}
`

func TestASavedScheduleReadsBackTheSame(t *testing.T) {
	g := NewWithT(t)
	s, err := schedule.Parse([]byte(version1))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.Steps).To(HaveLen(13))
	g.Expect(s.Steps[4].String()).To(Equal("fail put with 503"))
	saved, err := s.YAML()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(schedule.Parse(saved)).To(Equal(s))
	windows := "\uFEFF" + strings.ReplaceAll(version1, "\n", "\r\n")
	g.Expect(schedule.Parse([]byte(windows))).To(Equal(s))
}

func TestABadScheduleIsRefusedWithItsCause(t *testing.T) {
	with := func(matcher, steps string) string {
		return "version: 1\nmatchers:\n  m: {" + matcher + "}\nsteps: [" + steps + "]\n"
	}
	for text, cause := range map[string]string{
		"":                                "empty",
		"steps: [{wait: 1s}]":             `"version: 1"`,
		"version: 2\nnovelty: true":       "format version 2",
		"version: 1":                      "no steps",
		"version:\u00a01\nsteps: []":      "no-break spaces",
		"version: 1\n\tsteps: []":         "line 2",
		version1 + "---\n" + version1:     "one YAML document",
		strings.Repeat("#", 2<<20):        "at most 1024 KiB",
		with("verb: get", "{hld: m}"):     `line 4: a step has no field "hld"`,
		with("vrb: get", "{hold: m}"):     `line 3: a matcher has no field "vrb"`,
		with("verb: get", "{wait: soon}"): "`soon` is not a duration",
		with("skip: '1'", "{wait: soon}"): "`1` is not a number without quotes; line 4: `soon` is not a duration",
		"```yaml\nversion: 1":             "a Markdown fence",
		with("verb: get", "{wait: 9h}"):   "between 0s and 1h",
		with("verb: get", "{hold: n}"):    `step 1: no matcher is named "n"`,
		with("verb: get", "{release: m}"): "nothing is held",
		with("verb: get", "{}"):           "exactly one action",
		with("verb: get", "{delay: m}"):   "needs for",
		with("verb: post", "{hold: m}"):   `verb "post"`,
		with("", "{hold: m}"):             "would match everything",

		with("verb: watch", "{hold: m}, {release: m, status: 504}"):                       "needs a request or an answer that is held",
		with("verb: create", "{fail: m, untilReleased: true}, {release: m, status: 504}"): "needs a request or an answer that is held",

		with("verb: get", "{hold: m, await: m}"):                    "exactly one action",
		with("verb: get", "{start: subject}"):                       "no stop before it",
		with("verb: get", "{fail: m, status: 200}"):                 "between 400 and 599",
		with("verb: watch", "{fail: m}"):                            "whose verb is watch",
		with("status: 409", "{hold: m}"):                            "known only after",
		with("resource: Pod", "{hold: m}"):                          "lower-case plural",
		with("event: ADDED", "{hold: m}"):                           `needs "verb: watch"`,
		with("name: '['", "{hold: m}"):                              "syntax error in pattern",
		with("after: m", "{hold: m}"):                               "in a circle",
		with("when: 'object.'", "{hold: m}"):                        `matcher "m": when:`,
		with("when: '1 + 1'", "{hold: m}"):                          "not true or false",
		with("group: apps/v1", "{hold: m}"):                         "with no version",
		with("group: v1", "{hold: m}"):                              "or core for that of pods",
		with("namespace: '['", "{hold: m}"):                         `namespace "["`,
		with("says: it", "{hold: m}"):                               "would match everything",
		with("verb: get", "{hold: m, times: 2}"):                    "times goes with fail",
		with("verb: get", "{fail: m, untilReleased: 2}"):            "`2` is not true or false",
		with("verb: get", "{fail: m, times: 2}, {release: m}"):      "nothing is held",
		with("verb: get", "{expire: m}"):                            `"verb: watch"`,
		with("verb: watch", "{hold: m}, {expire: m}, {release: m}"): "nothing is held",
		with("verb: list", "{lag: m}, {release: m}"):                "lag needs asOf",
		with("verb: get", "{lag: m, asOf: m}, {release: m}"):        `"verb: list"`,
		with("verb: list", "{lag: m, asOf: m}, {release: m}"):       "asOf needs a write",
		with("verb: list", "{lag: m, asOf: m}"):                     `a later "release: m"`,
		with("verb: get", "{stop: a}, {failover: a}"):               `"a" is stopped already`,
		with("verb: get", "{stop: a}, {start: b}"):                  "no stop before it",
		with("verb: get", "{hold: m}") + "witness: [who]":           `witness: no matcher is named "who"`,
	} {
		_, err := schedule.Parse([]byte(text))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(cause)), "%.200s", text)
	}
}

func TestEveryFaultIsGivenWithItsPlace(t *testing.T) {
	g := NewWithT(t)
	const text = `version: 1
matchers:
  m:
    client: a
    verb: post
steps:
  - hold: m
  - release: n
witness: [m,
  who]
`
	_, err := schedule.Parse([]byte(text))
	g.Expect(strings.Split(err.Error(), "\n")).To(HaveExactElements(
		HavePrefix(`line 5: matcher "m": verb "post"`), HavePrefix("line 8: step 2: no matcher"), HavePrefix("line 10: witness:"),
	))
	built := &schedule.Schedule{Version: 1, Steps: []schedule.Step{{Quiet: "a"}, {Hold: "m"}}}
	fault, _ := errors.AsType[*schedule.Fault](built.Validate())
	g.Expect(fault).To(HaveField("Path", []string{"steps", "1"}))
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(version1))
	f.Add([]byte("version: 1\nmatchers: {a: &a {verb: get}, b: {<<: *a}}\nsteps: [{hold: b}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := schedule.Parse(data)
		if err != nil {
			return
		}
		saved, err := s.YAML()
		if err != nil {
			t.Fatal(err)
		}
		again, err := schedule.Parse(saved)
		if err != nil || len(again.Steps) != len(s.Steps) {
			t.Fatalf("what was saved does not read back: %v\n%s", err, saved)
		}
	})
}
