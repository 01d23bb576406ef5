package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

var must = reportstest.Must

func sample() *reportstest.Run {
	r := reportstest.New("run")
	r.Arm("stale", record.Unfixed, "v0.12.3", "1 clean, 5 stuck")
	r.Arm("stale", record.Fixed, "v0.17.8", "6 clean")
	return r
}

func recorded(t testing.TB, r *reportstest.Run, kept record.Artifacts) *runfolder.Records {
	return reportstest.Read(t, r.Write(t, func(trial record.Trial) *record.Artifacts {
		if trial.Round < 2 {
			return &kept
		}
		return nil
	}))
}

func pack(t testing.TB, rec *runfolder.Records, trial string) []byte {
	var packed bytes.Buffer
	_, err := Write(&packed, (*journal.Records)(rec), Options{Trial: trial, Name: "my bug.tar.gz"})
	must(t, err)
	return packed.Bytes()
}

func tryPack(rec *runfolder.Records, trial string) (Packed, error) {
	return Write(io.Discard, (*journal.Records)(rec), Options{Trial: trial})
}

func packAndRead(t *testing.T, r *reportstest.Run) (*Bundle, map[string]string) {
	packed := pack(t, recorded(t, r, record.Artifacts{}), "")
	b, err := read(bytes.NewReader(packed))
	must(t, err)
	return b, unpack(t, packed)
}

func unpack(t *testing.T, packed []byte) map[string]string {
	zipped, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	files := map[string]string{}
	for archive := tar.NewReader(zipped); ; {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		must(t, err)
		data, err := io.ReadAll(archive)
		must(t, err)
		files[strings.TrimPrefix(h.Name, folder)] = string(data)
	}
}

type entry struct {
	tar.Header
	data string
}

func archive(t testing.TB, entries ...entry) io.Reader {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	w := tar.NewWriter(zipped)
	for _, e := range entries {
		e.Size = max(e.Size, int64(len(e.data)))
		must(t, w.WriteHeader(&e.Header))
		_, err := w.Write([]byte(e.data))
		must(t, err)
	}
	_ = w.Close() // an entry may claim more than it has
	must(t, zipped.Close())
	return &packed
}

func manifestEntry(data string) entry { return entry{tar.Header{Name: folder + manifestFile}, data} }

func edited(t testing.TB, change func(*manifest)) string {
	r := sample()
	m := manifest{Version: version, Bundle: Bundle{Case: r.Run.Cases[0], Setup: r.Setups[0], Trial: r.Trials[1]}}
	change(&m)
	data, err := json.Marshal(m)
	must(t, err)
	return string(data)
}

func TestWhatIsPackedIsRead(t *testing.T) {
	rec := recorded(t, sample(), record.Artifacts{})
	b, err := read(bytes.NewReader(pack(t, rec, "")))
	must(t, err)
	if b.Trial.ID != "stale-unfixed-1" || b.Setup.Subject.Version != "v0.12.3" || b.Needs != nil || !reflect.DeepEqual(b.Case.Schedule, rec.Run.Cases[0].Schedule) {
		t.Errorf("got %+v", b)
	}
	files := unpack(t, pack(t, rec, "stale-fixed-0"))
	if got := fmt.Sprint(slices.Sorted(maps.Keys(files))); got != "[README.md bundle.json objects.yaml schedule.yaml subject.log timeline.jsonl]" {
		t.Errorf("got the files %s", got)
	}
	reportstest.Contains(t, files["README.md"], "clean on kueue v0.17.8", "## Expected", "```mermaid\nsequenceDiagram", "2. release write", "5/6 stuck", "rate below 39.4%", "wedge replay 'my bug.tar.gz'\n")
	_, err = tryPack(rec, "stale-fixed-5")
	reportstest.Refused(t, err, "--trial can name one of stale-fixed-0")
	_, err = tryPack(reportstest.Read(t, sample().Write(t, nil)), "")
	reportstest.Refused(t, err, "no stuck trial")
}

func TestTheFindingIsPacked(t *testing.T) {
	for _, c := range []struct{ remediated, candidate, expect, want string }{
		{"2 healed", "2 clean", "", "stale-unfixed-1, stuck on kueue v0.12.3: the run has no finding, so this is a control"},
		{"2 healed", "1 clean, 1 stuck", "", "other-candidate-1, stuck on kueue v0.18.0: a finding, since the candidate arm is not-fixed"},
		{"1 stuck", "1 clean, 1 stuck", "", "other-candidate-1"},
		{"1 stuck", "1 clean, 1 stuck", "not-fixed", "stale-remediated-0"},
		{"2 healed", "1 clean, 1 stuck", "not-fixed", "other-candidate-1"},
		{"2 healed", "5 clean, 1 stuck", "", "kept the artifacts of no stuck trial of the candidate arm of other"},
	} {
		r := sample()
		r.Arm("stale", record.Remediated, "v0.12.3", c.remediated)
		r.Arm("other", record.Candidate, "v0.18.0", c.candidate)
		r.Run.Expect = map[string]string{"other": c.expect}
		packed, err := tryPack(recorded(t, r, record.Artifacts{}), "")
		reportstest.Contains(t, fmt.Sprint(packed.Description, err), c.want)
	}
}

func TestTheTextIsFitToPost(t *testing.T) {
	r := sample()
	c := r.Case("stale")
	c.Links = []string{"https://example.com/issues/1", "javascript:[x](y)"}
	c.SubjectArgs = []string{"--gates=A=true B"}
	c.Schedule.Sentences = []string{"Hold the write.", "Let it go."}
	files := unpack(t, pack(t, recorded(t, r, record.Artifacts{Configuration: []byte("kueue --config=/tmp/w/c.yaml\npassword: hunter2hunter2\n")}), ""))
	reportstest.Contains(t, files["README.md"], "We expected the Job to start.", "1. Hold the write.\n2. Let it go.\n", "- <https://example.com/issues/1>",
		"kueue --config=.../c.yaml\npassword: REDACTED", "wedge replay 'my bug.tar.gz' '--subject-arg=--gates=A=true B'\n", reportstest.Digest("v0.17.8"))
	reportstest.Lacks(t, files["README.md"], "hold write", "[x](y)", "--trust")
	reportstest.Contains(t, files["configuration.txt"], "password: REDACTED")
}

const scenarioText = "\ufeffversion: 1\r\nname: stale # <é>\r\nbinary: /home/ann/manager\r\n"

func withFile(builtIn bool) *reportstest.Run {
	r := sample()
	r.Case("stale").File = &record.File{Name: "stale.yaml", Text: scenarioText, SHA256: reportstest.Digest(scenarioText), BuiltIn: builtIn}
	return r
}

func TestTheScenarioFileComesBackIntact(t *testing.T) {
	for _, builtIn := range []bool{false, true} {
		r := withFile(builtIn)
		b, files := packAndRead(t, r)
		if *b.Case.File != *r.Case("stale").File || files[scenarioFile] != scenarioText {
			t.Errorf("got %+v and %q", b.Case.File, files[scenarioFile])
		}
		if strings.Contains(files["README.md"], "tar.gz' --trust\n") == builtIn {
			t.Errorf("built in: %v, and the text is:\n%s", builtIn, files["README.md"])
		}
	}
	r := withFile(false)
	packed, err := tryPack(recorded(t, r, record.Artifacts{}), "")
	must(t, err)
	reportstest.Contains(t, fmt.Sprint(packed.Warnings), "local path on line 3")

	_, files := packAndRead(t, r)
	manifest := manifestEntry(files[manifestFile])
	scenario := func(name, text string) entry { return entry{tar.Header{Name: folder + name}, text} }
	for cause, r := range map[string]io.Reader{
		"has changed since it ran":          archive(t, manifest, scenario(scenarioFile, scenarioText+"args: [x]")),
		"has no wedge-bundle/scenario.yaml": archive(t, manifest),
		"has scenario.yaml twice":           archive(t, manifest, scenario(scenarioFile, scenarioText), scenario("./Scenario.yaml", "harmless")),
	} {
		_, err := read(r)
		reportstest.Refused(t, err, cause)
	}
	r.Case("stale").File.Text += "edited"
	_, err = tryPack(recorded(t, r, record.Artifacts{}), "")
	reportstest.Refused(t, err, "has changed since it ran")
}

func TestAParameterMayHaveAValueThatItsFileSpells(t *testing.T) {
	r := withFile(false)
	r.Trials[1].Parameters = map[string]string{"label": "stale # <é>"}
	if b, _ := packAndRead(t, r); b.Trial.Parameters["label"] != "stale # <é>" {
		t.Errorf("got %v", b.Trial.Parameters)
	}
	r.Trials[1].Parameters["label"] = "a=b"
	packed, err := tryPack(recorded(t, r, record.Artifacts{}), "")
	must(t, err)
	reportstest.Contains(t, fmt.Sprint(packed.Warnings), `replay will refuse this bundle: parameter "label"`)
}

func TestAnOwnBuildIsNeverTakenForItsRelease(t *testing.T) {
	chosen := withFile(false)
	chosen.Case("stale").Chosen = true
	for _, source := range []string{"local binary", "source checkout", "image example.com/kueue@sha256:0"} {
		for _, c := range []struct {
			run   *reportstest.Run
			needs int
		}{{sample(), 2}, {withFile(true), 2}, {chosen, 2}, {withFile(false), 0}} {
			c.run.Setups[0].Subject.Source = source
			c.run.Setups[0].Companions = []record.Binary{{Name: "own", Version: "v1.0.0", Source: source}, {Name: "released", Version: "v1.0.0"}}
			b, files := packAndRead(t, c.run)
			if s := b.Setup; s.Subject.Version+s.Companions[0].Version != "" || s.Companions[1].Version != "v1.0.0" || len(b.Needs) != c.needs {
				t.Errorf("%s: got %+v, with the needs %v", source, s, b.Needs)
			}
			if c.needs == 0 {
				reportstest.Contains(t, fmt.Sprint(b.Warnings), "may be another build")
				continue
			}
			reportstest.Contains(t, b.Needs[0].String(), source, reportstest.Digest("v0.12.3"), "--use unfixed:kueue=REF")
			reportstest.Contains(t, files["README.md"], " --use unfixed:kueue=REF --use unfixed:own=REF\n", " --use unfixed:own=REF --use kueue=FIX\n")
		}
	}
}

func TestTheCommandPutsAnOwnBuildBackInItsArm(t *testing.T) {
	for arm, flags := range map[record.Arm]string{
		record.Candidate:  "--use kueue=REF",
		record.Remediated: "--use remediated:kueue=REF",
		record.Upgraded:   "--use upgraded:kueue=REF --use kueue=REF",
	} {
		r := sample()
		setup := r.Arm("stale", arm, "v0.18.0", "1 stuck")
		setup.Subject.Source = "local binary"
		if arm == record.Upgraded {
			setup.Upgrade = new(setup.Subject)
		}
		_, files := packAndRead(t, r)
		reportstest.Contains(t, files["README.md"], "tar.gz' "+flags+"\n")
	}
}

func TestABundleHoldsNothingPrivate(t *testing.T) {
	const private = "ran /home/ann/src/kueue with token=hunter2hunter2"
	r := sample()
	c := r.Case("stale")
	c.SubjectArgs = []string{"--config=/home/ann/c.yaml"}
	c.Schedule.Name = "/home/ann/s.yaml"
	c.Schedule.YAML = "# " + private + "\nversion: 1\n"
	r.Trials[1].Reason = private
	r.Setups[0].Subject.Source = private
	r.Setups[0].Subject.Version = "v0.12.3+dirty"
	r.Setups[1].CannotRun = private
	files := unpack(t, pack(t, recorded(t, r, record.Artifacts{
		Log:      []byte(private),
		Objects:  []byte("items:\n- {kind: Secret, data: {a: hunter2}}\n- {kind: Pod, note: " + private + "}\n"),
		Timeline: []record.Event{{Kind: record.Note, Text: private}, {Kind: record.Watch, Object: []byte(`{"a":"` + private + `"}`)}},
	}), ""))
	for _, text := range files {
		reportstest.Lacks(t, text, "/home", "ann/", "hunter2")
	}
	reportstest.Contains(t, files["README.md"], "--subject-arg=--config=.../c.yaml --use unfixed:kueue=REF\n", "put your own in its place")
}

func TestABundleChoosesNoProgram(t *testing.T) {
	for version, plain := range map[string]bool{
		"v0.12.3": true, "1.34.3": true, "v1.35.0-rc.1": true, "0123abc": true, "v0.0.0-20240830133931-adfbe7e45277": true, "stand-in": true,
		"": false, "latest": false, "main": false, "./kueue": false, "/bin/sh": false, "image://example.test/x:v1.0.0": false,
		"v1.0.0/../../x": false, "v1.0.0\n": false, "--help": false, "v1.0.0+dirty": false,
	} {
		b, err := read(archive(t, manifestEntry(edited(t, func(m *manifest) {
			m.Setup.Subject = record.Binary{Name: "sh", Version: version, Source: "/bin/sh"}
			m.Setup.Upgrade = &m.Setup.Subject
			m.Setup.Others = []record.Binary{{Name: "etcd", Version: "/bin/sh"}}
			m.Setup.Args = []string{"--x"}
			m.Case.SubjectArgs = []string{"--x"}
			m.Case.Schedule.Name = "/bin/sh"
			m.Case.Schedule.Sentences = []string{"\x1b[2J"}
			m.Trial.Reason = "\x1b[2J"
		}))))
		must(t, err)
		if got := b.Setup.Subject.Version; plain && (got != version || b.Needs != nil) || !plain && (got != "" || len(b.Needs) != 2) {
			t.Errorf("%q became %q, with the needs %v", version, got, b.Needs)
		}
		data, err := json.Marshal(b)
		must(t, err)
		reportstest.Lacks(t, string(data), `sh"`, "--x", `\u001b`)
		reportstest.Contains(t, fmt.Sprint(b.Warnings), "--subject-arg")
	}
}

func TestBadBundlesAreRefused(t *testing.T) {
	good := manifestEntry(edited(t, func(*manifest) {}))
	with := func(change func(*manifest)) io.Reader { return archive(t, manifestEntry(edited(t, change))) }
	damaged, err := io.ReadAll(archive(t, good))
	must(t, err)
	damaged[len(damaged)-6]++
	for cause, r := range map[string]io.Reader{
		"not a .tar.gz":               strings.NewReader("some text, not a bundle"),
		"checksum":                    bytes.NewReader(damaged),
		"has no wedge-bundle/":        archive(t),
		"twice":                       archive(t, good, good),
		"leads outside":               archive(t, good, entry{Header: tar.Header{Name: "../x"}}),
		"not a plain file":            archive(t, good, entry{Header: tar.Header{Name: "x", Typeflag: tar.TypeSymlink, Linkname: "y"}}),
		"more than 256 MiB":           archive(t, good, entry{Header: tar.Header{Name: "x", Size: 1 << 32}}),
		"more than 64 entries":        archive(t, slices.Repeat([]entry{{Header: tar.Header{Name: "x"}}}, 65)...),
		"larger than 1 MiB":           archive(t, manifestEntry(good.data+strings.Repeat(" ", maxHeld))),
		"needs a newer wedge":         with(func(m *manifest) { m.Version++ }),
		"not a scenario's name":       with(func(m *manifest) { m.Case.Scenario = "--use=x" }),
		"not a subject's name":        with(func(m *manifest) { m.Case.Subject = "kueue=./x" }),
		"not a kind of cluster":       with(func(m *manifest) { m.Case.Cluster = "production" }),
		"needs a schedule":            with(func(m *manifest) { m.Case.Schedule = nil }),
		"between 0 and 1h":            with(func(m *manifest) { m.Case.Settle = 2 * time.Hour }),
		"not a number, a duration or": with(func(m *manifest) { m.Case.Set = map[string]string{"image": "example.test/x"} }),
	} {
		_, err := read(r)
		reportstest.Refused(t, err, cause)
	}
	if _, err := io.Copy(io.Discard, &capped{strings.NewReader("12345"), 4}); !errors.Is(err, errTooLarge) {
		t.Errorf("reading past the cap gave %v", err)
	}
}

// The input is tried as a bundle and, since few mutations pass gzip's sum, as a manifest.
func FuzzRead(f *testing.F) {
	f.Add(pack(f, recorded(f, sample(), record.Artifacts{}), ""))
	f.Add([]byte(edited(f, func(m *manifest) { m.Setup.Upgrade = &record.Binary{Version: "./x"} })))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, r := range []io.Reader{bytes.NewReader(data), archive(t, manifestEntry(string(data)))} {
			b, err := read(r)
			if err != nil {
				continue
			}
			chosen := []string{b.Case.Scenario, b.Case.Subject, b.Setup.Subject.Name, b.Setup.Subject.Version, b.Setup.Subject.Source, b.Setup.Kubernetes}
			if b.Setup.Upgrade != nil {
				chosen = append(chosen, b.Setup.Upgrade.Version)
			}
			for _, s := range chosen {
				if strings.ContainsAny(s, "/\\:=@ \n") || strings.HasPrefix(s, "-") || strings.HasPrefix(s, ".") || b.Case.SubjectArgs != nil {
					t.Fatalf("%q came through in %+v", s, b)
				}
			}
		}
	})
}
