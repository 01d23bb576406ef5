package bundle

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/wedge-k8s/wedge/reports/internal/markdown"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/journal"
	"github.com/wedge-k8s/wedge/reports/record"
)

// maxLog is how much of a log's end is packed.
const maxLog = 16 << 20

// Options say what to pack.
type Options struct {
	// Trial is the ID of a trial whose artifacts were kept. By default it is the
	// run's finding or, if there is none, a stuck trial of a control.
	Trial string
	// Name is the bundle's file name, for the commands in its text.
	Name string
}

// Packed says what went into a bundle, in text that is fit for a terminal.
type Packed struct {
	// Description names the trial, and says why it was taken.
	Description string
	// Warnings say what to look at before posting the bundle.
	Warnings []string
}

// Write packs one trial of a run.
func Write(w io.Writer, records *journal.Records, options Options) (Packed, error) {
	rec := (*runfolder.Records)(records)
	report := verdict.Judge(rec)
	trial, why, err := pick(rec, report, options.Trial)
	if err != nil {
		return Packed{}, err
	}
	c, _ := rec.Run.Case(trial.Case)
	setup, ok := rec.Setup(trial.Case, trial.Arm)
	if !ok {
		return Packed{}, fmt.Errorf("the records do not say what trial %q ran", trial.ID)
	}
	b, err := cleanRecords(Bundle{Case: c, Setup: setup, Trial: trial})
	if err != nil {
		return Packed{}, err
	}
	warnings := privateLines(c.File)
	if err := b.check(); err != nil {
		warnings = append(warnings, "wedge replay will refuse this bundle: "+err.Error())
	}
	files, err := contents(rec, report, b, cmp.Or(options.Name, "wedge-bundle.tar.gz"))
	if err != nil {
		return Packed{}, fmt.Errorf("trial %q: %w", trial.ID, err)
	}
	description := fmt.Sprintf("%s, %s on %s%s", trial.ID, trial.Outcome, verdict.Name(setup.Subject), why)
	return Packed{Description: markdown.Printable(description), Warnings: warnings}, writeArchive(w, files, trial.Started)
}

// contents gives a bundle's files by name. The records in b are already clean.
func contents(rec *runfolder.Records, report *verdict.Report, b Bundle, name string) (map[string][]byte, error) {
	kept, err := cleanArtifacts(rec, b.Trial.ID)
	if err != nil {
		return nil, err
	}
	files, err := runfolder.Files(kept)
	if err != nil {
		return nil, err
	}
	files["README.md"] = []byte(readme(report, b, kept, name))
	if b.Case.Schedule != nil {
		files["schedule.yaml"] = []byte(b.Case.Schedule.YAML)
	}
	if file := b.Case.File; file != nil {
		if err := checkDigest(file); err != nil {
			return nil, err
		}
		files[scenarioFile] = []byte(file.Text)
		b.Case.File = &record.File{Name: file.Name, SHA256: file.SHA256, BuiltIn: file.BuiltIn}
	}
	files[manifestFile], err = json.MarshalIndent(manifest{version, rec.Run.Wedge, b}, "", "  ")
	if err != nil {
		return nil, err
	}
	return files, checkSizes(files)
}

// checkSizes refuses what [Read] would refuse.
func checkSizes(files map[string][]byte) error {
	const tarOverhead = 1024
	total := 0
	for name, data := range files {
		if (name == manifestFile || name == scenarioFile) && len(data) > maxHeld {
			return fmt.Errorf("its %s is too large for a bundle, in which it may have %d MiB", name, maxHeld>>20)
		}
		total += len(data) + tarOverhead
	}
	if total > maxUnpacked {
		return fmt.Errorf("it is too large for a bundle, which holds %d MiB", maxUnpacked>>20)
	}
	return nil
}

func writeArchive(w io.Writer, files map[string][]byte, modified time.Time) error {
	zipped := gzip.NewWriter(w)
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := archive.WriteHeader(&tar.Header{Name: folder + name, Mode: 0o644, Size: int64(len(files[name])), ModTime: modified}); err != nil {
			return err
		}
		if _, err := archive.Write(files[name]); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), zipped.Close())
}
