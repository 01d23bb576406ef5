package envtest

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/features"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

const loopback = "127.0.0.1"

// etcd has no TCP port. These are Unix sockets in the cluster's folder, where both
// servers run, so their paths are short however long TMPDIR is. etcd wants a colon in them.
const (
	clientSocket = "etcd:0"
	peerSocket   = "peers:0"
)

// serverCommand runs with env and none of wedge's environment, from which both servers would read settings.
func serverCommand(binary, dir string, env []string, args ...string) (process.Command, error) {
	binary, err := filepath.Abs(binary)
	return process.Command{Path: binary, Args: args, Dir: dir, Env: env, OwnEnv: true}, err
}

func newEtcd(binary, dir string) (*process.Process, error) {
	// This saves etcd about a quarter of its CPU time, for a few megabytes.
	env := []string{"GOGC=400", "GOMAXPROCS=1"}
	cmd, err := serverCommand(binary, dir, env,
		"--data-dir="+filepath.Join(dir, "data"),
		"--listen-client-urls=unix://"+clientSocket,
		"--advertise-client-urls=unix://"+clientSocket,
		"--listen-peer-urls=unix://"+peerSocket,
		"--unsafe-no-fsync=true",
		"--log-level=warn",
		// A lone member still waits out an election, a second by default.
		"--heartbeat-interval=40",
		"--election-timeout=200",
	)
	// Once the socket is there, a client's first request waits until etcd serves.
	return process.New(cmd, func(context.Context) error {
		_, err := os.Stat(filepath.Join(dir, clientSocket))
		return err
	}), err
}

func newAPIServer(binary, dir string, port int, spec clusters.Spec, admin *rest.Config) (*process.Process, error) {
	optional, err := featureFlags(spec)
	if err != nil {
		return nil, err
	}
	// GOGC=400 would save less than a tenth of the CPU time, and nearly double the memory.
	// Lanes fill the cores between them, and a second thread would mostly search for work.
	env := []string{"GOGC=200", "GOMAXPROCS=1"}
	cmd, err := serverCommand(binary, dir, env, append(optional,
		"--etcd-servers=unix://"+clientSocket,
		"--bind-address="+loopback,
		"--secure-port="+strconv.Itoa(port),
		"--cert-dir="+dir,
		"--tls-cert-file="+servingCert,
		"--tls-private-key-file="+servingKey,
		"--client-ca-file="+authorityFile,
		"--authorization-mode=RBAC",
		"--service-account-issuer="+admin.Host,
		"--service-account-key-file="+tokenSignerKey,
		"--service-account-signing-key-file="+tokenSignerKey,
		"--service-cluster-ip-range=10.0.0.0/24",
		"--allow-privileged=true",
		// No controller is there to make service accounts or to lift a new node's taint.
		"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
		// Left to itself the API server looks for a default route, which a machine may lack.
		"--advertise-address="+loopback,
		"--endpoint-reconciler-type=none",
		"--enable-priority-and-fairness=false",
		"--profiling=false",
	)...)
	if err != nil {
		return nil, err
	}
	client, err := discovery.NewDiscoveryClientForConfig(admin)
	if err != nil {
		return nil, err
	}
	return process.New(cmd, func(ctx context.Context) error {
		for _, path := range []string{"/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system"} {
			// A starting API server asks for a retry in five seconds, which client-go would wait out.
			if err := client.RESTClient().Get().AbsPath(path).MaxRetries(0).Do(ctx).Error(); err != nil {
				return err
			}
		}
		return nil
	}), nil
}

func featureFlags(spec clusters.Spec) (flags []string, err error) {
	wanted, err := features.For(spec)
	if err != nil {
		return nil, err
	}
	if len(wanted.APIs) > 0 {
		flags = append(flags, "--runtime-config="+strings.Join(wanted.APIs, "=true,")+"=true")
	}
	for _, gate := range slices.Sorted(maps.Keys(wanted.Gates)) {
		flags = append(flags, fmt.Sprintf("--feature-gates=%s=%t", gate, wanted.Gates[gate]))
	}
	return flags, nil
}
