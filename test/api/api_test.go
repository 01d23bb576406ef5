//go:build linux && cgo

package api

import (
	"bytes"
	"flag"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

const (
	module = "github.com/wedge-k8s/wedge"
	// saved is the released API as Go's export data, so that a shallow clone can compare with it.
	saved = "testdata/released.api"
)

var saveFrom = flag.String("save", "", "save the API of the checkout in this `folder` as the released one")

// load returns the packages of a checkout that other modules can import.
func load(t *testing.T, dir string) *apidiff.Module {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: dir}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading %s: %v", dir, err)
	}
	api := &apidiff.Module{Path: module}
	for _, p := range loaded {
		if p.Name != "main" && !slices.Contains(strings.Split(p.PkgPath, "/"), "internal") && p.Types.Scope().Len() > 0 {
			api.Packages = append(api.Packages, p.Types)
		}
	}
	return api
}

func save(t *testing.T, api *apidiff.Module) {
	t.Helper()
	var data bytes.Buffer
	// With no file set, the data holds no positions, and so no local paths.
	if err := gcexportdata.WriteBundle(&data, nil, api.Packages); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(saved, data.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

func released(t *testing.T) *apidiff.Module {
	t.Helper()
	data, err := os.ReadFile(saved)
	if err != nil {
		t.Fatal(err)
	}
	read, err := gcexportdata.ReadBundle(bytes.NewReader(data), token.NewFileSet(), map[string]*types.Package{})
	if err != nil {
		t.Fatal(err)
	}
	return &apidiff.Module{Path: module, Packages: read}
}

func breaks(old, now *apidiff.Module) (found []string) {
	for _, change := range apidiff.ModuleChanges(old, now).Changes {
		if !change.Compatible {
			found = append(found, change.Message)
		}
	}
	return found
}

func TestTheReleasedAPIStillHolds(t *testing.T) {
	if *saveFrom != "" {
		save(t, load(t, *saveFrom))
	}
	if found := breaks(released(t), load(t, "../..")); len(found) > 0 {
		t.Errorf("a program that was written against the release would break:\n%s", strings.Join(found, "\n"))
	}
}

func TestABreakIsFound(t *testing.T) {
	emptied := released(t)
	at := slices.IndexFunc(emptied.Packages, func(p *types.Package) bool { return p.Path() == module+"/harness" })
	emptied.Packages[at] = types.NewPackage(module+"/harness", "harness")
	if found := strings.Join(breaks(released(t), emptied), "\n"); !strings.Contains(found, "Scenario: removed") {
		t.Errorf("with package harness emptied, the breaks are:\n%s", found)
	}
}
