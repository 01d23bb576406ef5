package remote

import (
	"maps"

	"github.com/wedge-k8s/wedge/clusters/internal/images"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
)

const (
	// ImageName names the image of the running executable. Left to itself it runs until it is stopped.
	ImageName  = "wedge.invalid/wedge:local"
	executable = "/usr/bin/wedge"
	idleHelper = "idle"
)

// Helpers returns a subject's helpers with the one that the image needs.
func Helpers(own ...map[string]func([]string) int) map[string]func([]string) int {
	helpers := map[string]func([]string) int{idleHelper: idle}
	for _, more := range own {
		maps.Copy(helpers, more)
	}
	return helpers
}

// Image describes the image of the running executable.
func Image() (images.Image, error) {
	self, err := process.Helper(idleHelper)
	if err != nil {
		return images.Image{}, err
	}
	entrypoint, err := Command(idleHelper)
	return images.Image{Name: ImageName, Programs: map[string]string{executable: self.Path}, Entrypoint: entrypoint}, err
}

// Command returns the command line with which a container of that image runs a helper.
func Command(helper string, args ...string) ([]string, error) {
	cmd, err := process.Helper(helper, args...)
	return append([]string{executable}, cmd.Args...), err
}
