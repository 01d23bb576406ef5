package kind

import (
	"context"

	inner "github.com/wedge-k8s/wedge/clusters/internal/kind"
)

// ImageDigest returns the SHA-256, in hex, of a node image that [ImageVersion] has read.
func ImageDigest(ctx context.Context, image string) (string, error) {
	return inner.ImageDigest(ctx, image)
}
