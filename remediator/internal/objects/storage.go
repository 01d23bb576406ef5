package objects

import "time"

// VolumeClaim is a PersistentVolumeClaim.
type VolumeClaim struct {
	Meta `json:"metadata"`
	Spec struct {
		AccessModes                  []string
		StorageClassName, VolumeName string
		DataSource                   struct{ APIGroup, Kind, Name string }
	}
	Status struct{ Phase string }
}

// Volume is a PersistentVolume.
type Volume struct {
	Meta `json:"metadata"`
	Spec struct {
		AccessModes  []string
		ClaimRef     Reference
		CSI          struct{ Driver, VolumeHandle string }
		NodeAffinity struct{ Required NodeSelector }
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

// StorageClass is a StorageClass.
type StorageClass struct {
	Meta                           `json:"metadata"`
	Provisioner, VolumeBindingMode string
}

// Kind implements Object.
func (*VolumeClaim) Kind() Kind { return KindVolumeClaim }

// Kind implements Object.
func (*Volume) Kind() Kind { return KindVolume }

// Kind implements Object.
func (*Attachment) Kind() Kind { return KindAttachment }

// Kind implements Object.
func (*StorageClass) Kind() Kind { return KindStorageClass }
