package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/document"
	"github.com/wedge-k8s/wedge/harness/internal/scenariofile/format"
)

// Effects says what running a file would fetch and run.
func Effects(file harness.File) (string, error) {
	faults := new(document.Faults)
	f := decode([]byte(file.Text), faults)
	if faults.Any() {
		return "", faults.Err(file.Name)
	}
	var out strings.Builder
	for _, subject := range f.Subjects {
		fmt.Fprintf(&out, "%q runs on this machine, as you:\n", cmp.Or(subject.Use, subject.Name))
		for _, ref := range []string{subject.Unfixed, subject.Version, subject.Fixed} {
			if ref != "" {
				fmt.Fprintf(&out, "  fetched: %s\n", origin(subject, ref))
			}
		}
		if subject.Unfixed+subject.Version == "" {
			out.WriteString("  fetched: upstream's release, of the control plane's version\n")
		}
		if subject.Deployment != "" {
			out.WriteString("  It also gets the arguments, environment and files of the Deployment named below.\n")
		}
		// Every key is shown, so that no way to steer the program goes unsaid.
		if err := writeKeys(&out, subject.Node(), "use", "name", "unfixed", "version", "fixed"); err != nil {
			return "", err
		}
	}
	if m := f.Mitigation; m != nil && len(m.Args) > 0 {
		fmt.Fprintf(&out, "The mitigation adds the arguments %q.\n", m.Args)
	}
	out.WriteString("The workload writes only to a cluster that wedge makes. On kind, the pods that it creates there really run.\n")
	return out.String(), nil
}

func origin(subject format.Subject, ref string) string {
	switch {
	case strings.HasPrefix(ref, "image://"):
		return fmt.Sprintf("the program in the image %q", strings.TrimPrefix(ref, "image://"))
	case strings.Contains(ref, "/") || strings.HasPrefix(ref, "."):
		return fmt.Sprintf("nothing, for it is the file or checkout %q on this machine", ref)
	case subject.Use != "":
		return fmt.Sprintf("upstream's %q", ref)
	case subject.Main != "":
		return fmt.Sprintf("%q of the Go module %q, against which the main below is built", ref, subject.Module)
	case subject.Image != "":
		return fmt.Sprintf("%q of the image %q, or else of the Go module %q", ref, subject.Image, subject.Module)
	}
	return fmt.Sprintf("%q of the Go module %q, which is built", ref, subject.Module)
}

// writeKeys prints a mapping but for some keys. It goes through plain values, which drops comments and escapes what a terminal would obey.
func writeKeys(out *strings.Builder, mapping *yaml.Node, except ...string) error {
	for key, node := range document.Pairs(mapping) {
		if slices.Contains(except, key.Value) {
			continue
		}
		var value any
		if err := node.Decode(&value); err != nil {
			return err
		}
		text, err := yaml.Marshal(map[string]any{key.Value: value})
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(text)) {
			out.WriteString("  " + line)
		}
	}
	return nil
}
