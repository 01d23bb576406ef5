package nvml

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/wedge-k8s/wedge/fakes/internal/nvmlfuncs"
)

const libraryName = "libnvidia-ml.so.1"

//go:embed library/nvml.c
var source string

// Library is a compiled libnvidia-ml.so.1. It can serve any number of roots.
type Library struct{ code []byte }

// Compile builds the library with the machine's C compiler, which is cc unless
// the environment's CC names another. It takes a fraction of a second.
func Compile(ctx context.Context) (*Library, error) {
	compiler := strings.Fields(os.Getenv("CC"))
	if len(compiler) == 0 {
		compiler = []string{"cc"}
	}
	if _, err := exec.LookPath(compiler[0]); err != nil {
		return nil, fmt.Errorf("the fake %s needs a C compiler: install gcc or clang, or name one in CC: %w", libraryName, err)
	}
	dir, err := os.MkdirTemp("", "wedge-brief-nvml-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, libraryName)
	cmd := exec.CommandContext(ctx, compiler[0], append(compiler[1:], "-shared", "-fPIC", "-o", path, "-x", "c", "-", "-ldl")...)
	cmd.Stdin = bytes.NewReader(completeSource())
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compiling the fake %s needs a working C compiler and the C library's headers: %s: %w\n%s", libraryName, cmd, err, output)
	}
	code, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return &Library{code}, nil
}

// completeSource has every function that the source lacks answer "not
// supported", since a call to a missing one would kill the caller.
func completeSource() []byte {
	complete := []byte(source)
	for _, name := range nvmlfuncs.Names() {
		if !strings.Contains(source, name+"(") {
			complete = fmt.Appendf(complete, "int %s(void) { return NOT_SUPPORTED; }\n", name)
		}
	}
	return complete
}
