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
			FixedIn:   "Karpenter core v1.0.2, which AWS's releases have from v1.0.4",
			Reproduce: "wedge run stuck-nodeclaim legacy-nodeclaim",
		},
		Cause: "Karpenter v1.0.0 and v1.0.1 remove their finalizer by writing the whole object back. If the spec does not survive " +
			"that byte for byte, the API server refuses the write for ever, and the NodeClass cannot be deleted either.",
		Repair:       "Remove the finalizer " + termination + " with a JSON patch, through v1beta1 if v1 refuses it.",
		Irreversible: true,
		Undo:         "The NodeClaim goes, and Karpenter stops following its machine. The backup and the Event keep the provider ID.",
		LeftAlone: []string{
			"a claim that is not being deleted",
			"a claim whose Node still exists",
			"a claim with a provider ID whose machine Karpenter has not asked to terminate",
			"a claim whose spec would survive the write, which is how a slowly terminating machine looks",
			"a claim of a Karpenter that has the fix, by its version or by what it wrote",
			"a claim whose machine never had a Node, unless Karpenter's version is seen to have the bug",
		},
		writes: []rbacv1.PolicyRule{right(objects.KindNodeClaim, "", "patch")},
		judge:  func(in *inspection, o objects.Object) *Finding { return judgeNodeClaim(in, o.(*objects.NodeClaim)) },
		waiting: func(_ *inspection, o objects.Object) *waiters {
			class := o.(*objects.NodeClaim).Spec.NodeClassRef
			if class.Name == "" {
				return nil
			}
			return &waiters{names: []string{fmt.Sprintf("any deletion of %s %s", cmp.Or(class.Kind, "NodeClass"), class.Name)}}
		},
		recovery: func(in *inspection, f *Finding) Recovery { return objectWent(in, f, "The NodeClaim") },
	}
}

func judgeNodeClaim(in *inspection, claim *objects.NodeClaim) *Finding {
	if !claim.Deleting() || !slices.Contains(claim.Finalizers, termination) || writtenByFixedKarpenter(claim) {
		return nil
	}
	status := claim.Status
	node := objects.Absent
	if status.NodeName != "" || status.ProviderID != "" {
		node = in.Machine(status.NodeName, status.ProviderID)
	}
	legacy := missingClassFields(claim)
	signs := slices.Concat(respelledQuantities(claim), legacy)
	asked := status.Conditions.Get("InstanceTerminating")
	if node == objects.Present || len(signs) == 0 && asked.Status != "True" {
		return nil
	}
	running := in.karpenterRelease()
	fixed, affected := running.verdict(claim)
	if fixed && len(legacy) == 0 {
		return nil
	}

	f := describeNodeClaim(claim, signs, node)
	f.karpenter = running
	if fixed || affected {
		f.note("%s runs Karpenter %s", running.source, running.version)
	}
	switch {
	case status.ProviderID != "" && asked.Status != "True":
		return f.suspect("The machine may be running, and would leak without the finalizer. Look it up at the provider, and read Karpenter's log.")
	case len(signs) == 0 && claim.APIVersion != nodeClaimV1:
		return f.suspect("Only v1 shows whether nodeClassRef lacks its group, and a slowly terminating machine looks the same. " +
			"If Karpenter is v1.0.0 or v1.0.1, scan the output of: kubectl get nodeclaims.v1.karpenter.sh,nodes -o yaml")
	case len(signs) == 0:
		return f.suspect("The spec shows no sign of this bug, and a slowly terminating machine looks the same. " + searchTheLog)
	case fixed:
		return f.suspect("This Karpenter has the fix, which fails only where the API server has validation ratcheting off. " + searchTheLog)
	case node == objects.Unknown:
		return f.suspect(toProve("that the Node is gone", objects.KindNode))
	case status.ProviderID != "" && status.NodeName == "" && !affected:
		// Karpenter keeps a Node until its machine has ended, so a Node that is gone rules out a slow machine.
		return f.suspect("The machine never had a Node, so nothing shows that it has ended, and a slowly terminating one looks the same. " + searchTheLog)
	}
	write := removeFinalizer(&claim.Meta, termination)
	write.AnyVersion = true // without validation ratcheting, v1 refuses any write to a legacy claim
	return f.repair("Remove the finalizer "+termination+".", claim, write)
}

const searchTheLog = `Look the machine up at the provider, and search Karpenter's log for "removing termination finalizer".`

func describeNodeClaim(claim *objects.NodeClaim, signs []string, node objects.Presence) *Finding {
	status := claim.Status
	f := &Finding{Since: claim.Deleted}
	f.note("deleted at %s, and still has the finalizer %s", stamp(claim.Deleted), termination)
	f.Evidence = append(f.Evidence, signs...)
	switch {
	case node == objects.Unknown:
		f.note("its Node %s was not seen", cmp.Or(status.NodeName, status.ProviderID))
	case status.NodeName != "":
		f.note("its Node %s does not exist, and Karpenter lets a Node go only once its machine has ended", status.NodeName)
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
	}
	return f
}

// respelledQuantities says which quantities would change if Karpenter read them and wrote them back.
func respelledQuantities(claim *objects.NodeClaim) []string {
	var signs []string
	requests := claim.Spec.Resources.Requests
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		q, ok := parseQuantity(requests[name])
		if back := `"` + q.String() + `"`; ok && back != string(requests[name]) {
			signs = append(signs, fmt.Sprintf("spec.resources.requests.%s is %s, which Karpenter writes back as %s, and the spec is immutable",
				name, requests[name], back))
		}
	}
	return signs
}

// missingClassFields says which fields Karpenter would add to a claim from before v1.
func missingClassFields(claim *objects.NodeClaim) []string {
	ref := claim.Spec.NodeClassRef
	// v1beta1 has no group and needs no kind, so there their absence shows nothing.
	if claim.APIVersion != nodeClaimV1 || ref.Name == "" {
		return nil
	}
	const sign = "spec.nodeClassRef has no %s, which Karpenter writes back as empty, and the spec is immutable"
	var signs []string
	if ref.Group == "" {
		signs = append(signs, fmt.Sprintf(sign, "group"))
	}
	if ref.Kind == "" {
		signs = append(signs, fmt.Sprintf(sign, "kind"))
	}
	return signs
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
