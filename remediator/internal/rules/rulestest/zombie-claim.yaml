stuck:
  - {apiVersion: v1, kind: Namespace, metadata: {name: $ID}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: gpu
      deletionTimestamp: &past "2020-01-01T00:00:00Z"
      finalizers: [resource.kubernetes.io/delete-protection]
      ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: uid-a-$ID, controller: true}]
    spec:
      devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}
    status:
      allocation:
        devices: {results: [{request: gpu, driver: gpu.example.com, pool: $ID, device: gpu-0}]}
      reservedFor: [&a {resource: pods, name: a, uid: uid-a-$ID}]

cases:
  - {name: stuck, want: repair, says: its pod a does not exist}
  - name: no reservation or allocation
    want: repair
    says: has no allocation
    with: [{kind: ResourceClaim, metadata: {name: gpu}, status: null}]
  - name: allocated but not reserved
    want: repair
    with: [{kind: ResourceClaim, metadata: {name: gpu}, status: {reservedFor: null}}]
  - name: never deleted
    want: repair
    says: was made for one pod
    with: [{kind: ResourceClaim, metadata: {name: gpu, deletionTimestamp: null}}]
  - name: a second finalizer
    want: repair
    with: [{kind: ResourceClaim, metadata: {name: gpu, finalizers: [example.com/audit, resource.kubernetes.io/delete-protection]}}]
  - name: the pod was made again under its name
    want: repair
    says: the pod of that name has UID
    with:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: a}
        spec: &running
          nodeName: $ID
          containers: [{name: c, image: none}]
          resourceClaims: [{name: gpu, resourceClaimName: gpu}]
        status: {phase: Running}
      - kind: ResourceClaim
        metadata: {name: gpu, ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: earlier, controller: true}]}
        status: {reservedFor: [{resource: pods, name: a, uid: earlier}]}
  - name: the pod has finished
    want: repair
    says: has finished
    with: [*pod, {kind: Pod, metadata: {name: a}, status: {phase: Succeeded}}]
  - name: the pod is being deleted and was never scheduled
    want: repair
    says: never scheduled
    with:
      - *pod
      - {kind: Pod, metadata: {name: a, deletionTimestamp: *past, finalizers: [example.com/hold]}, spec: {nodeName: null}, status: {phase: Pending}}

  - name: another pod waits
    want: repair
    with:
      - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: next}, spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
      - {apiVersion: v1, kind: Pod, metadata: {name: next}, spec: {containers: [{name: c, image: none}], resourceClaims: [{name: gpu, resourceClaimName: next}]}}

  - name: the pod is running
    want: none
    with: [*pod]
  - name: the pod is running, and names no claim
    want: none
    with: [*pod, {kind: Pod, metadata: {name: a}, spec: {resourceClaims: null}}]
  - name: the pod is about to be reserved for
    want: none
    with:
      - *pod
      - {kind: Pod, metadata: {name: a}, spec: {nodeName: null}, status: {phase: Pending}}
      - {kind: ResourceClaim, metadata: {name: gpu, deletionTimestamp: null}, status: null}
  - name: the pod is terminating within its grace period
    want: none
    with: [*pod, {kind: Pod, metadata: {name: a, deletionTimestamp: "2999-01-01T00:00:00Z", deletionGracePeriodSeconds: 3600}}]
  - name: the pod is stuck terminating on a dead node
    want: suspected
    says: which is not ready
    with:
      - *pod
      - {kind: Pod, metadata: {name: a, deletionTimestamp: *past, finalizers: [example.com/hold]}}
      - {apiVersion: v1, kind: Node, metadata: {name: $ID}, status: {conditions: [{type: Ready, status: Unknown}]}}
  - name: the pod is stuck terminating on a ready node
    want: none
    with:
      - *pod
      - {kind: Pod, metadata: {name: a, deletionTimestamp: *past, finalizers: [example.com/hold]}}
      - {apiVersion: v1, kind: Node, metadata: {name: $ID}, status: {conditions: [{type: Ready, status: "True"}]}}
  - name: a shared claim with a live user
    want: none
    with:
      - {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: *running, status: {phase: Running}}
      - {kind: ResourceClaim, metadata: {name: gpu, ownerReferences: null}, status: {reservedFor: [*a, {resource: pods, name: b, uid: uid-b-$ID}]}}
  - name: a consumer that is not a pod
    want: none
    with: [{kind: ResourceClaim, metadata: {name: gpu}, status: {reservedFor: [*a, {apiGroup: example.com, resource: pods, name: vm, uid: vm}]}}]
  - name: only another controller's finalizer
    want: none
    with: [{kind: ResourceClaim, metadata: {name: gpu, finalizers: [example.com/audit]}}]
  - name: a user's claim that nobody deleted
    want: none
    with: [{kind: ResourceClaim, metadata: {name: gpu, deletionTimestamp: null, ownerReferences: null}}]
  - {name: only just deleted, want: none, late: ResourceClaim/gpu}
  - name: the claim opts out
    want: withheld
    says: opted out
    with: [{kind: ResourceClaim, metadata: {name: gpu, annotations: &skip {unwedge.wedge-k8s.github.io/skip: "true"}}}]
  - name: its namespace opts out
    want: withheld
    says: Namespace
    with: [{kind: Namespace, metadata: {name: $ID, annotations: *skip}}]
  - name: its namespace opts in
    want: repair
    with: [{kind: Namespace, metadata: {name: $ID, annotations: {unwedge.wedge-k8s.github.io/skip: "false"}}}]
