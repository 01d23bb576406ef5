// Package bundle packs one trial for an upstream report, and reads such a pack.
//
// A bundle is a .tar.gz of one folder: a text to post, the schedule, the trial's
// artifacts, and what a replay reads, which is bundle.json and any scenario.yaml.
package bundle

import (
	"crypto/sha256"
	"fmt"

	"github.com/wedge-k8s/wedge/reports/record"
)

const (
	version      = 1
	folder       = "wedge-bundle/"
	manifestFile = "bundle.json"
	scenarioFile = "scenario.yaml"
)

// Bundle is what a replay needs.
type Bundle struct {
	// Case has no SubjectArgs. If it has a File, the text fits the digest, and
	// may name any program: run it only if the user trusts it, or if a built-in
	// scenario has that digest. File.BuiltIn is only the sender's word.
	Case record.Case `json:"case"`
	// Setup has no Args, no Others, and of its Settings only the feature gates.
	// A binary's Version is a release, a commit
	// or "stand-in". It is blank where the scenario is to say what runs, unless
	// Needs asks the user.
	Setup record.Setup `json:"setup"`
	Trial record.Trial `json:"trial"`
	// Needs lists what the bundle names but may not choose. Each is blank in Setup.
	Needs []Need `json:"-"`
	// Warnings say what else was left out, for the user to see.
	Warnings []string `json:"-"`
}

// manifest is the content of bundle.json. Its Case.File has no text: a reader
// who checks scenario.yaml has then checked all that a replay would run.
type manifest struct {
	Version int    `json:"version"`
	Wedge   string `json:"wedge"`
	Bundle
}

// checkDigest refuses a scenario file that is not the one that ran.
func checkDigest(file *record.File) error {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(file.Text)))
	if digest != file.SHA256 {
		return fmt.Errorf("the scenario file has changed since it ran: its SHA-256 is %s, and was %.64q", digest, file.SHA256)
	}
	return nil
}
