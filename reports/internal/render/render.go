// Package render writes a report as text, JSON, JUnit, Markdown or HTML.
// Whatever came from a cluster or a log stays text in each.
package render

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/wedge-k8s/wedge/reports/internal/runfolder"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
)

// Options adjust a format.
type Options struct {
	// Color lets text use a terminal's colours.
	Color bool
}

// Formats lists the formats that [Write] knows.
func Formats() []string { return []string{"text", "json", "junit", "markdown", "html"} }

// Write writes rep, which must be the report of rec.
func Write(w io.Writer, format string, rep *verdict.Report, rec *runfolder.Records, opts Options) error {
	// A bufio.Writer keeps its first error for Flush, so the formats need not check each write.
	out := bufio.NewWriter(w)
	var err error
	switch format {
	case "text":
		writeText(out, rep, opts)
	case "json":
		enc := json.NewEncoder(out)
		enc.SetIndent("", "  ")
		enc.SetEscapeHTML(false)
		err = enc.Encode(rep)
	case "junit":
		err = writeJUnit(out, rep, rec)
	case "markdown":
		writeMarkdown(out, rep)
	case "html":
		err = writeHTML(out, rep, rec)
	default:
		err = fmt.Errorf("unknown format %q: the formats are %s", format, strings.Join(Formats(), ", "))
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// Save writes report.json and report.html in dir. Each is whole or left as it was.
func Save(dir string, rep *verdict.Report, rec *runfolder.Records) error {
	return errors.Join(save(dir, "json", rep, rec), save(dir, "html", rep, rec))
}

func save(dir, format string, rep *verdict.Report, rec *runfolder.Records) error {
	path := filepath.Join(dir, "report."+format)
	// Not os.CreateTemp, whose files only their owner can read.
	partial := fmt.Sprintf("%s.%d.partial", path, os.Getpid())
	f, err := os.Create(partial)
	if err == nil {
		err = errors.Join(Write(f, format, rep, rec, Options{}), f.Sync(), f.Close())
	}
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial)
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
