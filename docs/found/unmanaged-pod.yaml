# A pod that Kueue does not manage fills the only node, and a topology-aware Job waits
# for room. When the pod ends, Kueue gives the room back in its cache and wakes no queue
# (Reconcile in pkg/controller/tas/non_tas_usage_controller.go).
version: 1
name: unmanaged-pod
summary: a topology-aware Job stays pending in Kueue after another pod has freed its node
victim: the Job to be unsuspended
links: https://github.com/kubernetes-sigs/kueue/issues/8653

subjects:
  - {use: kueue, unfixed: v0.17.8}
fakes:
  kubelet:
    nodes: {name: "{{trial}}", capacity: {nvidia.com/gpu: 8, pods: 16}, labels: {example.com/pool: "{{trial}}"}}
    heartbeat: 5m

observe:
  team: {kind: LocalQueue, name: team}
  train: {kind: Job, name: train}
  trainWorkload: {kind: Workload.kueue.x-k8s.io, owner: train, one: true}
  refused: trainWorkload.?status.?conditions.orValue([]).exists(c, c.type == "QuotaReserved" && c.status == "False")
  other: {kind: Pod, name: other}
workload:
  - create: [other, topology, queues]
  - {wait: 'condition(team, "Active") && other.status.phase == "Running"', for: the queue to be active and the pod to run}
  - create: job
  - {wait: refused, for: the Job to be refused}
  - sleep: 3s # Kueue retries pending Workloads a second after a queue becomes active.
  - {delete: other, grace: 0s}
oracle:
  stuck: {says: the node is empty and the Job is still refused, when: train.spec.suspend && refused}
  through: {says: the Job is unsuspended, when: "!train.spec.suspend"}
  whyFinal: Only another event in the ClusterQueue's cohort, or a change to a node, has the Workload tried again.

objects:
  other:
    apiVersion: v1
    kind: Pod
    metadata: {name: other}
    spec:
      nodeName: "{{trial}}"
      containers: [{name: app, image: example.com/app, resources: {limits: {nvidia.com/gpu: 8}}}]
  topology:
    apiVersion: kueue.x-k8s.io
    kind: Topology
    metadata: {name: "{{trial}}"}
    spec: {levels: [{nodeLabel: kubernetes.io/hostname}]}
  queues:
    - apiVersion: kueue.x-k8s.io
      kind: ResourceFlavor
      metadata: {name: "{{trial}}"}
      spec: {nodeLabels: {example.com/pool: "{{trial}}"}, topologyName: "{{trial}}"}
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
  job:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: train
      labels: {kueue.x-k8s.io/queue-name: team}
    spec:
      suspend: true
      template:
        metadata:
          annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
        spec:
          restartPolicy: Never
          containers: [{name: train, image: example.com/train, resources: {limits: {nvidia.com/gpu: 8}}}]
