# An elastic Job is scaled up. Kueue's scheduler finishes the Job's old Workload
# first, and only then admits the larger one. If Kueue dies between the two writes,
# the running Job holds no quota, and a Job that was waiting is given the same GPUs.
#
# Fix: the old Workload is finished once the new one is admitted (admit in pkg/scheduler/scheduler.go).
version: 1
name: uncounted-job
summary: a running elastic Kueue job loses its quota while it is scaled up
victim: the elastic Job to hold quota for its new size
links:
  - https://github.com/kubernetes-sigs/kueue/issues/9015
  - https://github.com/kubernetes-sigs/kueue/pull/11195

subjects:
  - use: kueue
    featureGates: {ElasticJobsViaWorkloadSlices: true}
    unfixed: v0.17.0
    fixed: v0.17.8

observe:
  team: {kind: LocalQueue, name: team}
  train: {kind: Job, name: train}
  rival: {kind: Job, name: rival}
  rivalWorkload: {kind: Workload.kueue.x-k8s.io, owner: rival, one: true}
  reserved: {kind: Workload, owner: train, where: 'condition(object, "QuotaReserved") && !condition(object, "Finished")'}

workload:
  - create: [priorities, queues]
  - {wait: 'condition(team, "Active")', for: the LocalQueue to be active}
  - create: elastic-job
  - {wait: "!train.spec.suspend", for: the elastic Job to be unsuspended}
  - {create: job, with: {name: rival, priority: high, gpus: 8}}
  - wait: rivalWorkload.status.conditions.exists(c, c.type == "QuotaReserved" && c.status == "False")
    for: the rival to be turned away
  - {patch: train, merge: {spec: {parallelism: 2}}}

oracle:
  stuck:
    says: the elastic Job is unsuspended with no quota, and the rival has been given all eight GPUs
    when: "!train.spec.suspend && size(reserved) == 0 && !rival.spec.suspend"
  through:
    says: the elastic Job holds quota for two pods, and the rival still waits
    when: size(reserved) == 1 && reserved[0].spec.podSets[0].count == 2 && rival.spec.suspend
  settle: 500ms # No probe: being slow cannot start the rival.
  whyFinal: >-
    Kueue does not suspend an elastic Job whose Workload is pending, nor evict the rival.
    The queue uses twelve GPUs of its eight until one of the two Jobs ends.

schedules:
  - name: crash-in-between
    description: Kueue is killed while its admission of the larger Workload is on the way.
    timeout: 1m
    matchers:
      admit: &admit
        says: Kueue's admission of the larger Workload
        client: kueue
        verb: change
        resource: workloads
        name: job-train-*
        when: newObject.spec.podSets[0].count == 2 && condition(newObject, "QuotaReserved")
      admitted: {<<: *admit, says: an admission of the larger Workload that succeeds, status: 200}
      finish: &finish
        says: the write that finishes the old Workload
        client: kueue
        verb: change
        resource: workloads
        name: job-train-*
        status: 200
        when: condition(newObject, "Finished")
      finished-afterwards: {<<: *finish, says: the finishing of the old Workload after that admission, after: admitted}
    steps:
      - hold: admit
      - restart: subject
    witness: [admitted, finished-afterwards]
    fatal: finish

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
  elastic-job:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: train
      labels: {kueue.x-k8s.io/queue-name: team}
      annotations: {kueue.x-k8s.io/elastic-job: "true"}
    spec:
      suspend: true
      parallelism: 1
      completions: 100
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: train
              image: example.com/train
              resources:
                requests: {nvidia.com/gpu: 4}
                limits: {nvidia.com/gpu: 4}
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
            - name: train
              image: example.com/train
              resources:
                requests: {nvidia.com/gpu: "{{gpus}}"}
                limits: {nvidia.com/gpu: "{{gpus}}"}
