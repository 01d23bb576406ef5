package subjects

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"strconv"
)

// checkMain finds, without a build, the faults that keep a main from testing a library.
func checkMain(source, library string) error {
	if library == "" {
		return errors.New("it needs a module, which is the library under test")
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return fmt.Errorf("it is not Go: %w", err)
	}
	if file.Name.Name != "main" {
		return errors.New("its package must be main")
	}
	for _, imported := range file.Imports {
		if path, err := strconv.Unquote(imported.Path.Value); err == nil && isWithin(path, library) {
			return nil
		}
	}
	return fmt.Errorf("it imports nothing of %s, so every version would be the same program", library)
}
