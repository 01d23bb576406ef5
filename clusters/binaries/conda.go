package binaries

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

// conda takes Kubernetes's programs from conda-forge, through whichever client is on the PATH.
type conda struct {
	cache    *cache
	progress *progress

	mu sync.Mutex
	// searched holds each package's versions, and unreachable why there was no answer.
	searched    map[string][]string
	unreachable error
}

func (*conda) String() string { return "conda-forge" }

// condaPackage returns the package that holds the program. conda-forge's etcd is too old to use.
func condaPackage(program clusters.Program) (string, error) {
	if program.Module == kubernetesModule {
		switch path.Base(program.Package) {
		case "kube-apiserver", "kube-controller-manager", "kube-scheduler":
			return "kubernetes-server", nil
		case "kubelet", "kube-proxy", "kubeadm":
			return "kubernetes-node", nil
		case "kubectl":
			return "kubernetes-client", nil
		}
	}
	return "", errNotOffered
}

func condaCommand(verb string, args ...string) (process.Command, error) {
	for _, client := range []string{"micromamba", "mamba", "conda"} {
		if found, err := exec.LookPath(client); err == nil {
			return process.Command{
				Path: found,
				Args: append([]string{verb, "--override-channels", "-c", "conda-forge"}, args...),
				// The environment is thrown away, so it must not be listed among the user's.
				Env: []string{"CONDA_REGISTER_ENVS=false", "MAMBA_REGISTER_ENVS=false"},
			}, nil
		}
	}
	return process.Command{}, errNotOffered
}

func (c *conda) versions(ctx context.Context, program clusters.Program) ([]string, error) {
	pkg, err := condaPackage(program)
	if err != nil {
		return nil, err
	}
	search, err := condaCommand("search", "--json", pkg)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if versions, ok := c.searched[pkg]; ok || c.unreachable != nil {
		return versions, c.unreachable
	}
	// The clients' own defaults retry a dead server for minutes.
	search.Env = append(search.Env, "CONDA_REMOTE_CONNECT_TIMEOUT_SECS=4", "CONDA_REMOTE_MAX_RETRIES=0",
		"MAMBA_REMOTE_CONNECT_TIMEOUT_SECS=4", "MAMBA_REMOTE_MAX_RETRIES=0")
	out, err := runTool(ctx, search)
	if err != nil {
		if ctx.Err() == nil {
			c.unreachable = err
		}
		return nil, err
	}
	versions, err := parseSearch(out, pkg)
	if err != nil {
		return nil, err
	}
	if c.searched == nil {
		c.searched = map[string][]string{}
	}
	c.searched[pkg] = versions
	return versions, nil
}

// parseSearch reads micromamba's form of the answer and conda's, and returns its versions in order.
func parseSearch(out []byte, pkg string) ([]string, error) {
	type build struct{ Version string }
	var mamba struct{ Result struct{ Pkgs []build } }
	var conda map[string][]build
	if json.Unmarshal(out, &conda) != nil {
		if err := json.Unmarshal(out, &mamba); err != nil {
			return nil, fmt.Errorf("reading the answer to a search: %w", err)
		}
	}
	var versions []string
	for _, b := range append(mamba.Result.Pkgs, conda[pkg]...) {
		if semver.IsValid(tag(b.Version)) {
			versions = append(versions, tag(b.Version))
		}
	}
	semver.Sort(versions)
	return slices.Compact(versions), nil
}

func (c *conda) has(ctx context.Context, program clusters.Program, version string) error {
	versions, err := c.versions(ctx, program)
	if err == nil && !slices.Contains(versions, tag(version)) {
		return errors.New("it does not have this version")
	}
	return err
}

// latest is left to the other sources: conda-forge lags behind upstream.
func (*conda) latest(context.Context, clusters.Program) (string, error) { return "", errNotOffered }

func (c *conda) get(ctx context.Context, program clusters.Program, version, work, output string) (string, error) {
	pkg, err := condaPackage(program)
	if err != nil {
		return "", err
	}
	spec := pkg + "==" + strings.TrimPrefix(version, "v")
	prefix := filepath.Join(work, "env")
	create, err := condaCommand("create", "--yes", "--no-deps", "--prefix", prefix, spec)
	if err != nil {
		return "", err
	}
	// The clients' package caches do not bear two installations of one package at once.
	unlock, err := c.cache.lock(ctx, key("conda"))
	if err != nil {
		return "", err
	}
	defer unlock()
	defer c.progress.during(fmt.Sprintf("installing %s %s from conda-forge", program.Name, version), "this happens once")()
	if _, err := runTool(ctx, create); err != nil {
		return "", err
	}
	// A copy, since the installed file is a hard link into the client's own cache.
	return "conda-forge " + spec, copyExecutable(filepath.Join(prefix, "bin", path.Base(program.Package)), output)
}
