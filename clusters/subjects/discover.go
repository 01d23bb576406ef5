package subjects

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/wedge-k8s/wedge/clusters/internal/kustomize"
	"github.com/wedge-k8s/wedge/clusters/internal/pod"
	"github.com/wedge-k8s/wedge/clusters/manifests"
)

// Discover describes the controller whose checkout is dir, by the conventions of
// kubebuilder and its kin. It is a first draft for a person to check. Install and
// Deployment stay empty if no manifests with a Deployment are found.
func Discover(dir string) (Description, error) {
	goMod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return Description{}, fmt.Errorf("a controller's checkout has a go.mod: %w", err)
	}
	d := Description{Module: modfile.ModulePath(goMod)}
	if d.Module == "" {
		return d, errors.New("go.mod names no module")
	}
	unversioned, _, _ := module.SplitPathVersion(d.Module)
	d.Name = strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(path.Base(unversioned)))
	d.Package, err = findMain(dir, d.Name)
	if err != nil {
		return Description{}, err
	}
	if err := d.findManifests(dir); err != nil {
		return Description{}, err
	}
	return d, nil
}

// findMain returns the main package as Description.Package has it.
func findMain(dir, name string) (string, error) {
	checkout := os.DirFS(dir)
	var candidates []string
	for _, pattern := range []string{".", "cmd", "cmd/" + name, "cmd/manager", "cmd/*controller*", "cmd/*operator*", "cmd/*manager*", "cmd/*"} {
		matches, _ := fs.Glob(checkout, pattern)
		candidates = append(candidates, matches...)
	}
	for _, candidate := range candidates {
		pkg, err := build.ImportDir(filepath.Join(dir, candidate), 0)
		switch {
		case err != nil || !pkg.IsCommand():
		case candidate == ".":
			return "", nil
		default:
			return "./" + candidate, nil
		}
	}
	return "", errors.New("there is no main package in the checkout's root, in cmd or in a folder of cmd")
}

// findManifests takes the likeliest place that holds a Deployment.
func (d *Description) findManifests(dir string) error {
	for _, candidate := range manifestCandidates(dir) {
		objects, err := load(filepath.Join(dir, candidate))
		if err != nil && kustomize.IsKustomization(filepath.Join(dir, candidate)) && path.Base(candidate) == "default" {
			// Any other would be only a part of what this one installs.
			return fmt.Errorf("%s: %w", candidate, err)
		}
		deployments := pod.Deployments(objects)
		if len(deployments) == 0 {
			continue
		}
		isController := func(o *unstructured.Unstructured) bool {
			return strings.Contains(o.GetName(), "controller") || strings.HasSuffix(o.GetName(), "operator")
		}
		d.Install = []string{candidate}
		d.Deployment = deployments[max(slices.IndexFunc(deployments, isController), 0)].GetName()
		return nil
	}
	return nil
}

// manifestCandidates returns the kustomizations in the usual folders, the most complete first, and then those folders themselves.
func manifestCandidates(dir string) []string {
	var kustomizations, plain []string
	for _, top := range []string{"config", "manifests", "deploy"} {
		for _, pattern := range []string{top, top + "/*", top + "/*/*"} {
			matches, _ := fs.Glob(os.DirFS(dir), pattern)
			kustomizations = append(kustomizations, matches...)
		}
		plain = append(plain, top)
	}
	kustomizations = slices.DeleteFunc(kustomizations, func(folder string) bool { return !kustomize.IsKustomization(filepath.Join(dir, folder)) })
	preference := map[string]int{"default": 3, "standalone": 2, "base": 1}
	slices.SortStableFunc(kustomizations, func(a, b string) int { return cmp.Compare(preference[path.Base(b)], preference[path.Base(a)]) })
	return append(kustomizations, plain...)
}

func load(folder string) ([]*unstructured.Unstructured, error) {
	if !kustomize.IsKustomization(folder) {
		return manifests.ReadDir(folder)
	}
	built, err := kustomize.Build(folder)
	if err != nil {
		return nil, err
	}
	return manifests.Decode(built)
}
