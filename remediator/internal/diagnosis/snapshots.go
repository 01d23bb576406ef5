package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

// followSnapshotContent follows the finalizer that keeps a VolumeSnapshot until its content has been deleted.
func followSnapshotContent(w *walk, s *Step, snapshot *objects.Other) {
	if snapshot.Content == "" {
		return
	}
	kind := objects.KindOf(objects.KindSnapshot.Group(), "VolumeSnapshotContent")
	switch content, presence := w.Get(kind, "", snapshot.Content); {
	case presence == objects.Unknown:
		s.lacks(kind)
	case presence == objects.Present && content.Metadata().Deleting():
		s.because(w.explain(content))
	}
}

// followCopies follows the finalizers that keep a snapshot or a claim while a new volume is made from it.
func followCopies(w *walk, s *Step, source objects.Object) {
	m := source.Metadata()
	pending := grouped(w, "pending claims by source", m.Namespace, func(claim *objects.VolumeClaim) []string {
		if claim.Status.Phase != "Pending" {
			return nil
		}
		return []string{claim.Spec.DataSource.Kind + "/" + claim.Spec.DataSource.Name}
	})
	for _, claim := range pending[source.Kind().Name()+"/"+m.Name] {
		s.because(fact(claim, "is still being made from it").because(blockedOnly([]*Step{w.explain(claim)})...).
			do("Let the copy finish, or give it up: %s", kubectl("delete", claim)))
	}
}
