package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// ErrChanged says that an object is no longer the version that was judged, so
// that a write to it was refused, or not sent.
var ErrChanged = errors.New("the object changed after it was read")

// Write sends one write, on the condition that the target still has its UID
// and this resourceVersion. It returns the new resourceVersion.
func (c *Cluster) Write(ctx context.Context, target objects.Object, resourceVersion string, w rules.Write) (string, error) {
	kind, m := target.Kind(), target.Metadata()
	versions, err := c.served(ctx, kind)
	if err != nil {
		return "", err
	}
	if w.Patch == nil && w.Annotations == nil {
		return "", c.delete(ctx, address(kind, versions[0], m.Namespace, m.Name), m, resourceVersion)
	}
	if !w.AnyVersion {
		versions = versions[:1]
	}
	patchType, body, err := conditionalPatch(w, m.UID, resourceVersion)
	if err != nil {
		return "", err
	}
	var refusals []error
	for _, version := range versions {
		var patched struct {
			Metadata struct{ ResourceVersion string }
		}
		err := into(ctx, c.client.Patch(patchType).
			AbsPath(address(kind, version, m.Namespace, m.Name, w.Subresource)).Param("fieldManager", "unwedge").Body(body), &patched)
		if isGone(err, m.Name) || apierrors.IsConflict(err) {
			return "", ErrChanged
		}
		if !apierrors.IsInvalid(err) {
			return patched.Metadata.ResourceVersion, err
		}
		// A failed test and failed validation both answer 422.
		if now, presence := c.Fresh(ctx).Get(kind, m.Namespace, m.Name); presence == objects.Absent ||
			presence == objects.Present && now.Metadata().ResourceVersion != resourceVersion {
			return "", ErrChanged
		}
		refusals = append(refusals, fmt.Errorf("refused through %s: %w", version, err))
	}
	return "", errors.Join(refusals...)
}

func conditionalPatch(w rules.Write, uid, resourceVersion string) (types.PatchType, []byte, error) {
	if w.Annotations != nil {
		// A JSON patch cannot add to a map that may not exist.
		body, err := json.Marshal(map[string]metav1.ObjectMeta{
			"metadata": {UID: types.UID(uid), ResourceVersion: resourceVersion, Annotations: w.Annotations},
		})
		return types.MergePatchType, body, err
	}
	body, err := json.Marshal(append([]rules.Op{
		{Op: "test", Path: "/metadata/uid", Value: uid},
		{Op: "test", Path: "/metadata/resourceVersion", Value: resourceVersion},
	}, w.Patch...))
	return types.JSONPatchType, body, err
}

func (c *Cluster) delete(ctx context.Context, address string, m *objects.Meta, resourceVersion string) error {
	body, err := json.Marshal(metav1.DeleteOptions{
		TypeMeta:      metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
		Preconditions: &metav1.Preconditions{UID: new(types.UID(m.UID)), ResourceVersion: &resourceVersion},
	})
	if err != nil {
		return err
	}
	_, err = send(ctx, c.client.Delete().AbsPath(address).SetHeader("Content-Type", "application/json").Body(body))
	if isGone(err, m.Name) || apierrors.IsConflict(err) {
		return ErrChanged
	}
	return err
}

// The reasons of unwedge's Events.
const (
	// ReasonRepaired is for a repair whose writes all went through.
	ReasonRepaired = "Unwedged"
	// ReasonIncomplete is for one that changed the object, or may have, and then failed.
	ReasonIncomplete = "UnwedgeIncomplete"
)

// Event records on a finding's object what was done to it, and why.
func (c *Cluster) Event(ctx context.Context, f rules.Finding, reason, done string) error {
	versions, err := c.served(ctx, f.Kind)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("%s: %s Evidence: %s.", f.Rule, done, strings.Join(f.Evidence, "; "))
	const longestMessage = 1000 // bytes; the API allows 1 KiB
	now := metav1.Now()
	event := corev1.Event{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Event"},
		ObjectMeta: metav1.ObjectMeta{GenerateName: "unwedge-", Namespace: cmp.Or(f.Namespace, metav1.NamespaceDefault)},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: path.Join(f.Kind.Group(), versions[0]),
			Kind:       f.Kind.Name(), Namespace: f.Namespace, Name: f.Name, UID: types.UID(f.UID),
		},
		Type: corev1.EventTypeNormal, Reason: reason, Message: strings.ToValidUTF8(message[:min(len(message), longestMessage)], ""),
		Source: corev1.EventSource{Component: "unwedge"}, ReportingController: "unwedge",
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	if reason != ReasonRepaired {
		event.Type = corev1.EventTypeWarning
	}
	err = c.create(ctx, &event)
	if !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) && !apierrors.IsNotFound(err) {
		return err
	}
	// A namespace that is being deleted takes no Events, and is a common home of stuck
	// objects. With these three fields, an Event may be in another namespace than its object.
	event.Namespace = metav1.NamespaceDefault
	event.EventTime = metav1.NowMicro()
	event.ReportingInstance = "unwedge"
	event.Action = "Repair"
	if c.create(ctx, &event) != nil {
		return err
	}
	return nil
}

func (c *Cluster) create(ctx context.Context, event *corev1.Event) error {
	body, err := json.Marshal(event)
	if err != nil {
		return err
	}
	_, err = send(ctx, c.client.Post().AbsPath("/api/v1/namespaces", event.Namespace, "events").SetHeader("Content-Type", "application/json").Body(body))
	return err
}
