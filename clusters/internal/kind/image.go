package kind

import (
	"context"
	"strings"
)

// ImageDigest returns the SHA-256, in hex, by which the engine knows an image that it has.
func ImageDigest(ctx context.Context, image string) (string, error) {
	id, err := docker(ctx, "image", "inspect", "--format={{.Id}}", "--", image)
	return strings.TrimPrefix(id, "sha256:"), err
}
