package render

import (
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/wedge-k8s/wedge/internal/reports/journal"
	"github.com/wedge-k8s/wedge/internal/reports/verdict"
)

func writeHTML(w io.Writer, rep *verdict.Report, _ *journal.Records) error {
	var text strings.Builder
	writeText(&text, rep, Options{})
	_, err := fmt.Fprintf(w, "<!doctype html><meta charset=utf-8><title>wedge</title><pre>%s</pre>\n", html.EscapeString(text.String()))
	return err
}
