# A Job asks for more GPUs than its queue has. Kueue's scheduler sets the Workload
# aside and writes why. If anything changes the Workload meanwhile, that write is
# refused as a conflict, and the error is only logged. The Job waits with no reason given.
#
# Fix: the write no longer names a resource version (requeueAndUpdate in pkg/scheduler/scheduler.go).
version: 1
name: unexplained-wait
summary: a pending Kueue job never says why it is pending
victim: the Workload to say why it is pending
links: https://github.com/kubernetes-sigs/kueue/pull/7845

subjects:
  - {use: kueue, unfixed: v0.12.3, fixed: v0.17.0}

observe:
  team: {kind: LocalQueue, name: team}
  workload: {kind: Workload.kueue.x-k8s.io, owner: big, one: true}
  later: {kind: Job, name: "{{probe}}"}
  explained: workload.?status.?conditions.orValue([]).exists(c, c.type == "QuotaReserved" && c.message.contains("insufficient quota"))

workload:
  - create: queues
  - {wait: 'condition(team, "Active")', for: the LocalQueue to be active}
  - {create: job, with: {name: big, gpus: 16}}

oracle:
  stuck:
    says: the Workload is pending, and no condition says that it lacks quota
    when: workload != null && !explained
  through: {says: the Workload says that it lacks quota, when: explained}
  settle: 1s
  # The scheduler takes the older Workload first, so if that is still in line it has had its turn by then.
  probe:
    - {create: job, with: {name: "{{probe}}", gpus: 0}}
    - {wait: "!later.spec.suspend", for: a later Job to be unsuspended}
  whyFinal: >-
    Kueue has admitted a later Job, so this Workload is not in line, and no timer puts it back.
    It says nothing until another Workload of the queue gives up quota, someone edits it or the queue, or Kueue restarts.

schedules:
  - name: conflict
    description: Someone annotates the Workload while the scheduler's explanation is on its way.
    matchers:
      created: {says: the Workload's creation, client: kueue, verb: create, resource: workloads, name: job-big-*, status: 201}
      explain: &explain
        says: the scheduler's explanation
        client: kueue
        verb: change
        resource: workloads
        name: job-big-*
        when: newObject.status.conditions.exists(c, c.type == "QuotaReserved" && c.reason == "Pending")
      annotated: {says: the Workload's annotation, client: schedule, verb: patch, resource: workloads, name: job-big-*, status: 200}
      explained: {says: an explanation that succeeds, <<: *explain, status: 200, after: annotated}
      refused: {says: the refusal of the explanation, <<: *explain, status: 409}
    steps:
      - hold: explain
      - touch: created
      - release: explain
    witness: [annotated, explained]
    fatal: refused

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
