package cli

import (
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// terminalWidth is 0 unless w is a terminal that takes control codes.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return width
}

func wantsColor(w io.Writer) bool { return os.Getenv("NO_COLOR") == "" && terminalWidth(w) > 0 }

// printable keeps text from clusters, logs and bundles from steering the terminal.
// It is stricter than a report's filter: it also replaces what is merely invisible.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			return r
		}
		return '\uFFFD'
	}, text)
}
