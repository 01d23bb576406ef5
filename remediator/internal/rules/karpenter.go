package rules

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// writtenByFixedKarpenter knows the marks of the releases that have the fix.
// Core v1.0.2 began to annotate each claim, and v1.1.0 to give conditions a generation.
func writtenByFixedKarpenter(claim *objects.NodeClaim) bool {
	_, annotated := claim.Annotations.Lookup("karpenter.sh/stored-version-migrated")
	return annotated || slices.ContainsFunc(claim.Status.Conditions, func(c objects.Condition) bool { return bool(c.HasGeneration) })
}

// release is the Karpenter that a cluster runs. Its version is nil if that is not known.
type release struct {
	version *version.Version
	// source is the object that shows it.
	source string
}

// LabelFinder is a view that can find a few objects without reading their
// whole kind. It returns none, and records no error, where it may not read:
// the rule's role does not include these reads.
type LabelFinder interface {
	WithLabel(kind objects.Kind, key, value string) []objects.Object
}

func (in *inspection) withLabel(kind objects.Kind, key, value string) []objects.Object {
	if finder, ok := in.View.(LabelFinder); ok {
		return finder.WithLabel(kind, key, value)
	}
	var found []objects.Object
	for _, o := range in.List(kind, "") {
		if o.Metadata().Labels.Get(key) == value {
			found = append(found, o)
		}
	}
	return found
}

// karpenterRelease returns the newest release among Karpenter's pods, or else its Deployment's.
func (in *inspection) karpenterRelease() *release {
	if in.karpenter != nil {
		return in.karpenter
	}
	newest := &release{}
	for _, kind := range []objects.Kind{objects.KindPod, objects.KindDeployment} {
		for _, o := range in.withLabel(kind, "app.kubernetes.io/name", "karpenter") {
			if v := versionOf(o); v != nil && (newest.version == nil || v.GreaterThan(newest.version)) {
				newest = &release{version: v, source: string(kind) + " " + o.Metadata().Path()}
			}
		}
		if newest.version != nil {
			break
		}
	}
	in.karpenter = newest
	return newest
}

// versionOf reads the tag of Karpenter's image, or else the chart's label.
func versionOf(o objects.Object) *version.Version {
	text := o.Metadata().Labels.Get("app.kubernetes.io/version")
	if pod, ok := o.(*objects.Pod); ok {
		if pod.Finished() {
			return nil
		}
		for _, image := range pod.Spec.Images {
			image, _, _ = strings.Cut(image, "@")
			if colon := strings.LastIndexByte(image, ':'); colon > strings.LastIndexByte(image, '/') && strings.Contains(image, "karpenter") {
				text = image[colon+1:]
			}
		}
	}
	v, _ := version.ParseGeneric(text) // nil for a tag that is no version
	return v
}

// verdict says whether the release is known to have the fix, or known to have the bug.
func (r *release) verdict(claim *objects.NodeClaim) (fixed, affected bool) {
	if r.version == nil || r.version.Major() < 1 {
		return false, false
	}
	firstFixed := "1.0.2"
	if strings.HasPrefix(claim.Status.ProviderID, "aws:") || claim.Spec.NodeClassRef.Kind == "EC2NodeClass" {
		firstFixed = "1.0.4" // AWS's v1.0.2 and v1.0.3 still have core v1.0.1
	}
	fixed = r.version.AtLeast(version.MustParseGeneric(firstFixed))
	return fixed, !fixed
}
