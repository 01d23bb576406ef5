package objects

import "encoding/json"

// NodeClassRef names the provider's settings for a machine.
type NodeClassRef struct{ Group, Kind, Name string }

// NodeClaim is a karpenter.sh NodeClaim.
type NodeClaim struct {
	APIVersion string
	Meta       `json:"metadata"`
	Spec       struct {
		NodeClassRef NodeClassRef
		// The spelling of a quantity is the evidence, so it is kept as stored.
		Resources struct{ Requests map[string]json.RawMessage }
	}
	Status struct {
		NodeName   string
		ProviderID string
		Conditions Conditions
	}
}

// NodePool is a karpenter.sh NodePool.
type NodePool struct {
	Meta `json:"metadata"`
	Spec struct {
		Template struct {
			Spec struct{ NodeClassRef NodeClassRef }
		}
	}
	Status struct{ Conditions Conditions }
}

// Kind implements Object.
func (*NodeClaim) Kind() Kind { return KindNodeClaim }

// Kind implements Object.
func (*NodePool) Kind() Kind { return KindNodePool }
