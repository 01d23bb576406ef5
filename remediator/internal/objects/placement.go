package objects

import (
	"slices"
	"strconv"
	"strings"
)

// Placement is what an unscheduled pod asks of a node.
type Placement struct {
	Scheduler   string
	Gates       []string
	Requests    []Request
	Selector    Map
	Affinity    NodeSelector
	Tolerations []Toleration
}

// Request is an amount of a resource.
type Request struct {
	Name   string
	Amount float64
}

func placementOf(spec *writtenPodSpec) *Placement {
	p := &Placement{Scheduler: spec.SchedulerName, Selector: spec.NodeSelector, Affinity: spec.Affinity.NodeAffinity.Required, Tolerations: spec.Tolerations}
	for _, gate := range spec.SchedulingGates {
		p.Gates = append(p.Gates, gate.Name)
	}
	for name, amount := range requests(spec.Containers, anyResource) {
		p.Requests = append(p.Requests, Request{name, amount})
	}
	slices.SortFunc(p.Requests, func(a, b Request) int { return strings.Compare(a.Name, b.Name) })
	return p
}

// Selects reports whether the pod's node selector and required affinity allow the node.
func (p *Placement) Selects(node *Node) bool {
	return p.Selector.Within(node.Labels) && p.Affinity.Selects(node)
}

// BarredBy returns a taint, or the cordon as one, that keeps the pod off the node.
func (p *Placement) BarredBy(node *Node) (Taint, bool) {
	for _, taint := range node.Spec.Taints {
		if taint.Effect != "PreferNoSchedule" && !tolerates(p.Tolerations, taint) {
			return taint, true
		}
	}
	cordon := Taint{Key: "node.kubernetes.io/unschedulable", Effect: "NoSchedule"}
	return cordon, node.Spec.Unschedulable && !tolerates(p.Tolerations, cordon)
}

// Toleration is one of a pod's tolerations.
type Toleration struct {
	Key      string `json:"key"`
	Operator string `json:"operator"`
	Value    string `json:"value"`
	Effect   string `json:"effect"`
}

func tolerates(tolerations []Toleration, taint Taint) bool {
	return slices.ContainsFunc(tolerations, func(t Toleration) bool {
		return (t.Effect == "" || t.Effect == taint.Effect) &&
			(t.Key == "" || t.Key == taint.Key) &&
			(t.Operator == "Exists" || t.Value == taint.Value)
	})
}

// NodeSelector selects the nodes that match any of its terms, or all if it has none.
type NodeSelector struct {
	NodeSelectorTerms []struct{ MatchExpressions, MatchFields []requirement }
}

// Selects reports whether the node matches.
func (s NodeSelector) Selects(node *Node) bool {
	failsLabel := func(r requirement) bool { return !r.accepts(node.Labels.Lookup(r.Key)) }
	failsName := func(r requirement) bool { return !r.accepts(node.Name, true) }
	for _, term := range s.NodeSelectorTerms {
		if !slices.ContainsFunc(term.MatchExpressions, failsLabel) && !slices.ContainsFunc(term.MatchFields, failsName) {
			return true
		}
	}
	return len(s.NodeSelectorTerms) == 0
}

// Only returns the one node that the selector names, or "".
func (s NodeSelector) Only() string {
	if len(s.NodeSelectorTerms) != 1 {
		return ""
	}
	for _, r := range s.NodeSelectorTerms[0].MatchFields {
		if r.Operator == "In" && len(r.Values) == 1 {
			return r.Values[0]
		}
	}
	return ""
}

type requirement struct {
	Key, Operator string
	Values        []string
}

func (r requirement) accepts(value string, present bool) bool {
	switch r.Operator {
	case "In":
		return present && slices.Contains(r.Values, value)
	case "NotIn":
		return !present || !slices.Contains(r.Values, value)
	case "Exists":
		return present
	case "DoesNotExist":
		return !present
	}
	have, err := strconv.Atoi(value)
	if err != nil || len(r.Values) != 1 {
		return false
	}
	bound, _ := strconv.Atoi(r.Values[0])
	return r.Operator == "Gt" && have > bound || r.Operator == "Lt" && have < bound
}
