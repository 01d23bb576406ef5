package objects

import "time"

// Workload is a kueue.x-k8s.io Workload.
type Workload struct {
	Meta `json:"metadata"`
	Spec struct {
		Active    *bool
		QueueName string
	}
	Status struct {
		AdmissionChecks []AdmissionCheck
		Conditions      Conditions
		RequeueState    struct {
			Count     *int
			RequeueAt time.Time
		}
	}
}

// AdmissionCheck is the state of one of a Workload's checks.
type AdmissionCheck struct {
	Name                string
	State               string
	Message             string
	LastTransitionTime  time.Time
	RequeueAfterSeconds *int32
}

// LocalQueue is a kueue.x-k8s.io LocalQueue.
type LocalQueue struct {
	Meta `json:"metadata"`
	Spec struct{ ClusterQueue, StopPolicy string }
}

// ClusterQueue is a kueue.x-k8s.io ClusterQueue.
type ClusterQueue struct {
	Meta `json:"metadata"`
	Spec struct{ StopPolicy string }
}

// Provisioning is an autoscaling.x-k8s.io ProvisioningRequest.
type Provisioning struct {
	Meta   `json:"metadata"`
	Status struct{ Conditions Conditions }
}

// Kind implements Object.
func (*Workload) Kind() Kind { return KindWorkload }

// Kind implements Object.
func (*LocalQueue) Kind() Kind { return KindLocalQueue }

// Kind implements Object.
func (*ClusterQueue) Kind() Kind { return KindClusterQueue }

// Kind implements Object.
func (*Provisioning) Kind() Kind { return KindProvisioning }
