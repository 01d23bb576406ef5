# Kueue's scheduler admits a Job of low priority, and an urgent one arrives while that
# write is on its way. The scheduler evicts the first Job, and the late admission
# then overwrites the eviction. The scheduler remembers having sent the eviction,
# and waits to see it for as long as the first Job runs.
#
# Fix: an admission that succeeds clears that memory (admit in pkg/scheduler/scheduler.go).
version: 1
name: undone-eviction
summary: an urgent Kueue job waits for an eviction that a late admission has overwritten
victim: the urgent Job to be unsuspended
links:
  - https://github.com/kubernetes-sigs/kueue/issues/11480
  - https://github.com/kubernetes-sigs/kueue/pull/11502

subjects:
  - {use: kueue, unfixed: v0.17.0, fixed: v0.17.8}

observe:
  team: {kind: LocalQueue, name: team}
  batch: {kind: Job, name: batch}
  urgent: {kind: Job, name: urgent}
  batchWorkload: {kind: Workload.kueue.x-k8s.io, owner: batch, one: true}
  laterWorkload: {kind: Workload, owner: "{{probe}}", one: true}

workload:
  - create: [priorities, queues]
  - {wait: 'condition(team, "Active")', for: the LocalQueue to be active}
  - {create: job, with: {name: batch, priority: low, gpus: 8, queue: team}}
  - {wait: batchWorkload != null, for: the Job of low priority to be queued}
  - {create: job, with: {name: urgent, priority: high, gpus: 8, queue: team}}

oracle:
  stuck:
    says: the Job of low priority runs and is not evicted, and the urgent Job is suspended
    when: urgent.spec.suspend && !batch.spec.suspend && !condition(batchWorkload, "Evicted")
  through: {says: the urgent Job is unsuspended, when: "!urgent.spec.suspend"}
  settle: 1s
  # The urgent Workload blocks its own queue. Each cycle of the scheduler takes the head of every queue.
  probe:
    - {create: other-queues, with: {name: "{{trial}}-{{probe}}"}}
    - {create: job, with: {name: "{{probe}}", priority: low, gpus: 1, queue: "{{trial}}-{{probe}}"}}
    - {wait: 'condition(laterWorkload, "QuotaReserved")', for: a Job in another queue to be admitted}
  whyFinal: >-
    The memory has no timeout. The urgent Job, and every Job behind it, waits until the Job of low priority
    gives up its quota or Kueue restarts.

schedules:
  - name: late-admission
    description: >-
      The admission of the Workload of low priority reaches the API server just after its eviction.
      Kueue sees both changes at once, and only then gets the answer to the eviction.
    matchers:
      admit:
        says: Kueue's admission of the Workload of low priority
        client: kueue
        verb: change
        resource: workloads
        name: job-batch-*
        when: condition(newObject, "QuotaReserved") && !condition(newObject, "Evicted")
      submit: {says: the submission of the urgent Job, client: user, verb: create, resource: jobs, name: urgent}
      evict: &evict
        says: Kueue's eviction of that Workload
        client: kueue
        verb: change
        resource: workloads
        name: job-batch-*
        when: condition(newObject, "Evicted")
      evicted: &evicted {says: the event of the eviction, client: kueue, verb: watch, resource: workloads, name: job-batch-*, event: MODIFIED, when: 'condition(object, "Evicted")'}
      undone: {<<: *evicted, says: the event that the eviction is gone, when: 'condition(oldObject, "Evicted") && !condition(newObject, "Evicted")'}
      evicted-again: {<<: *evict, says: a second eviction, status: 200, after: undone}
    steps:
      - hold: admit
      - hold: submit
      - release: submit
      - holdResponse: evict
      - hold: evicted
      - release: admit
      - release: evicted
      - await: undone
      - quiet: kueue
      - release: evict
    witness: [evicted-again]
    fatal: admit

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
        preemption: {withinClusterQueue: LowerPriority}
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
