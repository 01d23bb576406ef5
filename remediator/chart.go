package remediator

import (
	"embed"
	"io/fs"
)

//go:embed all:deploy/chart
var deploy embed.FS

// Chart returns the Helm chart that ships with unwedge.
func (Repairer) Chart() fs.FS {
	chart, _ := fs.Sub(deploy, "deploy/chart")
	return chart
}
