package clusters

// Program says where the versions of an upstream program come from.
type Program struct {
	// Name is the program's name in --use and in reports.
	Name string
	// Module is the Go module that holds the program, and Package its main
	// package. Both are empty for a program that only a file or an image can supply.
	Module, Package string
	// Main, if set, is the source of a main package that takes the place of Package.
	// Module is then a library, and each binary is a stand-in built against one version of it.
	Main string
	// Manifests are files and folders of the module, such as its CRDs, that are
	// kept beside each binary so that they are always of the binary's version.
	Manifests []string
	// Kustomize says that a kustomization among Manifests is built. Its folder is
	// then kept with nothing in it but the result.
	Kustomize bool
	// Image is a repository of upstream's images whose tags are the program's versions.
	Image string
	// Distributions gives, by their names in --use, the Go modules of products that
	// are built on the program. A release of one stands for the version that it requires.
	Distributions map[string]string
	// ImagePaths are where to look for the binary in an image whose entry point is not it.
	ImagePaths []string
}

// Binary is one build of a program, ready to run.
type Binary struct {
	// Name is the program's name.
	Name string
	// Version is the release or commit, as far as it is known.
	Version string
	// Path is the executable.
	Path string
	// Manifests is a folder that holds the program's manifests, each at its path in the module.
	Manifests string
	// Source says where the binary came from, and holds no local path.
	Source string
	// SHA256 is the executable's digest in hex.
	SHA256 string
	// StandIn marks a program that plays the part of upstream's: wedge's own, or one built from [Program.Main].
	StandIn bool
}

// StandIn is the version that names a subject's stand-in. Its binary is the
// running executable, and the subject starts it as one of its [Subject.Helpers].
const StandIn = "stand-in"
