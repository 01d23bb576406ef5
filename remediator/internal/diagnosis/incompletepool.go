package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func incompletePool() Diagnosis {
	return Diagnosis{
		Name:      "incomplete-pool",
		Title:     "DRA driver stopped halfway through publishing a pool",
		Finds:     "A pool that has fewer ResourceSlices at its newest generation than it says it has. The scheduler cannot count on its devices.",
		LeftAlone: []string{"a pool that is being updated"},
		Subject:   objects.KindSlice,
		explain:   on(explainPool),
	}
}

func explainPool(w *walk, slice *objects.Slice) *Step {
	if slice.Spec.Pool.ResourceSliceCount < 2 || !w.whole(objects.KindSlice, "") {
		return nil
	}
	pool := w.pool(objects.Allocated{Driver: slice.Spec.Driver, Pool: slice.Spec.Pool.Name})
	// A pool is one finding, which goes to the first of its slices.
	if len(pool) == 0 || pool[0].Name != slice.Name {
		return nil
	}
	current := newestSlices(pool)
	wanted := current[0].Spec.Pool.ResourceSliceCount
	if len(current) >= wanted {
		return nil
	}
	since := slice.Written()
	for _, other := range pool {
		since = objects.Latest(since, other.Written())
	}
	return w.fault(slice, since, prompt, "is in the pool %s of %s, which has only %d of its %d slices", slice.Spec.Pool.Name, slice.Spec.Driver, len(current), wanted).
		suspect().do("Read the log of the driver's plugin, and restart its pod so that it publishes the whole pool again.")
}
