// Package trust remembers which scenario files the user has run. A file can name
// any program, so only such a one is taken from a journal without --trust.
package trust

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/wedge-k8s/wedge/reports/record"
)

// folder is where in the cache each such file has an empty marker.
const folder = "trusted"

func marker(cache string, file *record.File) string {
	return filepath.Join(cache, folder, fmt.Sprintf("%x", sha256.Sum256([]byte(file.Text))))
}

// Remember notes the files of a run that the user has started. If the cache
// cannot be written, the only harm is that resuming asks for --trust.
func Remember(cache string, run record.Run) {
	for _, c := range run.Cases {
		if c.File != nil && !c.File.BuiltIn && os.MkdirAll(filepath.Join(cache, folder), 0o755) == nil {
			_ = os.WriteFile(marker(cache, c.File), nil, 0o644)
		}
	}
}

// Has reports whether the user has run the file of a case before.
func Has(cache string, c record.Case) bool {
	if c.File == nil {
		return false
	}
	_, err := os.Stat(marker(cache, c.File))
	return err == nil
}
