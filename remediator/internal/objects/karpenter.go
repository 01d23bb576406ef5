package objects

import "encoding/json"

// NodeClaim is a karpenter.sh NodeClaim.
type NodeClaim struct {
	APIVersion string
	Meta       `json:"metadata"`
	Spec       struct {
		NodeClassRef struct{ Group, Kind, Name string }
		// The spelling of a quantity is the evidence, so it is kept as stored.
		Resources struct{ Requests map[string]json.RawMessage }
	}
	Status struct {
		NodeName   string
		ProviderID string
		Conditions Conditions
	}
}

// Kind implements Object.
func (*NodeClaim) Kind() Kind { return KindNodeClaim }
