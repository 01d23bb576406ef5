package live

import (
	"context"
	"encoding/json"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

// Version returns the API server's own, such as "v1.33.4".
func (c *Cluster) Version(ctx context.Context) (string, error) {
	var answer struct{ GitVersion string }
	err := into(ctx, c.client.Get().AbsPath("/version"), &answer)
	return answer.GitVersion, err
}

// ListJSON passes to add the whole JSON of each object of a kind that is served as v1.
func (c *Cluster) ListJSON(ctx context.Context, kind objects.Kind, namespace string, add func(objects.Kind, []byte)) error {
	for next := ""; ; {
		var page struct {
			Metadata struct{ Continue string }
			Items    []json.RawMessage
		}
		request := c.client.Get().AbsPath(address(kind, "v1", namespace)).Param("limit", pageSize).Param("continue", next)
		if err := into(ctx, request, &page); err != nil {
			return err
		}
		for _, item := range page.Items {
			add(kind, item)
		}
		next = page.Metadata.Continue
		if next == "" {
			return nil
		}
	}
}

// ConfigMap returns a ConfigMap's data.
func (c *Cluster) ConfigMap(ctx context.Context, namespace, name string) (map[string]string, error) {
	var answer struct{ Data map[string]string }
	err := into(ctx, c.client.Get().AbsPath("/api/v1").Namespace(namespace).Resource("configmaps").Name(name), &answer)
	return answer.Data, err
}
