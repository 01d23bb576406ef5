package clusters

import (
	"context"
	"io"

	"k8s.io/client-go/rest"
)

// Subject is an upstream program and the way to run it against a cluster.
type Subject struct {
	Program Program
	// Install prepares the cluster for the site's binary and returns the
	// subject, not yet started. In an upgrade it is called again, on a cluster
	// that another version has used, so it must update what it finds there.
	Install func(ctx context.Context, site Site) (Instance, error)
	// PerNode marks a program that serves one node. Each trial then installs one
	// of its own, which its workload starts, and trials may share a control plane.
	PerNode bool
	// OnNode takes the place of a per-node subject in a cluster with real nodes,
	// and serves one of those. Its helpers must be among this subject's.
	OnNode *Subject
	// Skew is how many minor versions a part of Kubernetes may lag behind the API
	// server. It is zero for a program that is not versioned with Kubernetes.
	Skew int
	// Replaces names what a full cluster must not run itself while this subject
	// does: controllers of kube-controller-manager, or "kube-scheduler".
	Replaces []string
	// Inotify is how many inotify instances the running subject takes, of the few
	// that Linux allows each user. See [InotifyInstances].
	Inotify int
	// Check, if set, tries whether this machine can run the subject. Its error
	// gives the reason and the way out.
	Check func(ctx context.Context) error
	// Helpers are functions that run in a child copy of the running executable,
	// by name. Each returns its exit status.
	Helpers map[string]func(args []string) int
	// With, if set, returns the subject as a user's stack runs it. Its error begins with
	// the key that it cannot take, as in "config: …". Without it, a stack can give only arguments.
	With func(Overrides) (Subject, error)
}

// Overrides are a user's settings for a subject, which go over a scenario's.
type Overrides struct {
	FeatureGates map[string]bool
	// Config is a JSON merge patch of the subject's configuration file.
	Config map[string]any
	Args   []string
}

// Site is where a subject is to run.
type Site struct {
	Cluster Cluster
	Binary  Binary
	// Proxy reaches the API server through the proxy, as this subject.
	// Kubeconfig is a file that says the same.
	Proxy      *rest.Config
	Kubeconfig string
	// Dir is an empty folder with a short path, removed after [Instance.Close].
	Dir string
	// Args go at the end of the subject's command line.
	Args []string
	// Log takes everything that the subject prints. It is safe for concurrent use.
	Log io.Writer
	// Node is the name of the node that a per-node subject serves.
	Node string
	// Act, for a per-node subject, does something in the world outside the API
	// server as the named actor. The timeline records it, and a schedule can hold it.
	Act func(ctx context.Context, actor, name string, do func() error) error
}

// Instance is an installed subject. Its methods are safe for concurrent use.
type Instance interface {
	// Start runs the subject and returns once it is ready for work. It may be
	// called again after Stop. The context bounds the wait, not the process.
	Start(ctx context.Context) error
	// Stop kills the subject without warning and returns once it is gone.
	Stop()
	// Err is nil unless the subject ended without being told to. Then it gives
	// the command line and the last lines of the log.
	Err() error
	// Close stops the subject and whatever was started for it.
	Close() error
}

// Replicated is an [Instance] that runs as a leader and a standby.
type Replicated interface {
	// Failover kills the leader. It returns once the standby leads and the first
	// is back as the standby. Webhooks keep answering meanwhile.
	Failover(ctx context.Context) error
}

// Configured is an [Instance] that can say how it is run.
type Configured interface {
	// Configuration returns the command line, with its environment, and the text
	// of each configuration file by name. They hold no credentials, and the
	// subject's folder is written as $DIR.
	Configuration() (commandLine string, files map[string]string)
}
