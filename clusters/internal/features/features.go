// Package features says what a control plane must turn on to meet a [clusters.Spec].
package features

import (
	"maps"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/wedge-k8s/wedge/clusters"
)

// Features are what is not on by itself in one version of Kubernetes.
type Features struct {
	Gates map[string]bool
	// APIs are group versions, such as "resource.k8s.io/v1beta1".
	APIs []string
}

// For returns the features of a spec that names its version.
func For(spec clusters.Spec) (Features, error) {
	f := Features{Gates: map[string]bool{}}
	if err := spec.Check(); err != nil {
		return f, err
	}
	if spec.DRA {
		minor := version.MustParseGeneric(spec.Kubernetes).Minor()
		f.APIs = []string{"resource.k8s.io/v1beta1"}
		if minor > 32 {
			f.APIs = append(f.APIs, "resource.k8s.io/v1beta2")
		}
		if minor < 34 {
			f.Gates["DynamicResourceAllocation"] = true
		}
	}
	maps.Copy(f.Gates, spec.FeatureGates)
	return f, nil
}
