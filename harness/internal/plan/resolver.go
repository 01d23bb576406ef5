package plan

import (
	"context"
	"errors"
	"fmt"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/binaries"
	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/reports/record"
)

// Resolver resolves requests. It asks about each version once, so that `latest`
// means the same throughout a run. It is not safe for concurrent use.
type Resolver struct {
	Store      *binaries.Store
	Platforms  map[string]Platform
	Remediator harness.Remediator
	// Note is told of what the user may not expect, such as a dropped suffix.
	Note func(string)

	pins map[pinKey]binaries.Pin
}

type pinKey struct {
	name, module, mainPackage string
	ref                       Ref
}

func (r *Resolver) pin(ctx context.Context, program clusters.Program, ref Ref) (binaries.Pin, error) {
	key := pinKey{program.Name, program.Module, program.Package, ref}
	if pin, ok := r.pins[key]; ok {
		// Two scenarios may keep different manifests of one program.
		pin.Program = program
		return pin, nil
	}
	pin, err := r.resolveRef(ctx, program, ref)
	if err != nil {
		return pin, err
	}
	for _, note := range pin.Notes {
		r.Note(note)
	}
	if r.pins == nil {
		r.pins = map[pinKey]binaries.Pin{}
	}
	r.pins[key] = pin
	return pin, nil
}

func (r *Resolver) resolveRef(ctx context.Context, program clusters.Program, ref Ref) (binaries.Pin, error) {
	switch {
	case ref.Recorded != record.Binary{}:
		return r.resolveRecorded(ctx, program, ref.Recorded)
	case ref.Distribution != "":
		required, err := r.Store.RequiredBy(ctx, program, ref.Distribution, ref.Text)
		if err != nil {
			return binaries.Pin{}, err
		}
		r.Note(fmt.Sprintf("%s %s requires %s %s, which is what runs", ref.Distribution, ref.Text, program.Name, required))
		return r.Store.Resolve(ctx, program, required)
	}
	return r.Store.Resolve(ctx, program, ref.Text)
}

// resolveRecorded finds a binary by its digest. If the cache has lost it, only
// a published one is got again. The runner then checks that it is the same.
func (r *Resolver) resolveRecorded(ctx context.Context, program clusters.Program, recorded record.Binary) (binaries.Pin, error) {
	if recorded.Version == clusters.StandIn {
		return r.Store.Resolve(ctx, program, clusters.StandIn)
	}
	pin, err := r.Store.Recorded(program, clusters.Binary{Version: recorded.Version, Source: recorded.Source, SHA256: recorded.SHA256})
	switch {
	case !errors.Is(err, binaries.ErrNotCached):
		return pin, err
	case binaries.IsPublished(recorded.Version):
		return r.Store.Resolve(ctx, program, recorded.Version)
	}
	return pin, fmt.Errorf("the run used %w: repeat its whole command with --resume, so that --use names that same build", err)
}
