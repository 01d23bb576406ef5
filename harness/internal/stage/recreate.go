package stage

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"

	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/pause"
)

// Recreator returns a function that does what `kubectl replace --force` does. It deletes the
// object that a create was answered with, waits until that is gone, and makes it again as it was first written.
func Recreator(through dynamic.Interface) func(ctx context.Context, created *proxy.Message, absence time.Duration) error {
	return func(ctx context.Context, created *proxy.Message, absence time.Duration) error {
		var object unstructured.Unstructured
		if err := object.UnmarshalJSON(created.Request.JSON()); err != nil {
			return fmt.Errorf("reading what was created: %w", err)
		}
		object.SetName(created.Name)
		resource := refOf(created).in(through)
		if err := resource.Delete(ctx, created.Name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}); err != nil {
			return err
		}
		err := wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			_, err := resource.Get(ctx, created.Name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				return true, nil
			}
			return false, err
		})
		if err != nil {
			return err
		}
		if err := pause.For(ctx, absence); err != nil {
			return err
		}
		_, err = resource.Create(ctx, &object, metav1.CreateOptions{})
		return err
	}
}
