# A pod asks for a GPU as an extended resource, and the scheduler makes a ResourceClaim for
# it. That claim is named only in the pod's status. The resource claim controller ignores
# pods that have no claim in their spec, so it does nothing when the pod succeeds. The
# finished pod keeps the GPU, and the next pod cannot have it.
#
# Fix: a claim that is named in a pod's status is synced too (enqueuePod in pkg/controller/resourceclaim/controller.go).
version: 1
name: unreturned-gpu
summary: a finished pod keeps a GPU that it asked for as an extended resource
victim: the next pod that needs the GPU to be bound
links: https://github.com/kubernetes/kubernetes/pull/134312

subjects:
  - use: kube-controller-manager
    controllers: [resourceclaim-controller]
    featureGates: {DRAExtendedResource: true}
    unfixed: 1.34.3
    fixed: 1.37.3
  - {use: kube-scheduler, featureGates: {DRAExtendedResource: true}}
cluster: {dra: true, featureGates: {DRAExtendedResource: true}}
requires:
  subject: ">=1.34"
  otherwise: extended resources are served by dynamic resource allocation from 1.34 on
fakes:
  kubelet:
    nodes: "{{trial}}"
    pods: [{when: ending != null && pod.metadata.name == "a", phase: Succeeded}]

observe:
  a: {kind: Pod, name: a}
  b: {kind: Pod, name: b}
  heldByA: {kind: ResourceClaim, owner: a, where: "object.?status.?allocation.hasValue()"}
  laterClaims: {kind: ResourceClaim, owner: "{{probe}}"}
  unschedulable: b.status.?conditions.orValue([]).exists(c, c.type == "PodScheduled" && c.?reason.orValue("") == "Unschedulable")

workload:
  - create: gpu
  - {create: pod, with: {name: a}}
  - {wait: a.status.phase == "Running", for: pod a to run}
  - {create: pod, with: {name: b}}
  - {wait: unschedulable, for: pod b to be turned away}
  - sleep: 500ms # Pod a works for a while.
  - remember: {ending: "true"}

oracle:
  stuck:
    says: pod a has succeeded, and its claim still holds the GPU
    when: a.status.phase == "Succeeded" && size(heldByA) == 1
  through: {says: pod b is bound, when: has(b.spec.nodeName)}
  settle: 1500ms
  probe:
    - {create: pod-with-template, with: {name: "{{probe}}"}}
    - {wait: size(laterClaims) == 1, for: the controller to make a later pod's claim}
  whyFinal: Nothing is queued for the claim. It keeps the GPU until the claim changes or is deleted, or the controller restarts.

schedules:
  - name: workload-alone
    description: Nothing is held back or refused. The schedule only witnesses the order of the workload.
    matchers:
      succeeded: {says: the event of pod a's success, client: kube-controller-manager, verb: watch, resource: pods, name: a, when: object.status.phase == "Succeeded"}
      freed: {says: the write that frees the GPU, client: kube-controller-manager, verb: change, resource: resourceclaims, subresource: status, name: a-*, status: 200, after: succeeded}
    steps:
      - await: succeeded
    witness: [freed]
    fatal: succeeded

objects:
  gpu:
    - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: "{{trial}}"}, spec: {extendedResourceName: "example.com/{{trial}}"}}
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: "{{trial}}"}
      spec:
        driver: gpu.example.com
        nodeName: "{{trial}}"
        pool: {name: "{{trial}}", generation: 1, resourceSliceCount: 1}
        devices: [{name: gpu-0}]
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}"}
    spec:
      restartPolicy: Never
      containers:
        - name: train
          image: example.com/train
          resources: {limits: {"example.com/{{trial}}": 1}}
  pod-with-template:
    - {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: "{{name}}"}, spec: {spec: {}}}
    - apiVersion: v1
      kind: Pod
      metadata: {name: "{{name}}"}
      spec:
        resourceClaims: [{name: nothing, resourceClaimTemplateName: "{{name}}"}]
        containers: [{name: work, image: example.com/work}]
