# A pod that Kueue manages succeeds. Kueue removes its own finalizer with a patch that
# replaces the whole list and names no resource version. An archiver has just added
# a finalizer, to keep the pod until its logs are saved, and the patch wipes that too.
#
# Fix: the patch names a resource version, and is made again after a conflict
# (removePodFinalizers in pkg/controller/jobs/pod/pod_controller.go).
version: 1
name: lost-finalizer
summary: Kueue removes another controller's finalizer from a pod along with its own
victim: the finished pod to have the archiver's finalizer alone
links: https://github.com/kubernetes-sigs/kueue/pull/3912

subjects:
  - {use: kueue, integrations: [pod], unfixed: v0.12.3, fixed: v0.17.0}
fakes:
  scheduler: {}
  kubelet:
    nodes: {name: "{{trial}}", capacity: {nvidia.com/gpu: 8}}
    pods: [{phase: Succeeded}]

observe:
  pod: {kind: Pod, name: train}
  finalizers: pod.?metadata.?finalizers.orValue([])

workload:
  - create: [queues, pod]
  - {wait: pod.status.phase == "Succeeded", for: the pod to succeed}
  - {patch: pod, strategic: {metadata: {finalizers: [example.com/archive-logs]}}, as: archiver}

oracle:
  stuck: {says: the pod has lost the archiver's finalizer, when: size(finalizers) == 0}
  through: {says: only the archiver's finalizer is left, when: 'finalizers == ["example.com/archive-logs"]'}
  settle: 500ms # No probe: being slow cannot remove a finalizer.
  whyFinal: The archiver's write succeeded, so it has no reason to repeat it. Nothing keeps the pod once it is deleted.

schedules:
  - name: late-removal
    description: >-
      The archiver adds its finalizer just before Kueue removes its own, and Kueue hears of that only afterwards.
      The answer to the removal is slow, or a second reconcile might by luck put the finalizer back.
    matchers:
      finish: {says: the write that finishes the pod's Workload, client: kueue, verb: change, resource: workloads, when: 'condition(newObject, "Finished")'}
      remove: &remove
        says: Kueue's removal of its finalizer
        client: kueue
        verb: change
        resource: pods
        when: '"kueue.x-k8s.io/managed" in oldObject.metadata.finalizers && !("kueue.x-k8s.io/managed" in newObject.metadata.?finalizers.orValue([]))'
      add: {says: the archiver's addition of its finalizer, client: archiver, verb: change, resource: pods}
      added: {says: the event of that addition, client: kueue, verb: watch, resource: pods, event: MODIFIED, when: '"example.com/archive-logs" in object.metadata.finalizers'}
      refused: {<<: *remove, says: the refusal of that removal, status: 409, after: add}
      removed: {<<: *remove, says: a removal that succeeds, status: 200, after: add}
    steps:
      - hold: finish
      - hold: add
      - release: add
      - hold: added
      - release: finish
      - holdResponse: remove
      - release: added
      - {quiet: kueue, for: 500ms}
      - release: remove
    witness: [refused, removed]
    fatal: removed

objects:
  queues:
    - apiVersion: kueue.x-k8s.io
      kind: ResourceFlavor
      metadata: {name: "{{trial}}"}
    - apiVersion: kueue.x-k8s.io
      kind: ClusterQueue
      metadata: {name: "{{trial}}"}
      spec:
        namespaceSelector: {}
        resourceGroups:
          - coveredResources: [nvidia.com/gpu]
            flavors:
              - name: "{{trial}}"
                resources: [{name: nvidia.com/gpu, nominalQuota: 8}]
    - apiVersion: kueue.x-k8s.io
      kind: LocalQueue
      metadata: {name: team}
      spec: {clusterQueue: "{{trial}}"}
  pod:
    apiVersion: v1
    kind: Pod
    metadata:
      name: train
      labels: {kueue.x-k8s.io/queue-name: team}
    spec:
      restartPolicy: Never
      containers:
        - name: train
          image: example.com/train
          resources:
            requests: {nvidia.com/gpu: 8}
            limits: {nvidia.com/gpu: 8}
