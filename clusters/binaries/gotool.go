package binaries

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

// queryDeadline allows for a proxy that must first fetch a commit itself.
const queryDeadline = 45 * time.Second

// goTool runs the go command, which brings the user's proxies, credentials and checksum database.
type goTool struct {
	cache *cache
	// proxiesOnly keeps go from falling back from a proxy to upstream's own hosts.
	proxiesOnly bool
}

// moduleInfo is the answer of `go list -m -json` and `go mod download -json`.
type moduleInfo struct{ Version, GoMod, Dir, Error string }

func (g goTool) run(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return nil, errors.New("the go command is not on the PATH: install Go from https://go.dev/dl")
	}
	env = append([]string{"GOWORK=off", "CGO_ENABLED=0", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GIT_TERMINAL_PROMPT=0"}, env...)
	if g.proxiesOnly {
		setting, err := runTool(ctx, process.Command{Path: path, Args: []string{"env", "GOPROXY"}, Dir: dir})
		if err != nil {
			return nil, err
		}
		// The command line of a go that cannot be started is shown, and a proxy's address may hold a password.
		if proxies, ok := strings.CutSuffix(strings.TrimSpace(string(setting)), ",direct"); ok && !strings.Contains(proxies, "@") {
			env = append(env, "GOPROXY="+proxies)
		}
	}
	return runTool(ctx, process.Command{Path: path, Args: args, Dir: dir, Env: env})
}

// newerGo adds the way out to the error of a go that is too old and may not replace itself.
func newerGo(err error) error {
	if err != nil && strings.Contains(err.Error(), "GOTOOLCHAIN=local") {
		return fmt.Errorf("it needs a newer Go: install one, or set GOTOOLCHAIN=auto to let go download it\n%w", err)
	}
	return err
}

// ask runs a command that answers about one module. It runs in a module of its
// own, since the cache may lie within the user's.
func (g goTool) ask(ctx context.Context, args ...string) (moduleInfo, error) {
	var info moduleInfo
	var out []byte
	err := g.cache.withWork(ctx, key("asking", args...), func(dir string) (err error) {
		if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module "+scratchModule+"\n"), 0o644); err != nil {
			return err
		}
		out, err = g.run(ctx, dir, nil, args...)
		return err
	})
	decodeErr := json.Unmarshal(out, &info)
	switch {
	case err != nil && info.Error != "":
		return info, newerGo(errors.New(info.Error))
	case err != nil:
		return info, err
	}
	return info, decodeErr
}

// list asks for the version itself, because a proxy's list of versions may lack some that it serves.
func (g goTool) list(ctx context.Context, module, query string) (moduleInfo, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, queryDeadline, fmt.Errorf("no answer about %s@%s in %s", module, query, queryDeadline))
	defer cancel()
	info, err := g.ask(ctx, "list", "-m", "-mod=mod", "-json", module+"@"+query)
	if err != nil {
		// What go said is the whole cause.
		if _, said, ok := strings.Cut(err.Error(), "\n    go: "); ok {
			return info, newerGo(errors.New(said))
		}
	}
	return info, err
}

// query returns the version that a version, a commit or "latest" stands for.
func (g goTool) query(ctx context.Context, module, query string) (string, error) {
	info, err := g.list(ctx, module, query)
	return info.Version, err
}

func (g goTool) goMod(ctx context.Context, module, query string) (*modfile.File, error) {
	info, err := g.list(ctx, module, query)
	if err != nil {
		return nil, err
	}
	if info.GoMod == "" {
		return nil, fmt.Errorf("the go.mod of %s@%s is not served", module, info.Version)
	}
	data, err := os.ReadFile(info.GoMod)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(module+"/go.mod", data, nil)
}

// download returns the folder of a module's source.
func (g goTool) download(ctx context.Context, module, version string) (string, error) {
	if _, err := g.list(ctx, module, version); err != nil {
		return "", err
	}
	info, err := g.ask(ctx, "mod", "download", "-json", module+"@"+version)
	return info.Dir, err
}

// build compiles without debugging information, which saves much of the time.
// Its temporary files go into work, so that an interrupted build leaves none elsewhere.
func (g goTool) build(ctx context.Context, pin Pin, dir, work, output string, env []string, flags ...string) error {
	link := "-s -w"
	if pin.Program.Module == kubernetesModule {
		link += kubernetesStamp(tag(pin.Version))
	}
	args := slices.Concat([]string{"build"}, flags,
		[]string{"-buildvcs=false", "-trimpath", "-gcflags=all=-dwarf=false", "-ldflags=" + link, "-o", output, pin.Program.Package})
	// A compiler that collects its garbage less often takes about a third less CPU time.
	_, err := g.run(ctx, dir, append(env, "GOTMPDIR="+work, "GOGC=400", "GOMEMLIMIT=3GiB"), args...)
	return newerGo(err)
}

// buildCheckout builds with the checkout's own replacements, vendor folder and workspace, and changes nothing in it.
func (g goTool) buildCheckout(ctx context.Context, pin Pin, work, output string) error {
	env := []string{"GOFLAGS=-buildvcs=false"}
	if workspace := filepath.Join(pin.location, "go.work"); fileExists(workspace) {
		env = append(env, "GOWORK="+workspace)
	}
	if pin.Program.Main != "" {
		return g.buildMainInCheckout(ctx, pin, work, output, env)
	}
	return g.build(ctx, pin, pin.location, work, output, env)
}

// kubernetesStamp returns the linker flags that tell Kubernetes its version, which decides its feature gates and APIs.
func kubernetesStamp(version string) string {
	major, minor, _ := strings.Cut(strings.TrimPrefix(semver.MajorMinor(version), "v"), ".")
	var flags strings.Builder
	for _, pkg := range []string{"k8s.io/component-base/version", "k8s.io/client-go/pkg/version"} {
		fmt.Fprintf(&flags, " -X %[1]s.gitVersion=%s -X %[1]s.gitMajor=%[3]s -X %[1]s.gitMinor=%[4]s", pkg, version, major, minor)
	}
	return flags.String()
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
