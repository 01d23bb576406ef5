package diagnosis

import "github.com/wedge-k8s/wedge/remediator/internal/objects"

func unboundVolume() Diagnosis {
	return Diagnosis{
		Name:      "unbound-volume",
		Title:     "PersistentVolumeClaim gets no volume, or has lost it",
		Finds:     "A claim whose provisioning fails, whose StorageClass does not exist, or whose volume is gone.",
		LeftAlone: []string{"a claim that waits for its first pod"},
		Subject:   objects.KindVolumeClaim,
		Reads:     []objects.Kind{objects.KindStorageClass, objects.KindEvent},
		explain:   on(explainVolumeClaim),
	}
}

func explainVolumeClaim(w *walk, claim *objects.VolumeClaim) *Step {
	if claim.Status.Phase == "Lost" {
		return w.fault(claim, claim.Written(), prompt, "has lost its PersistentVolume %s", claim.Spec.VolumeName).
			do("Make the PersistentVolume again, for the same disk and with this claim in its claimRef.").
			dont("delete the claim before you know where its data is.")
	}
	if claim.Status.Phase != "Pending" {
		return nil
	}
	s := w.fault(claim, claim.Created, slow, "has had no volume for %s", w.age(claim.Created))
	name := claim.Spec.StorageClassName
	if _, presence := w.Get(objects.KindStorageClass, "", name); name != "" && presence == objects.Absent {
		return s.because(factAbout(Ref{Kind: objects.KindStorageClass, Name: name}, "does not exist")).do("Create the StorageClass, or make the claim again with one that exists.")
	}
	s.do("Check the provisioner of its StorageClass, and read its Events: %s", kubectl("describe", claim))
	if e := w.warning(claim, claim.Created); e != nil {
		s.since = objects.Latest(s.since, e.First)
		return s.adds("%s", telling(e.Reason, e.Message)).allowUntil(w.after(e.First, prompt))
	}
	return s.asEvidence().allowUntil(w.Now.Add(w.MinAge))
}
