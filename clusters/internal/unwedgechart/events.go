package unwedgechart

import (
	"context"
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Repairs returns a line for each repair that this release has made, from the Events that it left.
func (r *Release) Repairs(ctx context.Context) (repairs []string, err error) {
	events, err := r.repairEvents(ctx)
	for _, event := range events {
		if !slices.ContainsFunc(r.earlierEvents, func(earlier corev1.Event) bool { return earlier.UID == event.UID }) {
			object := event.InvolvedObject
			repairs = append(repairs, fmt.Sprintf("%s %s: %s", object.Kind, path.Join(object.Namespace, object.Name), event.Message))
		}
	}
	return repairs, err
}

// repairEvents returns the Events of every repair whose writes all went through.
func (r *Release) repairEvents(ctx context.Context) ([]corev1.Event, error) {
	events, err := r.cluster.API().CoreV1().Events(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "reportingComponent=unwedge,reason=Unwedged"})
	if err != nil {
		return nil, err
	}
	return events.Items, nil
}
