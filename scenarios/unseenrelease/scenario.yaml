# Pod b waits for the GPU of pod a, which is deleted. The scheduler retries such a
# pod when a claim is updated to have no allocation, but not when a claim is deleted.
# If its watch of claims expires meanwhile, it lists them again and sees only that
# the claim is gone. It knows that the GPU is free, and does not try pod b.
#
# Fix: the deletion of an allocated claim prompts a retry too (EventsToRegister and
# isSchedulableAfterClaimChange in pkg/scheduler/framework/plugins/dynamicresources/dynamicresources.go).
version: 1
name: unseen-release
summary: a pod waits beside a GPU that was freed while the scheduler's watch was behind
victim: the next pod that needs the GPU to be bound
links: https://github.com/kubernetes/kubernetes/pull/140831

subjects:
  - {use: kube-scheduler, unfixed: 1.34.3, fixed: 1.37.3}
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

workload:
  - create: gpu-node
  - {create: pod, with: {name: a}}
  - {wait: has(a.spec.nodeName), for: pod a to be bound}
  - {create: pod, with: {name: b}}
  - {wait: unschedulable, for: pod b to be turned away}
  - {delete: a, grace: 0s}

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
  - name: expired-watch
    description: The scheduler's watch of claims falls behind while pod a's claim is freed and deleted, and then expires.
    timeout: 90s # An informer waits longer before each new list, up to a minute.
    matchers:
      delete-a: {says: the user's deletion of pod a, client: user, verb: delete, resource: pods, name: a}
      claims: {says: the scheduler's watch of claims, client: kube-scheduler, verb: watch, resource: resourceclaims}
      claim-gone: {says: the end of pod a's claim, client: kube-controller-manager, verb: watch, resource: resourceclaims, name: a-*, event: DELETED}
      relist: {says: the scheduler's new list of claims, client: kube-scheduler, verb: list, resource: resourceclaims, after: claim-gone}
      bound: {says: the binding of pod b, client: kube-scheduler, verb: create, resource: pods, subresource: binding, name: b, after: relist}
    steps:
      - hold: delete-a
      - {quiet: kube-scheduler, for: 1500ms} # Any retry that an earlier event prompted is over.
      - hold: claims
      - release: delete-a
      - await: claim-gone
      - expire: claims
      - await: relist
    witness: [relist, bound]
    fatal: relist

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
