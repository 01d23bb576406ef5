package runfolder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/wedge-k8s/wedge/reports/record"
)

const trialsDir = "trials"

// The files that hold a trial's artifacts.
const (
	TimelineFile = "timeline.jsonl"
	ObjectsFile  = "objects.yaml"
	LogFile      = "subject.log"
	// ConfigurationFile is there only if the trial recorded a configuration.
	ConfigurationFile = "configuration.txt"
)

// timelineHeader is a timeline's first line.
type timelineHeader struct {
	Version int    `json:"version"`
	Name    string `json:"trialName"`
}

// trialDir makes any ID one harmless file name. CI services refuse to upload colons.
func trialDir(dir, id string) string {
	name := strings.ReplaceAll(url.PathEscape(id), ":", "%3A")
	if strings.HasPrefix(name, ".") {
		name = "%2E" + name[1:]
	}
	return filepath.Join(dir, trialsDir, name)
}

// Files gives artifacts as they are stored, by file name.
func Files(a *record.Artifacts) (map[string][]byte, error) {
	var timeline bytes.Buffer
	enc := json.NewEncoder(&timeline)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(timelineHeader{record.Version, a.Name}); err != nil {
		return nil, err
	}
	for _, e := range a.Timeline {
		if err := enc.Encode(e); err != nil {
			return nil, fmt.Errorf("event %d: %w", e.Seq, err)
		}
	}
	files := map[string][]byte{TimelineFile: timeline.Bytes(), ObjectsFile: a.Objects, LogFile: a.Log}
	if len(a.Configuration) > 0 {
		files[ConfigurationFile] = a.Configuration
	}
	return files, nil
}

// writeArtifacts replaces what an attempt that was cut off may have left, and
// leaves nothing if it fails, so that a full disk has room for the trial's line.
func writeArtifacts(dir string, a *record.Artifacts) (err error) {
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir)
			err = fmt.Errorf("keeping a trial's artifacts: %w", err)
		}
	}()
	files, err := Files(a)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, data := range files {
		f, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		_, err = f.Write(data)
		if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
			return err
		}
	}
	return errors.Join(syncDir(dir), syncDir(filepath.Dir(dir)))
}

// Artifacts reads what was kept of a trial.
func (r *Records) Artifacts(trialID string) (*record.Artifacts, error) {
	dir, ok := r.kept[trialID]
	if !ok {
		return nil, fmt.Errorf("the run kept no artifacts of a trial %q", trialID)
	}
	a, err := readArtifacts(dir, trialID)
	if err != nil {
		return nil, fmt.Errorf("artifacts of trial %q: %w", trialID, err)
	}
	return a, nil
}

func readArtifacts(dir, id string) (*record.Artifacts, error) {
	// A folder may come from elsewhere: its links must not lead a report to other files.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files := map[string][]byte{}
	for _, name := range []string{TimelineFile, ObjectsFile, LogFile, ConfigurationFile} {
		data, err := root.ReadFile(filepath.Join(trialDir("", id), name))
		if name == ConfigurationFile && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		files[name] = data
	}
	dec := json.NewDecoder(bytes.NewReader(files[TimelineFile]))
	var header timelineHeader
	if err := dec.Decode(&header); err != nil {
		return nil, fmt.Errorf("%s: %w", TimelineFile, err)
	}
	if header.Version != record.Version {
		return nil, fmt.Errorf("%s: %w", TimelineFile, versionError(header.Version))
	}
	a := &record.Artifacts{Name: header.Name, Objects: files[ObjectsFile], Log: files[LogFile], Configuration: files[ConfigurationFile]}
	for {
		var e record.Event
		if err := dec.Decode(&e); errors.Is(err, io.EOF) {
			return a, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s, event %d: %w", TimelineFile, len(a.Timeline)+1, err)
		}
		a.Timeline = append(a.Timeline, e)
	}
}
