// Package bundle packs one trial for an upstream report, and reads such a pack.
//
// A bundle is a .tar.gz of one folder: a text to paste, the schedule, the
// trial's artifacts, and bundle.json, which is all that a replay reads.
package bundle

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/redact"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	version      = 1
	folder       = "wedge-bundle/"
	manifestFile = "bundle.json"
	// maxLog is how much of a log's end is packed.
	maxLog = 16 << 20
)

// Bundle is what a replay needs.
type Bundle struct {
	// Case never has SubjectArgs, and Setup never has Others, when read.
	Case  record.Case  `json:"case"`
	Setup record.Setup `json:"setup"`
	Trial record.Trial `json:"trial"`
	// Needs lists what the bundle names but may not choose. Each is blank in Setup.
	Needs []Need `json:"-"`
	// Warnings say what else was left out, for the user to see.
	Warnings []string `json:"-"`
}

// manifest is the content of bundle.json.
type manifest struct {
	Version int    `json:"version"`
	Wedge   string `json:"wedge"`
	Bundle
}

// Write packs a trial whose artifacts were kept. An empty trialID picks the first stuck one.
func Write(w io.Writer, rec *journal.Records, trialID string) error {
	b, err := pick(rec, trialID)
	if err != nil {
		return err
	}
	kept, err := rec.Artifacts(b.Trial.ID)
	if err != nil {
		return err
	}
	kept.Log = kept.Log[max(0, len(kept.Log)-maxLog):]
	kept = redact.Artifacts(kept, clean)
	if kept.Objects, err = redact.Secrets(kept.Objects); err != nil {
		return fmt.Errorf("%s of trial %q: %w", journal.ObjectsFile, b.Trial.ID, err)
	}
	files, err := journal.Files(kept)
	if err != nil {
		return err
	}
	if b, err = cleaned(b); err != nil {
		return err
	}
	if files[manifestFile], err = json.MarshalIndent(manifest{version, rec.Run.Wedge, b}, "", "  "); err != nil {
		return err
	}
	if b.Case.Schedule != nil {
		files["schedule.yaml"] = []byte(b.Case.Schedule.YAML)
	}
	files["README.md"] = []byte(readme(rec, b, kept))

	size := 0
	for _, data := range files {
		size += len(data) + 1024
	}
	if size > maxUnpacked || len(files[manifestFile]) > maxManifest {
		return fmt.Errorf("trial %q is too large for a bundle, which holds %d MiB", b.Trial.ID, maxUnpacked>>20)
	}
	zipped := gzip.NewWriter(w)
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := archive.WriteHeader(&tar.Header{Name: folder + name, Mode: 0o644, Size: int64(len(files[name])), ModTime: b.Trial.Started}); err != nil {
			return err
		}
		if _, err := archive.Write(files[name]); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), zipped.Close())
}

func pick(rec *journal.Records, trialID string) (Bundle, error) {
	var kept []string
	for _, t := range rec.Trials {
		if t.Kept && (t.ID == trialID || trialID == "" && t.Outcome == record.Stuck) {
			setup, ok := rec.Setup(t.Case, t.Arm)
			c, planned := rec.Run.Case(t.Case)
			if !ok || !planned {
				return Bundle{}, fmt.Errorf("the records do not say what trial %q ran", t.ID)
			}
			return Bundle{Case: c, Setup: setup, Trial: t}, nil
		}
		if t.Kept && len(kept) < 10 {
			kept = append(kept, t.ID)
		}
	}
	why := "the run kept the artifacts of no stuck trial"
	if trialID != "" {
		why = fmt.Sprintf("the run has no trial %q whose artifacts it kept", trialID)
	}
	if kept != nil {
		why += "; --trial can name one of " + strings.Join(kept, ", ")
	}
	return Bundle{}, errors.New(why)
}

func clean(text []byte) []byte { return redact.Paths(redact.Credentials(text)) }

// cleaned is a copy without credentials or paths. A schedule's steps stay as
// they are, since a replay must play them.
func cleaned(b Bundle) (Bundle, error) {
	schedule := b.Case.Schedule
	b.Case.Schedule = nil
	data, err := json.Marshal(b)
	if err != nil {
		return Bundle{}, err
	}
	var out Bundle
	if err := json.Unmarshal(clean(data), &out); err != nil {
		return Bundle{}, fmt.Errorf("taking credentials and paths out of the records: %w", err)
	}
	if schedule != nil {
		lines := strings.SplitAfter(schedule.YAML, "\n")
		for i, line := range lines {
			if code, comment, ok := strings.Cut(" "+line, " #"); ok {
				lines[i] = (code + " #" + string(clean([]byte(comment))))[1:]
			}
		}
		out.Case.Schedule = &record.Schedule{Name: path.Base(schedule.Name), YAML: strings.Join(lines, ""), Steps: schedule.Steps}
	}
	return out, nil
}
