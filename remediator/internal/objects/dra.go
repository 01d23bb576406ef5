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
		}
	}
	Status struct {
		Allocation *struct {
			Devices struct {
				Results []struct{ Driver, Pool, Device string }
			}
		}
		ReservedFor []struct{ APIGroup, Resource, Name, UID string }
	}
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
		Devices        []struct{}
		SharedCounters []struct{}
	}
}

// Kind implements Object.
func (*Claim) Kind() Kind { return KindClaim }

// Kind implements Object.
func (*Slice) Kind() Kind { return KindSlice }
