// Package nvmlfuncs names NVML's functions and, with cgo, defines them.
//
// go-nvml leaves them undefined and counts on lazy binding. But a program binds
// every function at launch if its toolchain is hardened, or if anything in it
// imports package plugin, as kubectl's libraries do. It would then not start at
// all. So whatever imports go-nvml imports this package too, whose definitions
// forward each call to the NVML that is loaded by then.
package nvmlfuncs

import (
	_ "embed"
	"strings"
)

//go:embed functions.h
var functions string

// Names returns the name of every function that go-nvml calls.
func Names() []string {
	return strings.Fields(strings.NewReplacer("F(nvml", "nvml", ")", "").Replace(functions))
}
