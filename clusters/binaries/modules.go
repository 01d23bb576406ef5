package binaries

import (
	"context"
	"fmt"
	goversion "go/version"
	"path"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/wedge-k8s/wedge/clusters"
)

const scratchModule = "wedge.build"

// modules builds a program from its Go module. `go install` refuses a module
// that has replace lines, so the program is built as a tool of a scratch module.
type modules struct {
	goTool   goTool
	cache    *cache
	progress *progress
}

func (*modules) String() string { return "its Go module" }

func (m *modules) has(ctx context.Context, program clusters.Program, version string) error {
	if program.Module == "" {
		return errNotOffered
	}
	found, err := m.goTool.query(ctx, program.Module, tag(version))
	if err == nil && found != tag(version) {
		return fmt.Errorf("%s is not a version of %s, but names %s", tag(version), program.Module, found)
	}
	return err
}

func (m *modules) latest(ctx context.Context, program clusters.Program) (string, error) {
	if program.Module == "" {
		return "", errNotOffered
	}
	return m.goTool.query(ctx, program.Module, "latest")
}

func (m *modules) get(ctx context.Context, program clusters.Program, version, work, output string) (string, error) {
	// Programs and versions of one module share most packages. One after the other, they compile them once.
	unlock, err := m.cache.lock(ctx, key("building-"+program.Module))
	if err != nil {
		return "", err
	}
	defer unlock()
	defer m.progress.during(fmt.Sprintf("building %s %s from %s", program.Name, version, program.Module), "this happens once, and can take several minutes")()

	if err := m.writeScratch(ctx, program, tag(version), work); err != nil {
		return "", err
	}
	pin := Pin{Program: program, Version: version}
	origin := fmt.Sprintf("Go module %s@%s", program.Module, tag(version))
	if program.Main != "" {
		return origin + " under " + describeMain(program), m.goTool.buildMain(ctx, pin, work, output)
	}
	return origin, m.goTool.build(ctx, pin, work, work, output, nil, "-mod=mod")
}

func (m *modules) writeScratch(ctx context.Context, program clusters.Program, version, dir string) error {
	if _, err := m.goTool.run(ctx, dir, nil, "mod", "init", scratchModule); err != nil {
		return err
	}
	edits := []string{"mod", "edit", "-require=" + program.Module + "@" + version}
	if program.Main == "" {
		edits = append(edits, "-tool="+program.Package)
	}
	upstream, err := m.goTool.goMod(ctx, program.Module, version)
	if err != nil {
		return err
	}
	// go fetches a newer toolchain only when the main module asks for one.
	own, err := m.goTool.run(ctx, dir, nil, "list", "-m", "-f", "go{{.GoVersion}}")
	if err != nil {
		return err
	}
	if upstream.Go != nil && goversion.Compare("go"+upstream.Go.Version, strings.TrimSpace(string(own))) > 0 {
		edits = append(edits, "-go="+upstream.Go.Version)
	}
	if program.Module == kubernetesModule {
		edits = append(edits, kubernetesEdits(upstream, version)...)
	}
	_, err = m.goTool.run(ctx, dir, nil, edits...)
	return err
}

// kubernetesEdits points each staging module, which Kubernetes's go.mod finds in
// a folder that its module does not include, at where the same source is published.
func kubernetesEdits(upstream *modfile.File, version string) []string {
	var edits []string
	for _, r := range upstream.Replace {
		target := r.New
		if modfile.IsDirectoryPath(target.Path) {
			target = stagingModule(r.Old.Path, target.Path, version)
		}
		edits = append(edits, "-replace="+r.Old.Path+"="+target.String())
	}
	// The runtime then behaves as under the Go that this release was written for.
	if upstream.Go != nil {
		if parts := strings.Split(upstream.Go.Version, "."); len(parts) >= 2 {
			edits = append(edits, "-godebug=default=go"+parts[0]+"."+parts[1])
		}
	}
	return edits
}

// stagingModule is v0.x.y of the module's own repository for a release v1.x.y.
// A commit is not published there, so it is that folder of Kubernetes's repository.
func stagingModule(name, folder, version string) module.Version {
	if !module.IsPseudoVersion(version) {
		return module.Version{Path: name, Version: "v0" + strings.TrimPrefix(version, "v1")}
	}
	when, _ := module.PseudoVersionTime(version)
	commit, _ := module.PseudoVersionRev(version)
	return module.Version{Path: path.Join(kubernetesModule, folder), Version: module.PseudoVersion("v0", "", when, commit)}
}
