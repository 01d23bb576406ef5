package objects

// Claim is a resource.k8s.io ResourceClaim.
type Claim struct {
	Meta `json:"metadata"`
	Spec struct {
		Devices struct {
			Requests []struct {
				DeviceClassName string // v1beta1
				Exactly         struct{ DeviceClassName string }
				FirstAvailable  []struct{ DeviceClassName string }
			}
			Config []struct {
				// DomainID is the UID of one of NVIDIA's ComputeDomains.
				Opaque struct {
					Parameters looseObject[struct{ DomainID looseText }]
				}
			}
		}
	}
	Status struct {
		Allocation *struct {
			Devices struct {
				Results []Allocated
			}
			NodeSelector NodeSelector
		}
		ReservedFor []struct{ APIGroup, Resource, Name, UID string }
	}
}

// Allocated is a device that is allocated to a claim.
type Allocated struct {
	Driver, Pool, Device string
	// Either of these says that other claims may have the device too.
	AdminAccess bool
	ShareID     string
}

func (d Allocated) String() string { return d.Driver + "/" + d.Pool + "/" + d.Device }

// Devices returns the devices that are allocated to the claim.
func (c *Claim) Devices() []Allocated {
	if c.Status.Allocation == nil {
		return nil
	}
	return c.Status.Allocation.Devices.Results
}

// ComputeDomain returns the UID of the ComputeDomain that the claim is for, or "".
func (c *Claim) ComputeDomain() string {
	for _, config := range c.Spec.Devices.Config {
		if id := config.Opaque.Parameters.fields.DomainID; id != "" {
			return string(id)
		}
	}
	return ""
}

// Classes names the device classes that the claim asks for.
func (c *Claim) Classes() []string {
	var classes []string
	for _, r := range c.Spec.Devices.Requests {
		if class := r.DeviceClassName + r.Exactly.DeviceClassName; class != "" {
			classes = append(classes, class)
		}
		for _, alternative := range r.FirstAvailable {
			classes = append(classes, alternative.DeviceClassName)
		}
	}
	return classes
}

// Slice is a resource.k8s.io ResourceSlice.
type Slice struct {
	Meta `json:"metadata"`
	Spec struct {
		Driver   string
		NodeName string
		Pool     struct {
			Name               string
			Generation         int64
			ResourceSliceCount int
		}
		Devices        []Device
		SharedCounters []struct{}
	}
}

// Device is one device of a ResourceSlice.
type Device struct {
	Name   string
	Taints []Taint
	// Basic is where v1beta1 has the taints.
	Basic struct{ Taints []Taint }
}

// DeviceClass is a resource.k8s.io DeviceClass.
type DeviceClass struct {
	Meta `json:"metadata"`
	Spec struct {
		Selectors []struct{ CEL struct{ Expression string } }
	}
}

// Kind implements Object.
func (*Claim) Kind() Kind { return KindClaim }

// Kind implements Object.
func (*Slice) Kind() Kind { return KindSlice }

// Kind implements Object.
func (*DeviceClass) Kind() Kind { return KindDeviceClass }
