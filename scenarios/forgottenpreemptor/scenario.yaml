# A Job of low priority has all of a queue's GPUs, and an urgent one arrives.
# Kueue's scheduler writes the first one's eviction. If that one write fails, it
# sets the urgent Workload aside as if nothing could make room for it, and does
# not try again: the urgent Job waits until the other has run its course.
version: 1
name: forgotten-preemptor
summary: an urgent Kueue job never preempts, once one eviction has failed
victim: the urgent Job to be unsuspended
links: https://github.com/kubernetes-sigs/kueue/pull/7665

subjects:
  - {use: kueue, unfixed: v0.12.3, fixed: v0.17.8}
parameters:
  head-start:
    doc: how long the Job of low priority has run when the urgent one arrives
    default: 0s
    draw: 0s..200ms

observe:
  batch: {kind: Job, name: batch}
  urgent: {kind: Job, name: urgent}
  later: {kind: Job, name: "{{probe}}"}
  batchWorkload: {kind: Workload.kueue.x-k8s.io, owner: batch, one: true}
  urgentWorkload: {kind: Workload, owner: urgent, one: true}
  keepsGPUs: condition(batchWorkload, "Admitted") && !condition(batchWorkload, "Evicted")
  turnedAway: urgentWorkload.?status.?conditions.orValue([]).exists(c, c.type == "QuotaReserved" && c.status == "False")

workload:
  - create: queues
  - {create: job, with: {name: batch, priority: low, needs: {nvidia.com/gpu: 8}}}
  - {wait: "!batch.spec.suspend", for: Job batch to be unsuspended}
  - sleep: "{{headStart}}"
  - {create: job, with: {name: urgent, priority: high, needs: {nvidia.com/gpu: 8}}}

oracle:
  stuck:
    says: the urgent Workload is pending, and the one that it should preempt is not evicted
    when: urgent.spec.suspend && turnedAway && keepsGPUs
  through: {says: the urgent Job is unsuspended, when: "!urgent.spec.suspend"}
  waiting:
    - {says: the Job of low priority is making room, when: "!keepsGPUs"}
    - {says: the scheduler has not turned the urgent Workload away, when: "!turnedAway"}
  settle: 1s
  # A Job of low priority that needs no GPU goes through the same queue. The scheduler takes
  # the highest priority first, so if the urgent one is still in line it has had its turn by then.
  probe:
    - {create: job, with: {name: "{{probe}}", priority: low, needs: {cpu: 1}}}
    - {wait: "!later.spec.suspend", for: a later Job to be unsuspended}
  whyFinal: >-
    Kueue has admitted a later Job of lower priority, so the urgent Workload is not in line, and no timer puts it back.
    It waits until another Workload of the queue or its cohort gives up quota, someone edits it or the queue, or Kueue restarts.

schedules:
  - name: failed-eviction
    description: The API server answers the first eviction of the Workload of low priority with 500. Nothing else is disturbed.
    matchers:
      evict: &evict
        says: Kueue's eviction of the Workload of low priority
        client: kueue
        verb: write
        resource: workloads
        name: job-batch-*
        when: object.status.conditions.exists(c, c.type == "Evicted" && c.status == "True")
      failed: {says: the failed eviction, <<: *evict, status: 500}
      tried-again: {says: a second eviction that succeeds, <<: *evict, status: 200, after: failed}
    steps:
      - {fail: evict, status: 500}
    witness: [failed, tried-again]
    fatal: failed
  - name: conflict
    description: >-
      No server fails. Someone annotates the Workload of low priority while its eviction
      is on the way, so an eviction that names a resource version is refused.
    matchers:
      admitted:
        says: the admission of the Workload of low priority
        client: kueue
        verb: write
        resource: workloads
        name: job-batch-*
        status: 200
        when: has(object.status.admission)
      evict: &evict
        says: Kueue's eviction of the Workload of low priority
        client: kueue
        verb: write
        resource: workloads
        name: job-batch-*
        when: object.status.conditions.exists(c, c.type == "Evicted" && c.status == "True")
      annotated: {says: the Workload's annotation, client: schedule, verb: patch, resource: workloads, name: job-batch-*, status: 200}
      evicted: {says: an eviction that succeeds, <<: *evict, status: 200, after: annotated}
      refused: {says: the refusal of the eviction, <<: *evict, status: 409}
    steps:
      - hold: evict
      - touch: admitted
      - release: evict
    witness: [annotated, evicted]
    fatal: refused

objects:
  # A queue with eight GPUs, in which a higher priority preempts a lower one.
  queues:
    - apiVersion: kueue.x-k8s.io
      kind: WorkloadPriorityClass
      metadata: {name: "{{trial}}-low"}
      value: 10
    - apiVersion: kueue.x-k8s.io
      kind: WorkloadPriorityClass
      metadata: {name: "{{trial}}-high"}
      value: 1000
    - apiVersion: kueue.x-k8s.io
      kind: ResourceFlavor
      metadata: {name: "{{trial}}"}
    - apiVersion: kueue.x-k8s.io
      kind: ClusterQueue
      metadata: {name: "{{trial}}"}
      spec:
        namespaceSelector: {}
        queueingStrategy: BestEffortFIFO
        preemption: {withinClusterQueue: LowerPriority}
        resourceGroups:
          - coveredResources: [nvidia.com/gpu, cpu]
            flavors:
              - name: "{{trial}}"
                resources:
                  - {name: nvidia.com/gpu, nominalQuota: 8}
                  - {name: cpu, nominalQuota: 1000}
    - apiVersion: kueue.x-k8s.io
      kind: LocalQueue
      metadata: {name: team}
      spec: {clusterQueue: "{{trial}}"}
  job:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: "{{name}}"
      labels:
        kueue.x-k8s.io/queue-name: team
        kueue.x-k8s.io/priority-class: "{{trial}}-{{priority}}"
    spec:
      suspend: true
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: work
              image: example.com/work
              resources: {requests: "{{needs}}", limits: "{{needs}}"}
