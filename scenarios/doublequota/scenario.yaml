# An elastic Job is scaled up twice. Kueue has not yet seen the Workload that it made
# for the first change, so it makes another that replaces the same original, and its
# scheduler admits both. From then on every reconcile of the Job ends in an error,
# and the Job holds the quota of both sizes.
#
# Fix: the newest admitted Workload is kept, and the others are finished
# (normalizeActiveSlices in pkg/workloadslicing/workloadslicing.go).
version: 1
name: double-quota
summary: an elastic Kueue job that is scaled up twice holds the quota of both sizes
victim: the Job to hold quota for its three pods and no more
links: https://github.com/kubernetes-sigs/kueue/pull/11327

subjects:
  - use: kueue
    featureGates: {ElasticJobsViaWorkloadSlices: true}
    unfixed: v0.17.0
    fixed: v0.17.8

observe:
  train: {kind: Job, name: train}
  later: {kind: Job, name: "{{probe}}"}
  workloads: {kind: Workload.kueue.x-k8s.io, owner: train}
  reserved: workloads.filter(w, condition(w, "QuotaReserved") && !condition(w, "Finished")).map(w, w.spec.podSets[0].count).sort()

workload:
  - create: [queues, elastic-job]
  - {wait: "!train.spec.suspend", for: the Job to be unsuspended}
  - {patch: train, merge: {spec: {parallelism: 2}}}
  - {wait: size(workloads) == 2, for: a Workload of the new size}
  - sleep: 1s # Kueue tells the newer Workload by its creation time, which counts whole seconds.
  - {patch: train, merge: {spec: {parallelism: 3}}}

oracle:
  stuck: {says: the Job has three pods and holds quota for five, when: "reserved == [2, 3]"}
  through: {says: the Job holds quota for three pods, when: "reserved == [3]"}
  settle: 1s
  # Another Job goes through the same controller.
  probe:
    - {create: job, with: {name: "{{probe}}", gpus: 0}}
    - {wait: "!later.spec.suspend", for: a later Job to be unsuspended}
  whyFinal: >-
    Each retry meets the same two Workloads, and fails before it looks at anything else, even at whether the Job has ended.
    Both keep their quota until someone deletes the Job.

schedules:
  - name: stale-workloads
    description: >-
      Kueue's watch of Workloads stands still from the first change of size until it has made a Workload for the second.
      The answer to that creation is slow, so the scheduler has admitted both before Kueue looks at the Job again.
    matchers:
      second-seen: {says: the event of the Workload for two pods, client: kueue, verb: watch, resource: workloads, event: ADDED, when: "object.spec.podSets[0].count == 2"}
      third: {says: the creation of the Workload for three pods, client: kueue, verb: create, resource: workloads, when: "object.spec.podSets[0].count == 3"}
      second-admitted: &admitted
        says: the event that the Workload for two pods is admitted
        client: kueue
        verb: watch
        resource: workloads
        event: MODIFIED
        when: object.spec.podSets[0].count == 2 && condition(object, "QuotaReserved")
      third-admitted:
        <<: *admitted
        says: the event that the Workload for three pods is admitted
        when: object.spec.podSets[0].count == 3 && condition(object, "QuotaReserved")
      dropped:
        says: the write that finishes the Workload for two pods
        client: kueue
        verb: change
        resource: workloads
        status: 200
        when: newObject.spec.podSets[0].count == 2 && condition(newObject, "Finished")
        after: third-admitted
    steps:
      - hold: second-seen
      - holdResponse: third
      - release: second-seen
      - await: second-admitted
      - await: third-admitted
      - quiet: kueue
      - release: third
    witness: [dropped]
    fatal: third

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
                requests: {nvidia.com/gpu: 1}
                limits: {nvidia.com/gpu: 1}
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
