# A pending StatefulSet is moved to another queue. One of Kueue's controllers changes
# the queue of its pods and of its Workload. Another, which has not yet seen the change
# to the pods, sets the Workload back to their old queue. If that queue gets room
# meanwhile, the StatefulSet runs there, on the quota of a team that it has left.
#
# Fix: the pod controller leaves the queue of a serving Workload alone
# (CustomQueueNameChange in pkg/controller/jobs/pod/pod_controller.go).
version: 1
name: reverted-queue
summary: a StatefulSet that was moved to another Kueue queue is admitted by the old one
victim: the StatefulSet to be admitted by its new queue
links: https://github.com/kubernetes-sigs/kueue/pull/11191

subjects:
  - {use: kueue, integrations: [pod, statefulset], unfixed: v0.17.0, fixed: v0.17.8}
  - {use: kube-controller-manager, controllers: [statefulset-controller]}

observe:
  server: {kind: StatefulSet, name: server}
  queues: {kind: ClusterQueue.kueue.x-k8s.io}
  workload: {kind: Workload.kueue.x-k8s.io, one: true}
  moves: {writes: {client: kueue, resource: workloads, status: 200}, where: write.response.spec.queueName == "new"}
  admittedBy: workload.?status.?admission.?clusterQueue.orValue("")

workload:
  - create: flavor
  - {create: queues, with: {name: old}}
  - {create: queues, with: {name: new}}
  - create: server
  - wait: workload.metadata.ownerReferences.exists(o, o.kind == "Pod")
    for: the pod to join the Workload
  - {patch: server, merge: {metadata: {labels: {kueue.x-k8s.io/queue-name: new}}}}
  - {wait: size(moves) > 0, for: Kueue to move the Workload}
  - patch: queues
    json: [{op: replace, path: /spec/resourceGroups/0/flavors/0/resources/0/nominalQuota, value: 8}]
    as: admin

oracle:
  stuck: {says: the StatefulSet names the new queue and is admitted by the old, when: admittedBy == trial + "-old"}
  through: {says: the StatefulSet is admitted by the new queue, when: admittedBy == trial + "-new"}
  settle: 500ms # No probe: being slow cannot admit a Workload.
  whyFinal: The queue of a Workload that holds quota cannot be changed, and a StatefulSet does not end.

schedules:
  - name: stale-pods
    description: Kueue's watch of pods stands still from the move until the Workload is admitted.
    matchers:
      move: {says: the move of the StatefulSet, client: user, verb: change, resource: statefulsets}
      relabelled:
        says: the event that the pod names the new queue
        client: kueue
        verb: watch
        resource: pods
        event: MODIFIED
        when: object.metadata.labels["kueue.x-k8s.io/queue-name"] == "new"
      moved: {says: the event that the Workload names the new queue, client: kueue, verb: watch, resource: workloads, event: MODIFIED, when: object.spec.queueName == "new"}
      reverted: {says: the write that sets the Workload back, client: kueue, verb: change, resource: workloads, status: 200, when: oldObject.spec.queueName == "new" && newObject.spec.queueName == "old"}
      raise: {says: the raising of the quotas, client: admin, verb: change, resource: clusterqueues}
      admitted: {says: the Workload's admission, client: kueue, verb: change, resource: workloads, status: 200, when: 'condition(newObject, "QuotaReserved")'}
    steps:
      - hold: move
      - {quiet: kueue, for: 1500ms} # Kueue looks at a StatefulSet again a second after its pod appears.
      - release: move
      - hold: relabelled
      - await: moved
      - hold: raise
      - quiet: kueue
      - release: raise
      - await: admitted
      - release: relabelled
    witness: [moved, admitted]
    fatal: reverted

objects:
  flavor:
    apiVersion: kueue.x-k8s.io
    kind: ResourceFlavor
    metadata: {name: "{{trial}}"}
  # A queue that has no GPUs yet.
  queues:
    - apiVersion: kueue.x-k8s.io
      kind: ClusterQueue
      metadata: {name: "{{trial}}-{{name}}"}
      spec:
        namespaceSelector: {}
        resourceGroups:
          - coveredResources: [nvidia.com/gpu]
            flavors:
              - name: "{{trial}}"
                resources: [{name: nvidia.com/gpu, nominalQuota: 0}]
    - apiVersion: kueue.x-k8s.io
      kind: LocalQueue
      metadata: {name: "{{name}}"}
      spec: {clusterQueue: "{{trial}}-{{name}}"}
  server:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: server
      labels: {kueue.x-k8s.io/queue-name: old}
    spec:
      replicas: 1
      selector:
        matchLabels: {app: server}
      template:
        metadata:
          labels: {app: server}
        spec:
          containers:
            - name: serve
              image: example.com/serve
              resources:
                requests: {nvidia.com/gpu: 8}
                limits: {nvidia.com/gpu: 8}
