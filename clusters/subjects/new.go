package subjects

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/sandbox"
	"github.com/wedge-k8s/wedge/clusters/manifests"
)

// managerInotify is how many inotify instances a manager of controller-runtime takes
// to watch certificates. It is the most that Kueue was seen to hold.
const managerInotify = 3

// New returns the subject that d describes. It reads no file and starts nothing.
// Each line of its error begins with the key that is at fault.
func New(d Description) (clusters.Subject, error) {
	if err := d.validate(); err != nil {
		return clusters.Subject{}, err
	}
	subject := clusters.Subject{
		Program: d.program(),
		Inotify: managerInotify * d.replicas(),
		Helpers: Helpers(),
	}
	switch {
	case d.needsMachine():
		subject.Check = sandbox.CheckMachine
	case d.needsNetwork():
		subject.Check = sandbox.Check
	}
	canIsolate := checkOnce(sandbox.Check)
	subject.Install = func(ctx context.Context, site clusters.Site) (clusters.Instance, error) {
		objects, err := d.objects(site.Binary)
		if err != nil {
			return nil, err
		}
		return install(ctx, installation{Description: d, site: site, objects: objects, canIsolate: canIsolate})
	}
	return subject, nil
}

// Helpers returns the [clusters.Subject.Helpers] of every subject that this package makes.
func Helpers() map[string]func(args []string) int { return sandbox.Helpers() }

// checkOnce remembers the answer to a check of this machine.
func checkOnce(check func(context.Context) error) func() error {
	return sync.OnceValue(func() error { return check(context.Background()) })
}

func (d Description) program() clusters.Program {
	program := clusters.Program{
		Name: d.Name, Module: d.Module, Package: d.Package, Main: d.Main, Image: d.Image, ImagePaths: d.ImagePaths,
		Manifests: d.Install, Kustomize: len(d.Install) > 0,
	}
	if !isWithin(d.Package, d.Module) {
		program.Package = path.Join(d.Module, d.Package)
	}
	return program
}

func isWithin(pkg, module string) bool { return strings.HasPrefix(pkg+"/", module+"/") }

func (d Description) replicas() int { return max(d.Replicas, 1) }

// needsMachine reports whether the subject needs files of its own at absolute paths.
func (d Description) needsMachine() bool {
	return d.Deployment != "" || d.CertDir != "" || slices.ContainsFunc(slices.Collect(maps.Keys(d.Files)), path.IsAbs)
}

// needsNetwork reports whether the subject has a port that it does not let wedge choose.
func (d Description) needsNetwork() bool {
	ready, err := d.sampleReady()
	return len(d.Ports) > 0 || err == nil && ready.port != samplePort
}

func (d Description) validate() error {
	var faults []error
	fault := func(key string, err error) {
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", key, err))
		}
	}
	require := func(ok bool, key, otherwise string) {
		if !ok {
			fault(key, errors.New(otherwise))
		}
	}
	require(len(validation.IsDNS1123Label(d.Name)) == 0 && len(d.Name) <= 50, "name", "it must be at most 50 lower-case letters, digits and dashes")
	if d.Module == "" {
		require(d.Package == "", "package", "it needs a module")
		require(len(d.Install) == 0, "install", "its paths are in a module, and none is named; give the objects under manifests instead")
	} else {
		fault("module", module.CheckImportPath(d.Module))
		require(isWithin(d.program().Package, d.Module), "package", "it must be in the module")
		fault("package", module.CheckImportPath(d.program().Package))
	}
	if d.Main != "" {
		require(d.Package == "", "package", "it does not go with main, which is the program")
		require(d.Image == "", "image", "it does not go with main, which is always built")
		fault("main", checkMain(d.Main, d.Module))
	}
	for i, file := range d.Install {
		require(filepath.IsLocal(file), fmt.Sprintf("install[%d]", i), "it must be a path within the module")
	}
	_, err := manifests.Decode([]byte(d.Manifests))
	fault("manifests", err)
	require(d.Deployment == "" || len(d.Install) > 0 || d.Manifests != "", "deployment", "it must be among install or manifests, and both are empty")

	for _, name := range slices.Sorted(maps.Keys(d.Files)) {
		require(filepath.IsLocal(strings.TrimPrefix(name, "/")), "files."+name, "its path must not be empty or lead upwards")
		fault("files."+name, checkTemplate(d.Files[name]))
	}
	for i, arg := range d.Args {
		fault(fmt.Sprintf("args[%d]", i), checkTemplate(arg))
	}
	for _, name := range slices.Sorted(maps.Keys(d.Env)) {
		require(len(validation.IsRelaxedEnvVarName(name)) == 0, "env."+name, "it is not the name of a variable")
		require(name != "KUBECONFIG", "env."+name, "wedge sets it, so that the subject reaches no other cluster")
		fault("env."+name, checkTemplate(d.Env[name]))
	}
	require(d.CertDir == "" || path.IsAbs(d.CertDir), "certDir", "it must be an absolute path")
	for _, name := range slices.Sorted(maps.Keys(d.Ports)) {
		require(len(validation.IsValidPortNum(d.Ports[name])) == 0, "ports."+name, "it must be from 1 to 65535")
	}
	if d.Ready != "" {
		_, err := d.sampleReady()
		fault("ready", err)
	}

	fault("replicas", checkReplicas(d.Replicas))
	require(d.Replicas < 2 || d.Lease != "" || d.Deployment != "", "lease", "two replicas need it, to tell which one leads")
	require(d.Lease == "" || d.lease().Namespace != "" && d.lease().Name != "", "lease", "its form is namespace/name")
	return errors.Join(faults...)
}

func checkReplicas(count int) error {
	if count < 0 || count > 2 {
		return errors.New("there can be 1 or 2")
	}
	return nil
}

func (d Description) lease() types.NamespacedName {
	namespace, name, _ := strings.Cut(d.Lease, "/")
	return types.NamespacedName{Namespace: namespace, Name: name}
}

// sampleReady returns the readiness probe as it would be if wedge chose samplePort for every port.
func (d Description) sampleReady() (probe, error) {
	address, err := sampleVariables().render(d.Ready)
	if err != nil {
		return probe{}, err
	}
	return parseProbe(address)
}
