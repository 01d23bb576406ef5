//go:build kind

package incluster

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	resourcev1 "k8s.io/api/resource/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/e2e-framework/pkg/envconf"
	"sigs.k8s.io/e2e-framework/pkg/features"

	"github.com/wedge-k8s/wedge/clusters/internal/unwedgechart"
)

const claimManifest = `
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: gpu
  finalizers: [resource.kubernetes.io/delete-protection]
spec:
  devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}
`

// The webhook sees the second write of the repair. The first is to the claim's status.
const webhookManifest = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: mid-repair}
webhooks:
  - name: mid-repair.example.com
    clientConfig: {url: "$URL", caBundle: $CA}
    rules:
      - {apiGroups: [resource.k8s.io], apiVersions: [v1], resources: [resourceclaims], operations: [UPDATE]}
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
`

func TestUnwedge(t *testing.T) {
	var stuck *resourcev1.ResourceClaim
	step := func(do func(*testing.T)) features.Func {
		return func(ctx context.Context, t *testing.T, _ *envconf.Config) context.Context {
			do(t)
			return ctx
		}
	}
	environment.Test(t, features.New("the chart").
		Setup(step(func(t *testing.T) { stuck = makeZombie(t) })).
		Assess("by default it only reports", step(func(t *testing.T) { reportsOnly(t, stuck) })).
		Assess("a new leader finishes a repair", step(failsOver)).
		Feature())
}

// makeZombie leaves a deleted claim that holds a GPU for a pod that is gone.
func makeZombie(t *testing.T) (claim *resourcev1.ResourceClaim) {
	apply(t, claimManifest)
	claims := provider.Cluster.API().ResourceV1().ResourceClaims("default")
	_, err := claims.Patch(t.Context(), "gpu", types.MergePatchType, []byte(`{"status": {
		"allocation": {"devices": {"results": [{"request": "gpu", "driver": "gpu.example.com", "pool": "node", "device": "gpu-0"}]}},
		"reservedFor": [{"resource": "pods", "name": "gone", "uid": "gone"}]}}`), metav1.PatchOptions{}, "status")
	must(t, err)
	_, err = claims.Patch(t.Context(), "gpu", types.MergePatchType, []byte(`{"metadata": {"ownerReferences": [
		{"apiVersion": "v1", "kind": "Pod", "name": "gone", "uid": "gone", "controller": true}]}}`), metav1.PatchOptions{})
	must(t, err)
	await(t, "the garbage collector to delete the claim", func(ctx context.Context) (_ bool, err error) {
		claim, err = readClaim(ctx)
		return err == nil && claim.DeletionTimestamp != nil, err
	})
	return claim
}

func readClaim(ctx context.Context) (*resourcev1.ResourceClaim, error) {
	return provider.Cluster.API().ResourceV1().ResourceClaims("default").Get(ctx, "gpu", metav1.GetOptions{})
}

func reportsOnly(t *testing.T, stuck *resourcev1.ResourceClaim) {
	release, leader := install(t, "interval=1s")
	// The gauge is set at the end of a pass, so any repair would have come before.
	await(t, "the Service's metrics to show the finding", func(ctx context.Context) (bool, error) {
		metrics, _ := provider.Cluster.API().CoreV1().Services(unwedgechart.Name).ProxyGet("http", unwedgechart.Name, "metrics", "/metrics", nil).DoRaw(ctx)
		return hasLines(metrics, `unwedge_findings{confidence="confirmed",rule="zombie-claim"} 1`,
			`unwedge_findings{confidence="confirmed",rule="ghost-pod"} 0`, `unwedge_scan_errors 0`), nil
	})
	log, err := release.Log(t.Context(), leader)
	must(t, err)
	if !strings.Contains(log, "msg=reported rule=zombie-claim") {
		t.Errorf("the log does not report the claim:\n%s", log)
	}
	claim, err := readClaim(t.Context())
	must(t, err)
	if claim.ResourceVersion != stuck.ResourceVersion {
		t.Errorf("the claim was written to: %+v", claim)
	}
}

func hasLines(text []byte, wanted ...string) bool {
	lines := strings.Split(string(text), "\n")
	return !slices.ContainsFunc(wanted, func(line string) bool { return !slices.Contains(lines, line) })
}

func failsOver(t *testing.T) {
	caught, letGo := interceptSecondWrite(t)
	defer letGo()
	release, first := install(t, "rules.zombie-claim=repair", "replicas=2", "backups.accessMode=ReadWriteMany", "interval=1h")
	await(t, "the leader's second write", func(context.Context) (bool, error) { return len(caught) > 0, nil })
	half, err := readClaim(t.Context())
	must(t, err)
	if half.Status.Allocation != nil || len(half.Finalizers) == 0 {
		t.Fatalf("the repair is not half made: %+v", half)
	}
	crash(t, first)
	letGo()

	await(t, "the claim to go", func(ctx context.Context) (bool, error) {
		_, err := readClaim(ctx)
		return apierrors.IsNotFound(err), nil
	})
	lease, err := provider.Cluster.API().CoordinationV1().Leases(unwedgechart.Name).Get(t.Context(), unwedgechart.Name, metav1.GetOptions{})
	must(t, err)
	second, _, _ := strings.Cut(*lease.Spec.HolderIdentity, "_")
	if second == first {
		t.Fatalf("%s still leads", first)
	}
	await(t, "the new leader's metrics to count the repair", func(ctx context.Context) (bool, error) {
		metrics, _ := provider.Cluster.API().CoreV1().Pods(unwedgechart.Name).ProxyGet("http", second, "8080", "/metrics", nil).DoRaw(ctx)
		return hasLines(metrics, `unwedge_repairs_total{outcome="repaired",rule="zombie-claim"} 1`), nil
	})
	repairs, err := release.Repairs(t.Context())
	must(t, err)
	if len(repairs) != 1 || !strings.HasPrefix(repairs[0], "ResourceClaim default/gpu: zombie-claim: ") {
		t.Errorf("the Events tell of the repairs %q", repairs)
	}
	// Only the first leader saw the claim whole.
	_, err = provider.Cluster.ControlPlane().Shell(t.Context(), `grep -rq gpu-0 /var/lib/unwedge`)
	if err != nil {
		t.Errorf("the first leader's backup is lost: %v", err)
	}
}

// crash kills a pod's container without warning, and keeps it from coming back.
func crash(t *testing.T, name string) {
	pods := provider.Cluster.API().CoreV1().Pods(unwedgechart.Name)
	var container string
	await(t, "the leader's container to be known", func(ctx context.Context) (bool, error) {
		pod, err := pods.Get(ctx, name, metav1.GetOptions{})
		if err == nil && len(pod.Status.ContainerStatuses) > 0 {
			container = strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://")
		}
		return container != "", err
	})
	_, err := provider.Cluster.ControlPlane().Shell(t.Context(), `ctr --namespace=k8s.io tasks kill --signal=KILL "$1"`, container)
	must(t, err)
	must(t, pods.Delete(t.Context(), name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}))
}

// interceptSecondWrite holds the first update of a claim until letGo is called,
// and then refuses it. It allows all later ones.
func interceptSecondWrite(t *testing.T) (caught chan struct{}, letGo func()) {
	caught, gone := make(chan struct{}, 1), make(chan struct{})
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID}
		select {
		case caught <- struct{}{}:
			<-gone
		default:
			review.Response.Allowed = true
		}
		_ = json.NewEncoder(w).Encode(review)
	}))
	t.Cleanup(server.Close)
	must(t, provider.Cluster.Expose(t.Context(), server.Listener.Addr().(*net.TCPAddr).Port))
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	apply(t, webhookManifest, "$URL", server.URL, "$CA", base64.StdEncoding.EncodeToString(ca))
	return caught, sync.OnceFunc(func() { close(gone) })
}
