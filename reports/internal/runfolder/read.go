package runfolder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Read reads a run from its folder, or from those of its shards. A folder
// without a run of its own stands for the run folders directly inside it. Read
// takes no lock, so it can look at a run that is under way.
func Read(dirs ...string) (*Records, error) {
	if len(dirs) == 0 {
		return nil, errors.New("no run folder was given")
	}
	var parts []*contents
	for _, given := range dirs {
		for _, dir := range runFolders(given) {
			c, err := readFolder(dir, parse)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", dir, err)
			}
			parts = append(parts, c)
		}
	}
	return merge(parts)
}

func hasRun(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, journalFile))
	return err == nil
}

func runFolders(dir string) []string {
	var inside []string
	if !hasRun(dir) {
		entries, _ := os.ReadDir(dir) // readFolder says what is wrong with dir
		for _, e := range entries {
			if sub := filepath.Join(dir, e.Name()); hasRun(sub) {
				inside = append(inside, sub)
			}
		}
	}
	if inside == nil {
		return []string{dir}
	}
	return inside
}

func readFolder(dir string, parse func(io.Reader) (*contents, error)) (*contents, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no such folder: %w", ErrNoRun)
	} else if err == nil && !info.IsDir() {
		return nil, errors.New("not a folder: give the folder that --out named")
	}
	f, err := os.Open(filepath.Join(dir, journalFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w (it has no %s)", ErrNoRun, journalFile)
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	c, err := parse(f)
	if err != nil {
		return nil, err
	}
	c.dir = dir
	return c, nil
}
