//go:build !cgo

package draplugin

import (
	"errors"
	"fmt"
	"os"
)

// Available says why this build has no stand-in.
func Available() error {
	return errors.New("this program was built without cgo, which go-nvml needs: install a C compiler and build it again with CGO_ENABLED=1")
}

// Main says that this build has no stand-in.
func Main([]string) int {
	fmt.Fprintln(os.Stderr, Available())
	return 1
}
