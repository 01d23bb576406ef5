# Pod a holds a node's only GPU through a ResourceClaim, and is force-deleted.
# kube-controller-manager looks at a claim when its pod goes, but an inverted
# condition keeps it from looking when the claim itself changes. If it did not
# know of the reservation when the pod went, it never looks again: the claim
# keeps its finalizer and the GPU, and pod b waits for ever.
version: 1
name: zombie-claim
summary: a ResourceClaim keeps its device after its pod is gone
victim: the next pod that needs the device to be bound
links:
  - https://github.com/kubernetes-sigs/dra-driver-nvidia-gpu/issues/725
  - https://github.com/kubernetes/kubernetes/pull/132533

subjects:
  - use: kube-controller-manager
    controllers: [resourceclaim-controller, garbage-collector-controller]
    unfixed: 1.33.4
    fixed: 1.34.3
  - use: kube-scheduler
cluster: {dra: true}
requires:
  kubernetes: ">=1.32"
  subject: ">=1.32"
  otherwise: before Kubernetes 1.32, dynamic resource allocation has only an alpha API
parameters:
  patience:
    doc: the user force-deletes the first pod once it is bound, or this long after creating it
    default: 5m
    draw: 0s..80ms

observe:
  a: {kind: Pod, name: a}
  b: {kind: Pod, name: b}
  claim: {kind: ResourceClaim, owner: a, one: true}
  holdsGPU: claim.?status.?allocation.hasValue()
  lingers: deleting(claim) && "resource.kubernetes.io/delete-protection" in claim.metadata.?finalizers.orValue([])
  unschedulable: b.status.?conditions.orValue([]).exists(c, c.type == "PodScheduled" && c.?reason.orValue("") == "Unschedulable")
  other: {kind: Pod, name: "{{probe}}"}
  othersClaims: {kind: ResourceClaim, owner: "{{probe}}"}

workload:
  - {create: gpu-node, unknownFields: drop}
  - {create: pod, with: {name: a, gates: []}}
  - {wait: has(a.spec.nodeName), for: pod a to be bound, atMost: "{{patience}}"}
  - {delete: a, grace: 0s}
  - {create: pod, with: {name: b, gates: []}}

oracle:
  stuck:
    says: pod a is gone, its deleted claim keeps its finalizer and the GPU, and pod b is unschedulable
    when: unschedulable && holdsGPU && lingers
  through: {says: pod b is bound, when: has(b.spec.nodeName)}
  waiting:
    - says: pod b is not bound, though pod a's claim holds no device
      when: "!holdsGPU"
    - says: pod a's claim holds the GPU, but no finalizer is delaying its deletion
      when: "!lingers"
    - says: the scheduler has yet to judge pod b
      when: "!unschedulable"
  settle: 1s
  # Another pod's claim goes through its whole life, in the controller's own
  # queue. The pod is gated, so the scheduler leaves it alone.
  probe:
    - {create: pod, with: {name: "{{probe}}", gates: [{name: example.com/never}]}}
    - {wait: has(other.status.resourceClaimStatuses), for: a claim to be made for another pod}
    - {delete: other, grace: 0s}
    - {wait: size(othersClaims) == 0, for: the other pod's claim to be collected}
  deadline: 1m
  # The scheduler's longest back-off is 10 s. A repair that only removes the
  # finalizer leaves the pod waiting for five minutes, and must not pass.
  heal: 15s
  whyFinal: >-
    The controller has nothing queued and does not resync. Only an event of a pod that names the claim
    makes it look again, and the one such pod is gone. The scheduler never frees a claim that is being deleted.
repair: zombie-claim

schedules:
  - name: hold-the-watch
    description: >-
      The controller's watch of claims lags behind its watch of pods, so it learns
      that the claim is reserved only after it has dealt with the pod's deletion.
    matchers:
      reserved:
        says: the event that tells the controller of the claim's reservation
        client: kube-controller-manager
        verb: watch
        resource: resourceclaims
        name: a-*
        event: MODIFIED
        when: has(object.status) && has(object.status.reservedFor)
      pod-gone: {says: the event of pod a's deletion, client: kube-controller-manager, verb: watch, resource: pods, name: a, event: DELETED}
      collected: {says: the garbage collector's deletion of the claim, client: kube-controller-manager, verb: delete, resource: resourceclaims, name: a-*}
      # The same event as `reserved`, seen to be delivered too late.
      reserved-too-late:
        says: the reservation's event after the pod's deletion
        client: kube-controller-manager
        verb: watch
        resource: resourceclaims
        name: a-*
        event: MODIFIED
        when: has(object.status) && has(object.status.reservedFor)
        after: pod-gone
      # No event of the pod can have prompted this write: there was none left to come.
      freed:
        says: the controller's release of the GPU
        client: kube-controller-manager
        verb: write
        resource: resourceclaims
        subresource: status
        name: a-*
        status: 200
        after: reserved-too-late
    steps:
      - hold: reserved
      - await: pod-gone
      # The garbage collector shares the controller's cache of pods, so this shows that the deletion has reached it.
      - await: collected
      - quiet: kube-controller-manager
      - release: reserved
    witness: [reserved-too-late, freed]
    fatal: reserved-too-late
  - name: restart
    description: >-
      The pod is deleted while kube-controller-manager is down, as in an upgrade or
      a change of leader, so the controller never sees the pod at all.
    matchers:
      delete-a: {says: the user's deletion of pod a, client: user, verb: delete, resource: pods, name: a}
      # The controller that makes this write has had no event of the pod.
      freed:
        says: the controller's release of the GPU
        client: kube-controller-manager
        verb: write
        resource: resourceclaims
        subresource: status
        name: a-*
        status: 200
        after: delete-a
    steps:
      - hold: delete-a
      - stop: subject
      - release: delete-a
      - start: subject
    witness: [freed]
    fatal: delete-a

objects:
  # A node with one GPU, and a template that claims one. Where v1beta1 and v1
  # differ, both forms are given, and the API server drops the one that it does not know.
  gpu-node:
    - apiVersion: v1
      kind: Node
      metadata:
        name: "{{trial}}"
        labels: {kubernetes.io/hostname: "{{trial}}"}
      status:
        capacity: {cpu: "8", memory: 32Gi, pods: "16"}
        allocatable: {cpu: "8", memory: 32Gi, pods: "16"}
        conditions: [{type: Ready, status: "True"}]
    - apiVersion: resource.k8s.io
      kind: DeviceClass
      metadata: {name: "{{trial}}"}
      spec: {}
    - apiVersion: resource.k8s.io
      kind: ResourceSlice
      metadata: {name: "{{trial}}"}
      spec:
        driver: gpu.example.com
        nodeName: "{{trial}}"
        pool: {name: "{{trial}}", generation: 1, resourceSliceCount: 1}
        devices: [{name: gpu-0, basic: {}}]
    - apiVersion: resource.k8s.io
      kind: ResourceClaimTemplate
      metadata: {name: one-gpu}
      spec:
        spec:
          devices:
            requests:
              - name: gpu
                deviceClassName: "{{trial}}"
                exactly: {deviceClassName: "{{trial}}"}
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}"}
    spec:
      nodeSelector: {kubernetes.io/hostname: "{{trial}}"}
      schedulingGates: "{{gates}}"
      resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
      containers:
        - name: train
          image: example.com/train
          resources: {claims: [{name: gpu}]}
