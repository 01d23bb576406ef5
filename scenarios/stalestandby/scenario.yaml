# Kueue runs as a leader and a standby, and a running Job is deleted. Kueue takes a
# deleted Workload out of its cache in a reconcile, and a standby does not reconcile.
# So when the standby takes over it still counts that Workload's GPUs, and the next
# Job waits in an empty queue.
#
# Fix: the event of the deletion clears the cache, in every replica (Delete in pkg/controller/core/workload_controller.go).
version: 1
name: stale-standby
summary: after a failover, Kueue counts the quota of a job that is gone
victim: the next Job to be unsuspended
links: https://github.com/kubernetes-sigs/kueue/pull/10521

subjects:
  - {use: kueue, replicas: 2, unfixed: v0.17.0, fixed: v0.17.8}

observe:
  first: {kind: Job, name: first}
  next: {kind: Job, name: next}
  later: {kind: Job, name: "{{probe}}"}
  firstWorkload: {kind: Workload.kueue.x-k8s.io, owner: first, one: true}
  nextWorkload: {kind: Workload, owner: next, one: true}
  turnedAway: nextWorkload.?status.?conditions.orValue([]).exists(c, c.type == "QuotaReserved" && c.status == "False")

workload:
  - create: queues
  - {create: job, with: {name: first, gpus: 8}}
  - {wait: "!first.spec.suspend", for: the first Job to be unsuspended}
  - delete: first
  - {delete: firstWorkload, as: garbage-collector}
  - {wait: firstWorkload == null, for: its Workload to go}
  - {create: job, with: {name: next, gpus: 8}}

oracle:
  stuck:
    says: no Workload holds any quota, and the next Job is turned away
    when: next.spec.suspend && turnedAway
  through: {says: the next Job is unsuspended, when: "!next.spec.suspend"}
  settle: 1500ms # Kueue retries pending Workloads a second after quota is freed.
  probe:
    - {create: job, with: {name: "{{probe}}", gpus: 0}}
    - {wait: "!later.spec.suspend", for: a later Job that needs no GPU to be unsuspended}
  deadline: 1m
  whyFinal: >-
    No further event can come for a Workload that is gone. Its GPUs are lost until this replica restarts.

schedules:
  - name: failover
    description: The leader is killed once both replicas have seen the Workload go, and before the next Job is submitted.
    timeout: 1m
    matchers:
      gone: {says: the event of the Workload's deletion at the second replica, client: kueue, verb: watch, resource: workloads, event: DELETED, skip: 1}
      submit: {says: the submission of the next Job, client: user, verb: create, resource: jobs, name: next}
      admitted: {says: the new leader's admission of the next Job, client: kueue, verb: change, resource: workloads, name: job-next-*, status: 200, when: 'condition(newObject, "QuotaReserved")'}
    steps:
      - await: gone
      - hold: submit
      - quiet: kueue
      - failover: subject
      - release: submit
    witness: [admitted]
    fatal: gone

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
          containers:
            - name: train
              image: example.com/train
              resources:
                requests: {nvidia.com/gpu: "{{gpus}}"}
                limits: {nvidia.com/gpu: "{{gpus}}"}
