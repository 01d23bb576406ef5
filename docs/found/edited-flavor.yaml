# A Job does not tolerate a flavor's taint, and waits. An administrator takes the taint
# away. Kueue wakes a queue only if the change makes it active (updateClusterQueues in
# pkg/cache/scheduler/cache.go), so the Job waits on.
version: 1
name: edited-flavor
summary: a Job stays pending in Kueue after the flavor's taint that kept it out is removed
victim: the Job to be unsuspended
links: https://github.com/kubernetes-sigs/kueue/pull/13687

subjects:
  - {use: kueue, unfixed: v0.17.8}

observe:
  team: {kind: LocalQueue, name: team}
  train: {kind: Job, name: train}
  trainWorkload: {kind: Workload.kueue.x-k8s.io, owner: train, one: true}
  refused: trainWorkload.?status.?conditions.orValue([]).exists(c, c.type == "QuotaReserved" && c.status == "False")
  flavor: {kind: ResourceFlavor, name: "{{trial}}"}
workload:
  - create: queues
  - {wait: 'condition(team, "Active")', for: the LocalQueue to be active}
  - create: job
  - {wait: refused, for: the Job to be refused}
  - sleep: 3s # Kueue retries pending Workloads a second after a queue becomes active.
  - {patch: flavor, merge: {spec: {nodeTaints: null}}, as: admin}
oracle:
  stuck: {says: the taint is gone and the Job is still refused, when: train.spec.suspend && refused}
  through: {says: the Job is unsuspended, when: "!train.spec.suspend"}
  whyFinal: Only another event in the ClusterQueue's cohort has the Workload tried again.

objects:
  queues:
    - apiVersion: kueue.x-k8s.io
      kind: ResourceFlavor
      metadata: {name: "{{trial}}"}
      spec: {nodeTaints: [{key: example.com/reserved, effect: NoSchedule}]}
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
        spec:
          restartPolicy: Never
          containers: [{name: train, image: example.com/train, resources: {limits: {nvidia.com/gpu: 8}}}]
