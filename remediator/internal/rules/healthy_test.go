package rules_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/wedge-k8s/wedge/remediator/internal/objects"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

// healthy draws the objects of a cluster whose controllers all work, caught at
// any moment of their lives. It knows how they behave, and nothing of the rules.
type healthy struct {
	*rapid.T
	objects []objects.Object
}

func (h *healthy) add(kind objects.Kind, format string, args ...any) {
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	if err != nil {
		h.Fatal(err)
	}
	o, err := objects.Decode(data, objects.Type{Kind: string(kind)})
	if err != nil {
		h.Fatal(err)
	}
	h.objects = append(h.objects, o)
}

// at draws a time between two offsets from now, in seconds, as YAML.
func (h *healthy) at(from, to int) string {
	quoted, _ := json.Marshal(options().Now.Add(time.Duration(rapid.IntRange(from, to).Draw(h.T, "seconds")) * time.Second))
	return string(quoted)
}

func (h *healthy) longAgo() string { return h.at(-1e7, 0) }

// justNow is how long a working controller may leave something undone.
func (h *healthy) justNow() string { return h.at(-60, 0) }

func (h *healthy) oneOf(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(h.T, "choice")
}

func (h *healthy) podWithClaim(id string) {
	podDeleted, claimDeleted := "null", "null"
	switch h.oneOf("running", "claim deleted early", "terminating", "gone") {
	case "claim deleted early":
		claimDeleted = h.longAgo()
	case "terminating":
		podDeleted, claimDeleted = h.at(-1e7, 3600), h.longAgo()
	case "gone":
		podDeleted, claimDeleted = "", h.justNow()
	}
	if podDeleted != "" {
		h.add(objects.KindPod, `{metadata: {name: %s, uid: %[1]s, deletionTimestamp: %s}, spec: {nodeName: node, resourceClaims: [{}]}, status: {phase: %s}}`,
			id, podDeleted, h.oneOf("Pending", "Running"))
	}
	h.add(objects.KindClaim, `{metadata: {name: %s, creationTimestamp: %s, deletionTimestamp: %s, finalizers: [resource.kubernetes.io/delete-protection],
		ownerReferences: [{apiVersion: v1, kind: Pod, name: %[1]s, uid: %[1]s, controller: true}]},
		status: {allocation: {}, reservedFor: [{resource: pods, name: %[1]s, uid: %[1]s}]}}`, id, h.longAgo(), claimDeleted)
}

func (h *healthy) machine(id string) {
	// Whatever it was first spelled as, a quantity that has been through Karpenter twice is settled.
	memory := resource.NewQuantity(rapid.Int64Range(1, 1<<40).Draw(h.T, "memory"), resource.Format(h.oneOf("BinarySI", "DecimalSI")))
	settled, deleted := resource.MustParse(memory.String()), h.oneOf("null", h.longAgo())
	hasNode := deleted == "null" || rapid.Bool().Draw(h.T, "draining")
	if hasNode {
		h.add(objects.KindNode, `{metadata: {name: %s}}`, id)
		settled = *memory
	}
	h.add(objects.KindNodeClaim, `{apiVersion: karpenter.sh/v1, metadata: {name: %s, deletionTimestamp: %s, finalizers: [karpenter.sh/termination]},
		spec: {nodeClassRef: {group: g, kind: k, name: default}, resources: {requests: {memory: "%s"}}},
		status: {nodeName: %[1]s, providerID: %[1]s, conditions: [{type: InstanceTerminating, status: "%[4]s"}]}}`,
		id, deleted, settled.String(), h.oneOf("True", "Unknown"))
}

func (h *healthy) gpuNode(id string) {
	gpus, written := rapid.IntRange(0, 2).Draw(h.T, "gpus"), h.longAgo()
	devices := []string{"null", "[{}]", "[{}, {}]"}[gpus]
	if rapid.Bool().Draw(h.T, "starting") {
		devices, written = "[]", h.justNow()
	}
	h.add(objects.KindNode, `{metadata: {name: %s, labels: {nvidia.com/gpu.count: "%d"}}}`, id, gpus)
	h.add(objects.KindSlice, `{metadata: {name: %s, creationTimestamp: %s},
		spec: {driver: gpu.nvidia.com, nodeName: %[1]s, pool: {name: %[1]s, resourceSliceCount: 1}, devices: %[3]s}}`, id, written, devices)
}

func (h *healthy) workload(id string) {
	state, reserved, changed, requeue := h.oneOf("Pending", "Ready"), h.oneOf("True", "False"), h.longAgo(), h.at(-1e7, 1e5)
	switch h.oneOf("settled", "backing off with quota", "backing off without", "being evicted") {
	case "backing off with quota":
		state, reserved = "Retry", "True"
	case "backing off without":
		state, reserved, requeue = "Retry", "False", h.at(1, 1e5)
	case "being evicted":
		state, reserved, changed = "Retry", "False", h.justNow()
	}
	h.add(objects.KindLocalQueue, `{metadata: {name: %s}, spec: {clusterQueue: %[1]s}}`, id)
	h.add(objects.KindClusterQueue, `{metadata: {name: %s}}`, id)
	h.add(objects.KindWorkload, `{metadata: {name: %s}, spec: {queueName: %[1]s}, status: {admissionChecks: [{state: %s}], requeueState: {requeueAt: %s},
		conditions: [{type: QuotaReserved, status: "%s", lastTransitionTime: %s}, {type: Evicted, status: "True"}]}}`, id, state, requeue, reserved, changed)
}

func (h *healthy) replica(id string) {
	h.add(objects.KindReplicaSet, `{metadata: {name: %s, uid: %[1]s}, status: {readyReplicas: %s}}`, id, h.oneOf("0", "1"))
	h.add(objects.KindPod, `{metadata: {name: %s, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: %[1]s, uid: %[1]s, controller: true}]},
		spec: {nodeName: node}, status: %s}`, id, h.oneOf("{phase: Pending}", "{phase: Running}", "{phase: Succeeded}", "{phase: Failed, reason: Evicted}"))
}

func TestAHealthyClusterConfirmsNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := &healthy{T: t}
		parts := []func(string){h.podWithClaim, h.machine, h.gpuNode, h.workload, h.replica}
		for i, part := range rapid.SliceOfN(rapid.IntRange(0, len(parts)-1), 5, 30).Draw(t, "parts") {
			parts[part](fmt.Sprint("part", i))
		}
		// Nor does any part of one, as long as it is not passed off as the whole.
		some := slices.DeleteFunc(slices.Clone(h.objects), func(objects.Object) bool { return rapid.Bool().Draw(t, "left out") })
		for _, f := range slices.Concat(scan(h.objects, true, options()), scan(some, false, options())) {
			if f.Confidence == rules.Confirmed {
				t.Fatalf("confirmed in a healthy cluster: %+v", f)
			}
		}
	})
}
