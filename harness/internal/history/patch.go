package history

import (
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/wedge-k8s/wedge/harness/proxy"
)

// maxCopied stops a JSON patch from growing an object without end. It is the API server's limit on a request.
const maxCopied = 3 << 20

// patched returns an object with a request's patch made to it. It knows nothing of defaults, webhooks or validation.
func patched(object []byte, request *proxy.Message) ([]byte, error) {
	patch := request.JSON()
	switch types.PatchType(request.PatchType) {
	case types.MergePatchType:
		return jsonpatch.MergePatch(object, patch)
	case types.JSONPatchType:
		operations, err := jsonpatch.DecodePatch(patch)
		if err != nil {
			return nil, err
		}
		return operations.ApplyWithOptions(object, &jsonpatch.ApplyOptions{SupportNegativeIndices: true, AccumulatedCopySizeLimit: maxCopied})
	case types.StrategicMergePatchType:
		metadata := metadataOf(object)
		example, err := scheme.Scheme.New(metadata.GroupVersionKind())
		if err != nil {
			return nil, err
		}
		return strategicpatch.StrategicMergePatch(object, patch, example)
	case types.ApplyYAMLPatchType:
		return applied(object, request)
	}
	return nil, fmt.Errorf("a patch of the type %s cannot be read", request.PatchType)
}
