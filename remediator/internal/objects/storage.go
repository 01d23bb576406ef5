package objects

import "time"

// VolumeClaim is a PersistentVolumeClaim.
type VolumeClaim struct {
	Meta `json:"metadata"`
	Spec struct {
		AccessModes                  []string
		StorageClassName, VolumeName string
		// DataSource is the snapshot or the claim that it is a copy of.
		DataSource struct{ Kind, Name string }
	}
	Status struct{ Phase string }
}

// Volume is a PersistentVolume.
type Volume struct {
	Meta `json:"metadata"`
	Spec struct {
		ClaimRef                      Reference
		PersistentVolumeReclaimPolicy string
	}
	Status struct {
		Phase, Message          string
		LastPhaseTransitionTime time.Time
	}
}

// Attachment is a VolumeAttachment.
type Attachment struct {
	Meta `json:"metadata"`
	Spec struct {
		Attacher, NodeName string
		Source             struct{ PersistentVolumeName string }
	}
	Status struct {
		Attached                 bool
		AttachError, DetachError struct{ Message string }
	}
}

// Kind implements Object.
func (*VolumeClaim) Kind() Kind { return KindVolumeClaim }

// Kind implements Object.
func (*Volume) Kind() Kind { return KindVolume }

// Kind implements Object.
func (*Attachment) Kind() Kind { return KindAttachment }
