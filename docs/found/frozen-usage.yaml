# A ClusterQueue is deleted while Jobs still run in it. From then on Kueue only checks
# whether it is empty, and writes no status. It goes on counting Jobs that have ended.
#
# Cause: Reconcile in pkg/controller/core/clusterqueue_controller.go returns early for a terminating queue.
version: 1
name: frozen-usage
summary: a terminating Kueue ClusterQueue keeps counting a Job that is gone
victim: the ClusterQueue to count one Workload
links: https://github.com/kubernetes-sigs/kueue/pull/13759

subjects:
  - {use: kueue, unfixed: v0.17.8}

observe:
  queue: {kind: ClusterQueue.kueue.x-k8s.io, name: "{{trial}}"}
  second: {kind: Job, name: second}
  team: {kind: LocalQueue, name: team}

workload:
  - create: queues
  - {create: job, with: {name: first}}
  - {create: job, with: {name: second}}
  - {wait: queue.status.admittedWorkloads == 2, for: both Jobs to be admitted}
  - {delete: queue, as: admin}
  - delete: second
  - {delete: {kind: Workload.kueue.x-k8s.io, owner: second}, ifRefused: ignore} # As the garbage collector would.

oracle:
  stuck: {says: the LocalQueue counts one Workload and the ClusterQueue two, when: team.status.admittedWorkloads == 1 && queue.status.admittedWorkloads == 2}
  through: {says: the ClusterQueue counts one Workload, when: queue.status.admittedWorkloads == 1}
  settle: 3s
  whyFinal: Kueue writes no status to a ClusterQueue that is being deleted.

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
  job:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: "{{name}}"
      labels: {kueue.x-k8s.io/queue-name: team}
    spec:
      suspend: true
      template:
        spec:
          restartPolicy: Never
          containers: [{name: train, image: example.com/train, resources: {limits: {nvidia.com/gpu: 4}}}]
