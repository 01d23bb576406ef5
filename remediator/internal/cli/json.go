package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
	"github.com/wedge-k8s/wedge/remediator/internal/repair"
)

const findingsSchema = "unwedge.findings/v1"

type findingsDocument struct {
	Schema   string              `json:"schema"`
	Findings []diagnosis.Finding `json:"findings"`
	Why      *diagnosis.Answer   `json:"why,omitempty"`
	Examined *examined           `json:"examined,omitempty"`
	Errors   []string            `json:"errors,omitempty"`
}

type repairsDocument struct {
	Schema   string          `json:"schema"`
	Applied  bool            `json:"applied"`
	Findings []repair.Result `json:"findings"`
	Examined *examined       `json:"examined,omitempty"`
	Errors   []string        `json:"errors,omitempty"`
}

func messages(errs []error) []string {
	var texts []string
	for _, err := range errs {
		texts = append(texts, err.Error())
	}
	return texts
}

// writeJSON also escapes the control codes that JSON allows raw, since it is often read on a terminal.
func writeJSON(w io.Writer, document any) error {
	var raw, safe bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	for _, r := range raw.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}
