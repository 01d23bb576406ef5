// Package pause lets time pass where that is part of a scenario's story.
package pause

import (
	"context"
	"time"
)

// For returns after d, or with the cause if ctx ends first.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
