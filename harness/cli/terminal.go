package cli

import (
	"io"
	"os"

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
