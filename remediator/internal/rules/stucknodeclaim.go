package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

const (
	termination = "karpenter.sh/termination"
	nodeClaimV1 = "karpenter.sh/v1"
)

func stuckNodeClaim() Rule {
	return Rule{
		Name:    "stuck-nodeclaim",
		Title:   "Karpenter cannot remove its finalizer from a deleted NodeClaim",
		Subject: objects.KindNodeClaim,
		Reads:   []objects.Kind{objects.KindNode},
		Upstream: Upstream{
			URL:       "https://github.com/kubernetes-sigs/karpenter/issues/1578",
			FixedIn:   "Karpenter core v1.0.2; AWS's release v1.0.2 still has core v1.0.1",
			Reproduce: "wedge run stuck-nodeclaim legacy-nodeclaim",
		},
		Cause: "Karpenter v1.0.0 and v1.0.1 remove their finalizer by writing the whole object back. If the spec does not survive " +
			"that byte for byte, the API server refuses the write for ever, and the NodeClass cannot be deleted either.",
		Repair: "Remove the finalizer " + termination + " with a JSON patch, through v1beta1 if v1 refuses it.",
		Undo:   "None: the NodeClaim goes, and Karpenter stops following its machine. The backup and the Event keep the provider ID.",
		LeftAlone: []string{
			"a claim that is not being deleted",
			"a claim whose Node still exists",
			"a claim with a provider ID whose machine Karpenter has not asked to terminate",
			"a claim whose spec would survive the write, which is how a slowly terminating machine looks",
		},
		writes: []rbacv1.PolicyRule{right(objects.KindNodeClaim, "", "patch")},
		judge:  func(l *look, o objects.Object) *Finding { return judgeNodeClaim(l, o.(*objects.NodeClaim)) },
		waiting: func(_ *look, o objects.Object) []string {
			class := o.(*objects.NodeClaim).Spec.NodeClassRef
			if class.Name == "" {
				return nil
			}
			return []string{fmt.Sprintf("any deletion of %s %s", cmp.Or(class.Kind, "NodeClass"), class.Name)}
		},
	}
}

func judgeNodeClaim(l *look, claim *objects.NodeClaim) *Finding {
	if !claim.Deleting() || !slices.Contains(claim.Finalizers, termination) {
		return nil
	}
	status := claim.Status
	node := objects.Absent
	if status.NodeName != "" || status.ProviderID != "" {
		node = l.Machine(status.NodeName, status.ProviderID)
	}
	if node == objects.Present {
		return nil
	}

	f := &Finding{Since: claim.Deleted}
	f.note("deleted at %s, and still has the finalizer %s", stamp(claim.Deleted), termination)
	signs := roundTripLosses(claim)
	f.Evidence = append(f.Evidence, signs...)
	switch {
	case node == objects.Unknown:
		f.note("its Node %s was not seen", cmp.Or(status.NodeName, status.ProviderID))
	case status.NodeName != "":
		f.note("its Node %s does not exist", status.NodeName)
	default:
		f.note("has no Node")
	}

	switch asked := status.Conditions.Get("InstanceTerminating"); {
	case status.ProviderID == "":
		f.note("has no providerID: no machine was recorded as launched")
	case asked.Status == "True":
		f.note("Karpenter has asked to terminate providerID %s", status.ProviderID)
		f.Since = objects.Latest(f.Since, asked.LastTransitionTime)
	default:
		f.note("nothing shows that Karpenter asked to terminate providerID %s", status.ProviderID)
		return f.suspect("The machine may be running, and would leak without the finalizer. Look it up at the provider, and read Karpenter's log.")
	}
	switch {
	case len(signs) == 0 && claim.APIVersion != nodeClaimV1:
		return f.suspect("Only v1 shows whether nodeClassRef lacks its group, and a slowly terminating machine looks the same. " +
			"If Karpenter is v1.0.0 or v1.0.1, scan the output of: kubectl get nodeclaims.v1.karpenter.sh,nodes -o yaml")
	case len(signs) == 0:
		return f.suspect("The spec shows no sign of this bug, and a slowly terminating machine looks the same. " +
			`Look the machine up at the provider, and search Karpenter's log for "removing termination finalizer".`)
	case node == objects.Unknown:
		return f.suspect(toProve("that the Node is gone", objects.KindNode))
	}
	write := removeFinalizer(&claim.Meta, termination)
	write.AnyVersion = true // without validation ratcheting, v1 refuses any write to a legacy claim
	return f.repair("Remove the finalizer "+termination+".", claim, write)
}

// roundTripLosses says how the spec would change if Karpenter read it and wrote it back.
func roundTripLosses(claim *objects.NodeClaim) []string {
	var losses []string
	requests := claim.Spec.Resources.Requests
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		if q, ok := parseQuantity(requests[name]); ok {
			if back := `"` + q.String() + `"`; back != string(requests[name]) {
				losses = append(losses, fmt.Sprintf("spec.resources.requests.%s is %s, which Karpenter writes back as %s, and the spec is immutable",
					name, requests[name], back))
			}
		}
	}
	// v1beta1 has no group and needs no kind, so there their absence shows nothing.
	if ref := claim.Spec.NodeClassRef; claim.APIVersion == nodeClaimV1 && ref.Name != "" {
		for _, field := range [][2]string{{"group", ref.Group}, {"kind", ref.Kind}} {
			if field[1] == "" {
				losses = append(losses, fmt.Sprintf("spec.nodeClassRef has no %s, which Karpenter writes back as empty, and the spec is immutable", field[0]))
			}
		}
	}
	return losses
}

func parseQuantity(raw json.RawMessage) (resource.Quantity, bool) {
	text := strings.Trim(string(raw), `"`)
	// The parser computes ten to the power of the exponent, however large.
	if exponent := strings.IndexAny(text, "eE"); len(text) > 64 || exponent >= 0 && len(text)-exponent > 4 {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}
