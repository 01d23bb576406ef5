package bundle

import (
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/redact"
	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/record"
)

// clean takes credentials and local paths out of a text.
func clean(text []byte) []byte { return redact.Paths(redact.Credentials(text)) }

func cleanArtifacts(rec *runfolder.Records, trialID string) (*record.Artifacts, error) {
	kept, err := rec.Artifacts(trialID)
	if err != nil {
		return nil, err
	}
	kept.Log = kept.Log[max(0, len(kept.Log)-maxLog):]
	kept = redact.Artifacts(kept, clean)
	kept.Objects, err = redact.Secrets(kept.Objects)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", runfolder.ObjectsFile, err)
	}
	return kept, nil
}

// cleanRecords gives a copy without credentials or paths. The scenario's file
// and the schedule's steps stay as they are, since a replay must play them.
func cleanRecords(b Bundle) (Bundle, error) {
	schedule := b.Case.Schedule
	file := b.Case.File
	b.Case.Schedule = nil
	b.Case.File = nil
	b.Case.SubjectArgs = redact.Arguments(b.Case.SubjectArgs)
	b.Setup.Args = redact.Arguments(b.Setup.Args)
	b.Setup.Settings = redact.AllSettings(b.Setup.Settings)
	data, err := json.Marshal(b)
	if err != nil {
		return Bundle{}, err
	}
	var out Bundle
	if err := json.Unmarshal(clean(data), &out); err != nil {
		return Bundle{}, fmt.Errorf("taking credentials and paths out of the records: %w", err)
	}
	if schedule != nil {
		out.Case.Schedule = new(*schedule)
		out.Case.Schedule.Name = path.Base(schedule.Name)
		out.Case.Schedule.YAML = cleanComments(schedule.YAML)
	}
	if file != nil {
		out.Case.File = new(*file)
		out.Case.File.Name = path.Base(file.Name)
	}
	return out, nil
}

func cleanComments(yaml string) string {
	lines := strings.SplitAfter(yaml, "\n")
	for i, line := range lines {
		if code, comment, ok := strings.Cut(" "+line, " #"); ok {
			lines[i] = (code + " #" + string(clean([]byte(comment))))[1:]
		}
	}
	return strings.Join(lines, "")
}

// privateLines warns of the lines of a user's scenario file that cleaning would have changed.
func privateLines(file *record.File) []string {
	if file == nil || file.BuiltIn {
		return nil
	}
	var numbers []string
	for i, line := range strings.Split(file.Text, "\n") {
		if string(clean([]byte(line))) != line {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	if numbers == nil {
		return nil
	}
	return []string{"the scenario file is packed unchanged, and may have a credential or a local path on line " + strings.Join(numbers, ", ")}
}
