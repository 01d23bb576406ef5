package objects

import (
	"slices"
	"time"
)

// Workload is a kueue.x-k8s.io Workload.
type Workload struct {
	Meta `json:"metadata"`
	Spec struct {
		Active    *bool
		QueueName string
		Priority  int
		PodSets   []struct {
			Count    int
			Template struct {
				Spec struct{ Containers []containerSpec }
			}
		}
	}
	Status struct {
		Admission struct {
			ClusterQueue      string
			PodSetAssignments []struct{ Flavors, ResourceUsage Map }
		}
		AdmissionChecks []AdmissionCheck
		Conditions      Conditions
		RequeueState    struct {
			Count     *int
			RequeueAt time.Time
		}
	}
}

// Requests returns what all of the Workload's pods ask for together.
func (w *Workload) Requests() map[string]float64 {
	total := map[string]float64{}
	for _, set := range w.Spec.PodSets {
		for name, amount := range requests(set.Template.Spec.Containers, anyResource) {
			total[name] += amount * float64(set.Count)
		}
	}
	return total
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
	Meta   `json:"metadata"`
	Spec   struct{ ClusterQueue, StopPolicy string }
	Status struct{ Conditions Conditions }
}

// ClusterQueue is a kueue.x-k8s.io ClusterQueue.
type ClusterQueue struct {
	Meta `json:"metadata"`
	Spec struct {
		StopPolicy, QueueingStrategy string
		// The cohort has one name in v1beta1 and another in v1beta2.
		Cohort, CohortName string
		Preemption         struct{ WithinClusterQueue string }
		ResourceGroups     []struct{ Flavors FlavorQuotas }
		// v1beta1 has both ways to name checks.
		AdmissionChecks         []string
		AdmissionChecksStrategy struct{ AdmissionChecks []struct{ Name string } }
	}
	Status struct {
		Conditions                           Conditions
		PendingWorkloads, ReservingWorkloads int
		FlavorsReservation                   FlavorQuotas
	}
}

// FlavorQuotas are what a ClusterQueue has of each flavor, in its spec, or has given out, in its status.
type FlavorQuotas []struct {
	Name      string
	Resources []Quota
}

// Quota is the quota of one resource in one flavor.
type Quota struct {
	Name                string
	NominalQuota, Total Quantity
}

// Of returns the quota of a resource in a flavor, or the zero Quota.
func (all FlavorQuotas) Of(flavor, resource string) Quota {
	for _, f := range all {
		for _, quota := range f.Resources {
			if f.Name == flavor && quota.Name == resource {
				return quota
			}
		}
	}
	return Quota{}
}

// Flavors names the queue's ResourceFlavors.
func (q *ClusterQueue) Flavors() []string {
	var names []string
	for _, group := range q.Spec.ResourceGroups {
		for _, flavor := range group.Flavors {
			names = append(names, flavor.Name)
		}
	}
	return names
}

// Checks names the queue's AdmissionChecks.
func (q *ClusterQueue) Checks() []string {
	names := slices.Clone(q.Spec.AdmissionChecks)
	for _, check := range q.Spec.AdmissionChecksStrategy.AdmissionChecks {
		names = append(names, check.Name)
	}
	return names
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
