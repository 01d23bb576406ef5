# The scheduler sets a node's only GPU aside for pod a, in memory, and turns pod b
# away meanwhile. Pod a is deleted, its claim goes with it, and the write of the
# allocation fails. No claim has lost an allocation, so no event has the scheduler
# try pod b again.
#
# Fix: none is known. 1.37.3 gets stuck in the same way. It retries pods when a claim is
# deleted, but only one that had an allocation, and this claim's was never written.
version: 1
name: abandoned-allocation
summary: a pod waits beside a free GPU that was set aside for a pod that is gone
victim: the next pod that needs the GPU to be bound

subjects:
  - {use: kube-scheduler, unfixed: 1.34.3}
  - {use: kube-controller-manager, controllers: [resourceclaim-controller, garbage-collector-controller]}
cluster: {dra: true}
requires:
  subject: ">=1.34"
  otherwise: the scenario is written for the v1 API of dynamic resource allocation

observe:
  a: {kind: Pod, name: a}
  b: {kind: Pod, name: b}
  later: {kind: Pod, name: "{{probe}}"}
  allocated: {kind: ResourceClaim, where: "object.?status.?allocation.hasValue()"}
  unschedulable: b.status.?conditions.orValue([]).exists(c, c.type == "PodScheduled" && c.?reason.orValue("") == "Unschedulable")

parameters:
  patience:
    doc: how long after creating the first pod the user deletes it
    default: 0s
    draw: 0s..80ms

workload:
  - create: gpu-node
  - {create: pod, with: {name: a}}
  - sleep: "{{patience}}"
  - {delete: a, grace: 0s}
  - {create: pod, with: {name: b}}

oracle:
  stuck:
    says: no claim holds the GPU, and pod b is unschedulable
    when: unschedulable && size(allocated) == 0
  through: {says: pod b is bound, when: has(b.spec.nodeName)}
  settle: 4s # Longer than any back-off that pod b can have earned.
  probe:
    - create:
        apiVersion: v1
        kind: Pod
        metadata: {name: "{{probe}}"}
        spec:
          nodeSelector: {kubernetes.io/hostname: "{{trial}}"}
          containers: [{name: work, image: example.com/work}]
    - {wait: has(later.spec.nodeName), for: a later pod that needs no GPU to be bound}
  whyFinal: >-
    It lasts until another claim is deallocated or a node or its devices change, and at most five and a half minutes,
    when the scheduler retries every pod that has long been unschedulable.

schedules:
  - name: slow-allocation
    description: The scheduler's write to pod a's claim arrives only after that claim is gone and pod b has been turned away.
    matchers:
      allocate: {says: the scheduler's write to pod a's claim, client: kube-scheduler, verb: change, resource: resourceclaims, name: a-*}
      delete-a: {says: the user's deletion of pod a, client: user, verb: delete, resource: pods, name: a}
      collected: {says: the collection of pod a's claim, client: kube-controller-manager, verb: delete, resource: resourceclaims, name: a-*}
      rejected: {says: the rejection of pod b, client: kube-scheduler, verb: change, resource: pods, subresource: status, name: b}
      bound: {says: the binding of pod b, client: kube-scheduler, verb: create, resource: pods, subresource: binding, name: b, after: rejected}
    steps:
      - hold: allocate
      - hold: delete-a
      - release: delete-a
      - await: collected
      - await: rejected
      - {quiet: kube-scheduler, for: 1500ms} # Any retry that an earlier event prompted is over.
      - release: allocate
    witness: [rejected, bound]
    fatal: allocate

objects:
  # A node with one GPU, and a template that claims one.
  gpu-node:
    - apiVersion: v1
      kind: Node
      metadata:
        name: "{{trial}}"
        labels: {kubernetes.io/hostname: "{{trial}}"}
      status:
        capacity: {pods: "110"}
        allocatable: {pods: "110"}
        conditions: [{type: Ready, status: "True"}]
    - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: "{{trial}}"}, spec: {}}
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: "{{trial}}"}
      spec:
        driver: gpu.example.com
        nodeName: "{{trial}}"
        pool: {name: "{{trial}}", generation: 1, resourceSliceCount: 1}
        devices: [{name: gpu-0}]
    - apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: one-gpu}
      spec:
        spec:
          devices:
            requests: [{name: gpu, exactly: {deviceClassName: "{{trial}}"}}]
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}"}
    spec:
      nodeSelector: {kubernetes.io/hostname: "{{trial}}"}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
      containers:
        - name: train
          image: example.com/train
          resources: {claims: [{name: gpu}]}
