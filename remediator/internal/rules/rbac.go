package rules

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// Rights returns what the rule needs to scan and, if repair is set, to repair.
func (r Rule) Rights(repair bool) []rbacv1.PolicyRule {
	var rights []rbacv1.PolicyRule
	for _, kind := range Kinds(r) {
		onlyByName := []objects.Kind{objects.KindNamespace, objects.KindReplicaSet, objects.KindLocalQueue, objects.KindClusterQueue}
		switch {
		case kind != r.Subject && slices.Contains(onlyByName, kind):
			rights = append(rights, right(kind, "", "get"))
		case kind == objects.KindProvisioning:
			rights = append(rights, right(kind, "", "list"))
		default:
			rights = append(rights, right(kind, "", "get", "list"))
		}
	}
	if !repair {
		return rights
	}
	events := rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"events"}, Verbs: []string{"create"}}
	return slices.Concat(rights, r.writes, []rbacv1.PolicyRule{events})
}

func right(kind objects.Kind, subresource string, verbs ...string) rbacv1.PolicyRule {
	api := kind.API()
	return rbacv1.PolicyRule{APIGroups: []string{api.Group}, Resources: []string{api.Resource + subresource}, Verbs: verbs}
}
