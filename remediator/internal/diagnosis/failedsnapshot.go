package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func failedSnapshot() Diagnosis {
	return Diagnosis{
		Name:      "failed-snapshot",
		Title:     "VolumeSnapshot is never taken",
		Finds:     "A snapshot that is not ready to use, and reports an error.",
		LeftAlone: []string{"a snapshot that is merely slow"},
		Subject:   objects.KindSnapshot,
		Reads:     []objects.Kind{objects.KindVolumeClaim},
		explain:   on(explainSnapshot),
	}
}

func explainSnapshot(w *walk, snapshot *objects.Other) *Step {
	if snapshot.Source == "" || snapshot.Message == "" {
		return nil
	}
	// The finding about a deleted claim already leads to its snapshots.
	if claim, presence := objects.Get[*objects.VolumeClaim](w, snapshot.Namespace, snapshot.Source); presence == objects.Present && claim.Deleting() {
		return nil
	}
	return w.fault(snapshot, snapshot.Created, slower, "has not been ready to use for %s: %s", w.age(snapshot.Created), quote(snapshot.Message)).suspect().
		do("Mend what it reports. The log of the CSI driver's snapshotter says more.").
		dont("count on it as a backup of PersistentVolumeClaim " + snapshot.Source + ".")
}
