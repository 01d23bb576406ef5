package subjects

// Description says where a controller comes from, and how to install and run
// it. [New] turns it into a subject.
//
// The values of Files and Env, and Args and Ready, are Go templates with these functions:
//
//	{{port "NAME"}}  a port, which is the same wherever NAME is. Webhooks are sent to "webhook".
//	{{dir}}          the working directory, which holds Files
//	{{certDir}}      a folder with tls.crt, tls.key and ca.crt for the webhook server
//	{{kubeconfig}}   the subject's kubeconfig, which KUBECONFIG names too
type Description struct {
	// Name is the subject's name in --use, in schedules and in reports.
	Name string `yaml:"name"`
	// Module is the Go module from which versions and checkouts are built.
	// Without it, only a binary or an image can be run.
	Module string `yaml:"module,omitempty"`
	// Package is the main package, in full or as "./cmd/manager". The default is the module's root.
	Package string `yaml:"package,omitempty"`
	// Main is the source of a short Go program, for a module that is a library. It is
	// built against each version of the module, and reports label it a stand-in. It is not a template.
	Main string `yaml:"main,omitempty"`
	// Image is a repository, such as "registry.k8s.io/jobset/jobset", whose tags
	// are the module's versions. A release is pulled from it in preference to being built.
	Image string `yaml:"image,omitempty"`
	// ImagePaths are where to look for the binary in an image whose entry point is not it.
	ImagePaths []string `yaml:"imagePaths,omitempty"`

	// Install names kustomizations, folders of manifests and files in the module.
	// Their objects are applied with every webhook pointed at the subject. Left
	// out are workloads, APIServices, and kinds that the cluster does not serve,
	// such as cert-manager's.
	Install []string `yaml:"install,omitempty"`
	// Manifests is YAML that is installed in the same way, whatever the version.
	// It is how a subject with no module gets its CRDs.
	Manifests string `yaml:"manifests,omitempty"`
	// Skip names objects and single webhooks that are not to be installed.
	Skip []string `yaml:"skip,omitempty"`

	// Deployment names a Deployment among the manifests. The subject then runs as
	// its pod would: with its arguments, environment, mounted ConfigMaps and
	// Secrets, ports and readiness probe, in a sandbox that needs Linux. The
	// fields below add to that.
	Deployment string `yaml:"deployment,omitempty"`
	// Files are written before the subject starts, by their path in {{dir}}. An
	// absolute path puts the subject in a sandbox with files of its own, which needs Linux.
	Files map[string]string `yaml:"files,omitempty"`
	// Args are the command line.
	Args []string `yaml:"args,omitempty"`
	// Env is added to the environment.
	Env map[string]string `yaml:"env,omitempty"`
	// CertDir is the absolute path at which the subject insists on finding its
	// certificate. It has the effect of an absolute path in Files.
	CertDir string `yaml:"certDir,omitempty"`
	// Ports gives, by name, the ports on which the subject insists, such as
	// {webhook: 9443}. It then gets a network namespace of its own, which needs Linux.
	Ports map[string]int `yaml:"ports,omitempty"`
	// Isolate gives a network namespace to a subject that listens on every
	// interface. Where there can be none it runs without, and its log says so.
	Isolate bool `yaml:"isolate,omitempty"`
	// Ready is a URL that answers with success once the subject is ready, such as
	// http://127.0.0.1:{{port "health"}}/readyz. Its webhooks must answer too.
	Ready string `yaml:"ready,omitempty"`

	// Replicas is 1, the default, or 2 for a leader and a standby, which can fail over.
	Replicas int `yaml:"replicas,omitempty"`
	// Lease is the "namespace/name" of the Lease on which the subject elects its
	// leader. Two replicas need it, unless they run as a Deployment.
	Lease string `yaml:"lease,omitempty"`
}

// Settings change a built-in subject. One that the subject has no use for is an error.
type Settings struct {
	// FeatureGates are the subject's own, and not the API server's.
	FeatureGates map[string]bool `yaml:"featureGates,omitempty"`
	// Config is merged into the configuration file of Kueue or kube-scheduler, as
	// a JSON merge patch. Addresses, certificates and leader election stay wedge's.
	Config map[string]any `yaml:"config,omitempty"`
	// Integrations are the frameworks that Kueue manages beside "batch/job", such as "pod".
	Integrations []string `yaml:"integrations,omitempty"`
	// Controllers are those that kube-controller-manager runs, in place of its default ones.
	Controllers []string `yaml:"controllers,omitempty"`
	// Args go at the end of the command line.
	Args []string `yaml:"args,omitempty"`
	// Replicas is 1, the default, or 2 for a leader and a standby, which can fail over.
	Replicas int `yaml:"replicas,omitempty"`
}
