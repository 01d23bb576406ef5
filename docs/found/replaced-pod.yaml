# A pod that holds a GPU is replaced by one of the same name, as a StatefulSet does, while
# kube-controller-manager's watch of pods is broken. The new list shows one pod that has
# changed its UID. The resource claim controller looks only at the new pod, so the old
# one's claim stays reserved. The garbage collector does not free it either, as in uncollected-pod.
#
# Cause: the pod informer's UpdateFunc in pkg/controller/resourceclaim/controller.go ignores the old object.
version: 1
name: replaced-pod
summary: a ResourceClaim keeps its GPU after its pod is replaced by one of the same name
victim: the second pod to be bound

subjects:
  - {use: kube-controller-manager, controllers: [resourceclaim-controller, garbage-collector-controller], unfixed: 1.37.3}
  - {use: kube-scheduler}
cluster: {dra: true}
fakes:
  kubelet: {nodes: "{{trial}}"}

observe:
  pod: {kind: Pod, name: server-0}
  zombies: {kind: ResourceClaim, where: "object.?status.?reservedFor.orValue([]).exists(r, r.uid != pod.metadata.uid)"}
  laterClaims: {kind: ResourceClaim, owner: "{{probe}}"}

workload:
  - create: gpu
  - {create: pod, with: {name: server-0}}
  - {wait: pod.status.phase == "Running", for: the first pod to run}
  - {delete: pod, grace: 0s}
  - {create: pod, with: {name: server-0}}

oracle:
  stuck: {says: the GPU is reserved for a pod that is gone, when: "size(zombies) > 0 && !has(pod.spec.nodeName)"}
  through: {says: the second pod is bound, when: has(pod.spec.nodeName)}
  probe:
    - {create: pod, with: {name: "{{probe}}"}}
    - {wait: size(laterClaims) == 1, for: the controller to make a later pod's claim}
  whyFinal: Nothing is queued for the claim. It keeps the GPU until it is changed or deleted, or the controller restarts.

schedules:
  - name: broken-watch
    description: The watch of pods ends in place of the deletion, and the controller lists again once the second pod is there.
    matchers:
      gone:
        says: the first event of the pod's deletion
        client: kube-controller-manager
        verb: watch
        resource: pods
        name: server-0
        when: deleting(object)
      second: {says: the second creation, client: user, verb: create, resource: pods, name: server-0, status: 201, skip: 1}
      claimed: {says: the second pod's claim, client: kube-controller-manager, verb: create, resource: resourceclaims, status: 201, after: second}
    steps:
      - hold: gone
      - await: second
      - expire: gone
      - await: claimed
    witness: [claimed]
    fatal: gone

objects:
  gpu:
    - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: "{{trial}}"}, spec: {selectors: [{cel: {expression: 'device.driver == "{{trial}}.example.com"'}}]}}
    - apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: "{{trial}}"}
      spec:
        driver: "{{trial}}.example.com"
        nodeName: "{{trial}}"
        pool: {name: "{{trial}}", generation: 1, resourceSliceCount: 1}
        devices: [{name: gpu-0}]
    - apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpu}
      spec:
        spec:
          devices: {requests: [{name: gpu, exactly: {deviceClassName: "{{trial}}"}}]}
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}"}
    spec:
      resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
      containers: [{name: serve, image: example.com/serve, resources: {claims: [{name: gpu}]}}]
