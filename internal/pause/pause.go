// Package pause lets time pass, for as long as a context lasts.
package pause

import (
	"context"
	"time"
)

// For returns after d, or with the cause once ctx has ended.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
