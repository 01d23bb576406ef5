package binaries

import (
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/wedge-k8s/wedge/clusters"
)

// overlayPackage is the folder in which a checkout seems to hold a [clusters.Program.Main].
const overlayPackage = "wedge-stand-in"

// describeMain names a program's main in a binary's source. Reports know a library's stand-in by these words.
func describeMain(program clusters.Program) string {
	return fmt.Sprintf("the stand-in main %.6x", sha256.Sum256([]byte(program.Main)))
}

// buildMain builds a program's main in a scratch module that requires the library.
func (g goTool) buildMain(ctx context.Context, pin Pin, scratch, output string) error {
	if err := os.WriteFile(filepath.Join(scratch, "main.go"), []byte(pin.Program.Main), 0o644); err != nil {
		return err
	}
	pin.Program.Package = "."
	if err := g.build(ctx, pin, scratch, scratch, output, nil, "-mod=mod"); err != nil {
		return err
	}
	return checkLinked(output, pin.Program.Module, tag(pin.Version))
}

// checkLinked refuses a binary that does not hold the library at the version that it will be reported as.
// Go raises a version without a word when another module that the main imports needs a newer one.
func checkLinked(binary, library, version string) error {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return err
	}
	for _, linked := range info.Deps {
		if linked.Path != library {
			continue
		}
		if linked.Version != version {
			return fmt.Errorf("its main imports another module that needs %s %s, so it would not test %s: import only what the library itself requires", library, linked.Version, version)
		}
		return nil
	}
	return fmt.Errorf("its main links nothing of %s, so every version would be the same program", library)
}

// buildMainInCheckout lays the main over the library's checkout, so that it has the checkout's own requirements.
func (g goTool) buildMainInCheckout(ctx context.Context, pin Pin, work, output string, env []string) error {
	source, overlay := filepath.Join(work, "main.go"), filepath.Join(work, "overlay.json")
	if err := os.WriteFile(source, []byte(pin.Program.Main), 0o644); err != nil {
		return err
	}
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(overlayPackage, "main.go"): source}})
	if err != nil {
		return err
	}
	if err := os.WriteFile(overlay, replacements, 0o644); err != nil {
		return err
	}
	pin.Program.Package = "./" + overlayPackage
	return g.build(ctx, pin, pin.location, work, output, env, "-overlay="+overlay)
}
