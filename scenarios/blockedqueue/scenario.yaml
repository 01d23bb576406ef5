# An administrator deactivates a Workload while the scheduler's admission of it is on
# the way, and that write then fails. The scheduler puts the Workload back in line
# without noticing that it is deactivated. It stays at the head, can never be admitted,
# and no Job behind it gets a turn.
#
# Fix: only a Workload that could be admitted is put back (RequeueWorkload in pkg/cache/queue/manager.go).
version: 1
name: blocked-queue
summary: a deactivated Workload stays at the head of a Kueue queue, and nothing behind it is admitted
victim: the next Job to be unsuspended
links: https://github.com/kubernetes-sigs/kueue/pull/11020

subjects:
  - {use: kueue, unfixed: v0.17.0, fixed: v0.17.8}

observe:
  team: {kind: LocalQueue, name: team}
  next: {kind: Job, name: next}
  firstWorkload: {kind: Workload.kueue.x-k8s.io, owner: first, one: true}
  nextWorkload: {kind: Workload, owner: next, one: true}
  laterWorkload: {kind: Workload, owner: "{{probe}}", one: true}

workload:
  - create: [priorities, queues]
  - {wait: 'condition(team, "Active")', for: the LocalQueue to be active}
  - {create: job, with: {name: first, priority: high, gpus: 8, queue: team}}
  - {wait: firstWorkload != null, for: the first Job to be queued}
  - {patch: firstWorkload, merge: {spec: {active: false}}, as: admin}
  - {wait: 'condition(firstWorkload, "Evicted") && !condition(firstWorkload, "QuotaReserved")', for: the first Job to be stopped}
  - {create: job, with: {name: next, priority: low, gpus: 8, queue: team}}

oracle:
  stuck:
    says: all eight GPUs are free, and the scheduler has said nothing of the next Job's Workload
    when: nextWorkload != null && size(nextWorkload.?status.?conditions.orValue([])) == 0
  through: {says: the next Job is unsuspended, when: "!next.spec.suspend"}
  settle: 1s
  # Each cycle of the scheduler takes the head of every queue.
  probe:
    - {create: other-queues, with: {name: "{{trial}}-{{probe}}"}}
    - {create: job, with: {name: "{{probe}}", priority: low, gpus: 1, queue: "{{trial}}-{{probe}}"}}
    - {wait: 'condition(laterWorkload, "QuotaReserved")', for: a Job in another queue to be admitted}
  whyFinal: >-
    Each cycle takes the deactivated Workload, fails on it and puts it back, with no write that would cause an event.
    The queue is blocked until someone edits or deletes that Workload, or Kueue restarts.

schedules:
  - name: admission-times-out
    description: The admission hangs until Kueue has dealt with the deactivation, and is then answered with 504.
    matchers:
      admit: &admit
        says: Kueue's admission of the first Workload
        client: kueue
        verb: change
        resource: workloads
        name: job-first-*
        when: condition(newObject, "QuotaReserved")
      deactivate: {says: the deactivation, client: admin, verb: change, resource: workloads}
      stopped: {says: the event of the first Workload's eviction, client: kueue, verb: watch, resource: workloads, event: MODIFIED, when: 'condition(object, "Evicted")'}
      submit: {says: the submission of the next Job, client: user, verb: create, resource: jobs, name: next}
      failed: {<<: *admit, says: the failed admission, status: 504}
      next-admitted: {<<: *admit, says: the admission of the next Workload, name: job-next-*, status: 200, after: failed}
    steps:
      - hold: admit
      - hold: deactivate
      - release: deactivate
      - await: stopped
      - hold: submit
      - quiet: kueue
      - {release: admit, status: 504}
      - quiet: kueue
      - release: submit
    witness: [failed, next-admitted]
    fatal: failed

objects:
  priorities:
    - {apiVersion: kueue.x-k8s.io, kind: WorkloadPriorityClass, metadata: {name: "{{trial}}-low"}, value: 10}
    - {apiVersion: kueue.x-k8s.io, kind: WorkloadPriorityClass, metadata: {name: "{{trial}}-high"}, value: 1000}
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
  other-queues:
    - apiVersion: kueue.x-k8s.io
      kind: ClusterQueue
      metadata: {name: "{{name}}"}
      spec:
        namespaceSelector: {}
        resourceGroups:
          - coveredResources: [nvidia.com/gpu]
            flavors:
              - name: "{{trial}}"
                resources: [{name: nvidia.com/gpu, nominalQuota: 8}]
    - apiVersion: kueue.x-k8s.io
      kind: LocalQueue
      metadata: {name: "{{name}}"}
      spec: {clusterQueue: "{{name}}"}
  job:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: "{{name}}"
      labels:
        kueue.x-k8s.io/queue-name: "{{queue}}"
        kueue.x-k8s.io/priority-class: "{{trial}}-{{priority}}"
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
