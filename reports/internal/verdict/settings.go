package verdict

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Describe says in a phrase how a program is run. It is empty for no settings.
func Describe(s record.Settings) string {
	var parts []string
	for _, gate := range slices.Sorted(maps.Keys(s.FeatureGates)) {
		parts = append(parts, fmt.Sprintf("%s=%t", gate, s.FeatureGates[gate]))
	}
	if len(s.Config) > 0 {
		config, _ := json.Marshal(s.Config) // It was read from JSON.
		parts = append(parts, "config "+string(config))
	}
	if len(s.Args) > 0 {
		parts = append(parts, "args "+shellescape.QuoteCommand(s.Args))
	}
	return strings.Join(parts, ", ")
}

// DescribeAll says in a phrase how each of some programs is run.
func DescribeAll(settings map[string]record.Settings) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		parts = append(parts, name+": "+Describe(settings[name]))
	}
	return strings.Join(parts, "; ")
}

// Configured says in a phrase what a stack sets in the arm's programs.
func (p Programs) Configured() string { return DescribeAll(p.Settings) }

// Parts names Kubernetes and each subject of a stack, with its version and settings.
func (s Stack) Parts() []string {
	var parts []string
	add := func(name string, c record.Component) {
		text := strings.TrimSpace(name + " " + c.Version)
		if !c.Empty() {
			text += ", with " + Describe(c.Settings)
		}
		parts = append(parts, text)
	}
	if s.Kubernetes.Version != "" {
		add("Kubernetes", s.Kubernetes)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Subjects)) {
		add(name, s.Subjects[name])
	}
	return parts
}
