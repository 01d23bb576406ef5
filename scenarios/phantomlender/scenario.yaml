# Two ClusterQueues of eight GPUs share a cohort, and one is deleted. Kueue does
# not add up the cohort's quota again, so the other can still borrow the eight
# that are gone, and a Job is admitted with more GPUs than all quotas together.
#
# Fix: deleting a ClusterQueue adds up its cohort again (DeleteClusterQueue in pkg/cache/scheduler/cache.go).
version: 1
name: phantom-lender
summary: a deleted Kueue ClusterQueue's quota can still be borrowed
victim: a Job that exceeds all quota to be turned away
links: https://github.com/kubernetes-sigs/kueue/pull/5985

subjects:
  - {use: kueue, unfixed: v0.12.3, fixed: v0.17.8}

observe:
  team: {kind: LocalQueue, name: team}
  lender: {kind: ClusterQueue, name: "{{trial}}-lender"}
  unrelated: {kind: ClusterQueue, name: "{{trial}}-unrelated"}
  job: {kind: Job, name: big}
  workload: {kind: Workload.kueue.x-k8s.io, one: true}
  turnedAway: workload.?status.?conditions.orValue([]).exists(c, c.type == "QuotaReserved" && c.message.contains("insufficient"))

workload:
  - create: team
  - {create: cluster-queue, with: {name: "{{trial}}", cohort: "{{trial}}"}, unknownFields: drop}
  - {create: cluster-queue, with: {name: "{{trial}}-lender", cohort: "{{trial}}"}, unknownFields: drop}
  - {wait: 'condition(team, "Active") && condition(lender, "Active")', for: both queues to be active}
  - delete: lender
  - {wait: lender == null, for: the lender to go}
  # Kueue hears of this queue after the deletion, on the same watch.
  - {create: cluster-queue, with: {name: "{{trial}}-unrelated", cohort: "{{trial}}-unrelated"}, unknownFields: drop}
  - {wait: 'condition(unrelated, "Active")', for: Kueue to have seen the deletion}
  - {create: job, with: {name: big, gpus: 16}}

oracle:
  stuck: {says: a Job runs with 16 GPUs in a cohort that has 8, when: "!job.spec.suspend"}
  through: {says: the Job is pending for lack of quota, when: job.spec.suspend && turnedAway}
  settle: 500ms # No probe: being slow cannot start a Job.
  whyFinal: >-
    Kueue does not evict a Workload for exceeding a quota. The cohort's total stays wrong until the quota
    or the membership of one of its queues changes, or Kueue restarts.

schedules:
  - name: workload-alone
    description: Nothing is held back or refused. The schedule only witnesses the order of the workload.
    matchers:
      lender-gone: {says: the event of the lender's deletion, client: kueue, verb: watch, resource: clusterqueues, name: "*-lender", event: DELETED}
      judged: {says: Kueue's decision on the Workload, client: kueue, verb: change, resource: workloads, subresource: status, status: 200, after: lender-gone}
    steps:
      - await: lender-gone
    witness: [judged]
    fatal: lender-gone

objects:
  team:
    - apiVersion: kueue.x-k8s.io
      kind: ResourceFlavor
      metadata: {name: "{{trial}}"}
    - apiVersion: kueue.x-k8s.io
      kind: LocalQueue
      metadata: {name: team}
      spec: {clusterQueue: "{{trial}}"}
  # v1beta1 says cohort and v1beta2 says cohortName. The API server drops the one that it does not know.
  cluster-queue:
    apiVersion: kueue.x-k8s.io
    kind: ClusterQueue
    metadata: {name: "{{name}}"}
    spec:
      cohort: "{{cohort}}"
      cohortName: "{{cohort}}"
      namespaceSelector: {}
      resourceGroups:
        - coveredResources: [nvidia.com/gpu]
          flavors:
            - name: "{{trial}}"
              resources: [{name: nvidia.com/gpu, nominalQuota: 8}]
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
