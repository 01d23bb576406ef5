// Package conditions reads objects whose status has Kubernetes' usual conditions.
package conditions

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Object is the metadata and the conditions of any such kind, in any version.
type Object struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

// Is reports whether a condition is true.
func (o Object) Is(condition string) bool {
	return meta.IsStatusConditionTrue(o.Status.Conditions, condition)
}
