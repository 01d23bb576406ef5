package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// target is an object named on the command line. An empty namespace is any.
type target struct {
	kind            objects.Kind
	namespace, name string
}

// parseTargets also narrows the scan to what the targets need.
func parseTargets(args []string, scope *scopeFlags) ([]target, error) {
	var targets []target
	var needed []string
	namespace := scope.namespace
	for _, arg := range args {
		word, name, _ := strings.Cut(arg, "/")
		if name == "" || strings.Contains(name, "/") {
			return nil, fmt.Errorf("%q is not KIND/NAME, as in resourceclaim/train-gpu-x7; give a namespace with -n", arg)
		}
		i := slices.IndexFunc(scope.rules, func(r rules.Rule) bool { return names(word, r.Subject) })
		if i < 0 {
			var kinds []string
			for _, r := range scope.rules {
				kinds = append(kinds, strings.ToLower(string(r.Subject)))
			}
			return nil, fmt.Errorf("no selected rule repairs %q: the kinds are %s", word, strings.Join(kinds, ", "))
		}
		t := target{scope.rules[i].Subject, namespace, name}
		if !t.kind.API().Namespaced {
			t.namespace, scope.namespace = "", "" // as kubectl does, ignore -n for these
		}
		targets = append(targets, t)
		needed = append(needed, scope.rules[i].Name)
	}
	if len(targets) > 0 {
		scope.rules = slices.DeleteFunc(scope.rules, func(r rules.Rule) bool { return !slices.Contains(needed, r.Name) })
	}
	return targets, nil
}

// names reports whether a word is one of kubectl's for the kind.
func names(word string, kind objects.Kind) bool {
	api := kind.API()
	word, qualifier, _ := strings.Cut(strings.ToLower(word), ".")
	short := map[string]objects.Kind{"po": objects.KindPod, "wl": objects.KindWorkload, "kwl": objects.KindWorkload, "cq": objects.KindClusterQueue}
	return (word == api.Resource || word == strings.ToLower(string(kind)) || short[word] == kind) &&
		(qualifier == "" || api.Group != "" && strings.HasSuffix(qualifier, api.Group))
}

// only keeps the findings that the targets name, or all if there are none.
func (a *app) only(targets []target, findings []rules.Finding, sawAll bool) ([]rules.Finding, error) {
	if len(targets) == 0 {
		return findings, nil
	}
	named := map[string]bool{}
	for _, t := range targets {
		var namespaces []string
		for _, f := range findings {
			if f.Kind == t.kind && f.Name == t.name && (t.namespace == "" || f.Namespace == t.namespace) {
				named[f.Object()] = true
				namespaces = append(namespaces, f.Namespace)
			}
		}
		if len(namespaces) > 1 {
			return nil, fmt.Errorf("%s/%s is stuck in the namespaces %s: choose one with -n", t.kind, t.name, strings.Join(namespaces, ", "))
		}
		if len(namespaces) == 0 && sawAll {
			a.note("no finding names %s/%s: it does not exist, is not stuck, or has not been for --min-age", t.kind, t.name)
		}
	}
	return slices.DeleteFunc(findings, func(f rules.Finding) bool { return !named[f.Object()] }), nil
}
