package objects

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Pod is a v1 Pod. A cluster may have 150,000, so what only explains a pod's
// trouble is kept only for a pod that has some.
type Pod struct {
	Meta
	Spec struct {
		NodeName       string
		RestartPolicy  string
		ResourceClaims []PodClaim
		// VolumeClaims names its PersistentVolumeClaims, those of ephemeral volumes included.
		VolumeClaims []string
		// Devices are the extended resources that it asks for, such as nvidia.com/gpu.
		Devices []string
		// Placement is nil once the pod has a node.
		Placement *Placement
		// Images are kept for Karpenter's own pods, where they show its version.
		Images []string
		// StaysInDrain says that it tolerates the taint with which Karpenter drains a node.
		StaysInDrain bool
	}
	Status struct {
		Phase, Reason, Message string
		// Conditions are those that tell of trouble: PodScheduled and Ready unless they hold, and DisruptionTarget if it does.
		Conditions Conditions
		// Containers are those that are not ready, init containers first.
		Containers []Container
		// UnhealthyDevice is the ID of one of its devices that the kubelet reports as unhealthy.
		UnhealthyDevice string
		// Ready says that the condition of that name holds.
		Ready bool
	}
	changed time.Time
}

// PodClaim is one of a pod's ResourceClaims.
type PodClaim struct {
	Name string `json:"name"`
	// ResourceClaimName is empty until a claim has been made from the template.
	ResourceClaimName string `json:"resourceClaimName"`
	Template          string `json:"resourceClaimTemplateName"`
}

// Container is the status of one container.
type Container struct {
	Name         string         `json:"name"`
	Ready        bool           `json:"ready"`
	RestartCount int            `json:"restartCount"`
	State        ContainerState `json:"state"`
	LastState    ContainerState `json:"lastState"`
	Init         bool           `json:"-"`
	Allocated    []struct {
		Resources []struct{ ResourceID, Health string }
	} `json:"allocatedResourcesStatus"`
}

func (c *Container) unhealthyDevice() string {
	for _, allocated := range c.Allocated {
		for _, device := range allocated.Resources {
			if device.Health == "Unhealthy" {
				return device.ResourceID
			}
		}
	}
	return ""
}

// ContainerState has at most one of its three states.
type ContainerState struct {
	Waiting *struct{ Reason, Message string } `json:"waiting"`
	Running *struct {
		StartedAt time.Time `json:"startedAt"`
	} `json:"running"`
	Terminated *struct {
		Reason, Message string
		ExitCode        int
		FinishedAt      time.Time
	} `json:"terminated"`
}

// Kind implements Object.
func (*Pod) Kind() Kind { return KindPod }

// Finished reports whether the pod will never run again.
func (p *Pod) Finished() bool { return p.Status.Phase == "Succeeded" || p.Status.Phase == "Failed" }

// Changed is when the pod or one of its main containers last started or ended, or one of its conditions changed.
func (p *Pod) Changed() time.Time { return Latest(p.Created, p.changed) }

// Claims names the pod's ResourceClaims, its own and those made from templates.
func (p *Pod) Claims() []string {
	var names []string
	for _, c := range p.Spec.ResourceClaims {
		if c.ResourceClaimName != "" {
			names = append(names, c.ResourceClaimName)
		}
	}
	return names
}

type containerSpec struct {
	Image     string `json:"image"`
	Resources struct {
		Requests Map `json:"requests"`
		Limits   Map `json:"limits"`
	} `json:"resources"`
}

func anyResource(string) bool { return true }

func extendedResource(name string) bool { return strings.Contains(name, "/") }

// requests adds up what containers ask for. A limit alone is also a request.
func requests(containers []containerSpec, counts func(name string) bool) map[string]float64 {
	var total map[string]float64
	add := func(name, quantity string) {
		if !counts(name) {
			return
		}
		if total == nil {
			total = map[string]float64{}
		}
		total[name] += Quantity(quantity).Amount()
	}
	for _, c := range containers {
		for name, quantity := range c.Resources.Requests.All() {
			add(name, quantity)
		}
		for name, quantity := range c.Resources.Limits.All() {
			if counts(name) && !c.Resources.Requests.Has(name) {
				add(name, quantity)
			}
		}
	}
	return total
}

type writtenPodSpec struct {
	NodeName        string          `json:"nodeName"`
	RestartPolicy   string          `json:"restartPolicy"`
	SchedulerName   string          `json:"schedulerName"`
	Containers      []containerSpec `json:"containers"`
	ResourceClaims  []PodClaim      `json:"resourceClaims"`
	Tolerations     []Toleration    `json:"tolerations"`
	NodeSelector    Map             `json:"nodeSelector"`
	SchedulingGates []struct{ Name string }
	Affinity        struct {
		NodeAffinity struct {
			Required NodeSelector `json:"requiredDuringSchedulingIgnoredDuringExecution"`
		}
	}
	Volumes []struct {
		Name                  string `json:"name"`
		PersistentVolumeClaim struct{ ClaimName string }
		Ephemeral             *struct{}
	} `json:"volumes"`
}

type writtenPodStatus struct {
	Phase                 string      `json:"phase"`
	Reason                string      `json:"reason"`
	Message               string      `json:"message"`
	StartTime             time.Time   `json:"startTime"`
	Conditions            Conditions  `json:"conditions"`
	ResourceClaimStatuses []PodClaim  `json:"resourceClaimStatuses"`
	InitContainerStatuses []Container `json:"initContainerStatuses"`
	ContainerStatuses     []Container `json:"containerStatuses"`
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (p *Pod) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var written struct {
		Metadata Meta             `json:"metadata"`
		Spec     writtenPodSpec   `json:"spec"`
		Status   writtenPodStatus `json:"status"`
	}
	err := json.UnmarshalDecode(d, &written)
	p.Meta = written.Metadata
	p.keepSpec(&written.Spec)
	p.keepStatus(&written.Status)
	// They date the end of a pod whose status does not.
	if !p.Finished() {
		p.ManagedFields = nil
	}
	return err
}

func (p *Pod) keepSpec(spec *writtenPodSpec) {
	p.Spec.NodeName = spec.NodeName
	p.Spec.RestartPolicy = spec.RestartPolicy
	p.Spec.ResourceClaims = spec.ResourceClaims
	p.Spec.StaysInDrain = tolerates(spec.Tolerations, Taint{Key: "karpenter.sh/disrupted", Effect: "NoSchedule"})
	for _, volume := range spec.Volumes {
		switch {
		case volume.PersistentVolumeClaim.ClaimName != "":
			p.Spec.VolumeClaims = append(p.Spec.VolumeClaims, volume.PersistentVolumeClaim.ClaimName)
		case volume.Ephemeral != nil:
			p.Spec.VolumeClaims = append(p.Spec.VolumeClaims, p.Name+"-"+volume.Name)
		}
	}
	for name, amount := range requests(spec.Containers, extendedResource) {
		if amount > 0 {
			p.Spec.Devices = append(p.Spec.Devices, strings.Clone(name))
		}
	}
	slices.Sort(p.Spec.Devices)
	if p.Labels.Get("app.kubernetes.io/name") == "karpenter" {
		for _, c := range spec.Containers {
			p.Spec.Images = append(p.Spec.Images, c.Image)
		}
	}
	if spec.NodeName == "" {
		p.Spec.Placement = placementOf(spec)
	}
}

func (p *Pod) keepStatus(status *writtenPodStatus) {
	p.Status.Phase = status.Phase
	p.Status.Reason = status.Reason
	p.Status.Message = status.Message
	p.Status.Ready = status.Conditions.True("Ready")
	for _, made := range status.ResourceClaimStatuses {
		i := slices.IndexFunc(p.Spec.ResourceClaims, func(c PodClaim) bool { return c.Name == made.Name && c.ResourceClaimName == "" })
		if i >= 0 {
			p.Spec.ResourceClaims[i].ResourceClaimName = made.ResourceClaimName
		} else {
			p.Spec.ResourceClaims = append(p.Spec.ResourceClaims, made)
		}
	}

	p.changed = status.StartTime
	for _, c := range status.Conditions {
		p.changed = Latest(p.changed, c.LastTransitionTime)
		holds := c.Status == "True"
		if !holds && (c.Type == "Ready" && status.Phase != "Succeeded" || c.Type == "PodScheduled") || holds && c.Type == "DisruptionTarget" {
			p.Status.Conditions = append(p.Status.Conditions, c)
		}
	}
	for _, c := range status.InitContainerStatuses {
		c.Init = true
		if done := c.State.Terminated != nil && c.State.Terminated.ExitCode == 0; !c.Ready && !done {
			p.Status.Containers = append(p.Status.Containers, c)
		}
	}
	for _, c := range status.ContainerStatuses {
		if c.State.Running != nil {
			p.changed = Latest(p.changed, c.State.Running.StartedAt)
		}
		if c.State.Terminated != nil {
			p.changed = Latest(p.changed, c.State.Terminated.FinishedAt)
		}
		p.Status.UnhealthyDevice = cmp.Or(p.Status.UnhealthyDevice, c.unhealthyDevice())
		if !c.Ready && p.Status.Phase != "Succeeded" {
			p.Status.Containers = append(p.Status.Containers, c)
		}
	}
}
