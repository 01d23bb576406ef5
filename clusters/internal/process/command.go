// Package process runs programs that never outlive wedge, and says what went
// wrong when one of them ends by itself.
package process

import (
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"al.essio.dev/pkg/shellescape"
)

// Command is a program and what it is started with.
type Command struct {
	// Name, if set, is what errors call the program.
	Name string
	Path string
	Args []string
	// Env is added to wedge's own environment, from which every variable that
	// could point a program at the user's cluster is taken out first.
	Env []string
	// OwnEnv says that Env is the whole environment.
	OwnEnv bool
	Dir    string
	// Log, if set, takes standard output and standard error.
	Log io.Writer
	// Attr, if set, asks for namespaces or credentials. The process group and
	// the signal on the parent's death are this package's to set.
	Attr *syscall.SysProcAttr
}

// String returns a line that can be pasted into a shell.
func (c Command) String() string {
	var words []string
	if c.Dir != "" {
		words = append(words, "cd", shellescape.Quote(c.Dir), "&&")
	}
	for _, variable := range c.Env {
		name, value, _ := strings.Cut(variable, "=")
		words = append(words, name+"="+shellescape.Quote(value))
	}
	return strings.Join(append(words, shellescape.QuoteCommand(append([]string{c.Path}, c.Args...))), " ")
}

func (c Command) environment() []string {
	if c.OwnEnv {
		// To os/exec, nil would mean wedge's own.
		return append([]string{}, c.Env...)
	}
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "KUBE") || strings.HasPrefix(variable, "ETCD_")
	})
	return append(inherited, c.Env...)
}
