package proxy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// retryAfterSeconds is the shortest wait that the API server asks for with a 429.
const retryAfterSeconds = 1

// refusal is the proxy's own answer, in the API server's form.
type refusal struct {
	code    int
	message string
}

func (r refusal) Error() string { return fmt.Sprintf("a trap refused it with status %d", r.code) }

func (r refusal) status() *metav1.Status {
	reasons := map[int]metav1.StatusReason{
		401: metav1.StatusReasonUnauthorized, 403: metav1.StatusReasonForbidden, 404: metav1.StatusReasonNotFound,
		409: metav1.StatusReasonConflict, 410: metav1.StatusReasonExpired, 422: metav1.StatusReasonInvalid,
		429: metav1.StatusReasonTooManyRequests, 500: metav1.StatusReasonInternalError,
		503: metav1.StatusReasonServiceUnavailable, 504: metav1.StatusReasonTimeout,
	}
	status := &metav1.Status{
		TypeMeta: metav1.TypeMeta{Kind: "Status", APIVersion: "v1"},
		Status:   metav1.StatusFailure, Code: int32(r.code), Reason: reasons[r.code], Message: r.message,
	}
	if r.code == http.StatusTooManyRequests {
		status.Details = &metav1.StatusDetails{RetryAfterSeconds: retryAfterSeconds}
	}
	return status
}

func (r refusal) json() []byte {
	encoded, _ := json.Marshal(r.status())
	return encoded
}

func (r refusal) response() *http.Response {
	header := http.Header{"Content-Type": {"application/json"}}
	if r.code == http.StatusTooManyRequests {
		header.Set("Retry-After", strconv.Itoa(retryAfterSeconds))
	}
	encoded := r.json()
	return &http.Response{StatusCode: r.code, Header: header, Body: io.NopCloser(bytes.NewReader(encoded)), ContentLength: int64(len(encoded))}
}
