# An admin deactivates a running Job's Workload, and thinks better of it. Kueue frees the
# quota as soon as it hears of the deactivation, and admits the next Job, before it has
# evicted the first. If the Workload is active again by the time that the eviction arrives,
# the eviction is refused as a conflict and never repeated. Both Jobs run on one quota.
#
# Cause: Update in pkg/controller/core/workload_controller.go drops an inactive Workload
# from the cache while it still holds its admission.
version: 1
name: revived-workload
summary: Kueue gives the same quota to two Jobs, after one is deactivated and activated again
victim: one Job to run, and the other to wait

subjects:
  - {use: kueue, unfixed: v0.17.8}

observe:
  team: {kind: LocalQueue, name: team}
  first: {kind: Job, name: first}
  second: {kind: Job, name: second}
  firstWorkload: {kind: Workload.kueue.x-k8s.io, owner: first, one: true}
  secondWorkload: {kind: Workload.kueue.x-k8s.io, owner: second, one: true}

workload:
  - create: queues
  - {wait: 'condition(team, "Active")', for: the LocalQueue to be active}
  - {create: job, with: {name: first}}
  - {wait: "!first.spec.suspend", for: the first Job to be unsuspended}
  - {create: job, with: {name: second}}
  - {wait: 'secondWorkload.status.conditions.exists(c, c.type == "QuotaReserved")', for: the second Job to be refused}
  - {patch: firstWorkload, merge: {spec: {active: false}}, as: admin}
  - {wait: "!second.spec.suspend", for: the second Job to be unsuspended}
  - {patch: firstWorkload, merge: {spec: {active: true}}, as: admin}

oracle:
  stuck: {says: two Jobs of eight GPUs each run on a quota of eight, when: "!first.spec.suspend && !second.spec.suspend"}
  through: {says: the first Job waits for quota, when: first.spec.suspend}
  whyFinal: Kueue evicts nothing for being over quota, so both Jobs run to their end.

schedules:
  - name: late-eviction
    description: The eviction of the deactivated Workload arrives after it has been activated again.
    matchers:
      evict: {says: Kueue's eviction of the first Workload, client: kueue, verb: change, resource: workloads, name: job-first-*, when: 'condition(newObject, "Evicted")'}
      revived: {says: the activation, client: admin, verb: change, resource: workloads, status: 200, when: newObject.spec.active}
      refused: {says: the refusal of the eviction, client: kueue, verb: change, resource: workloads, name: job-first-*, status: 409, after: revived}
    steps:
      - hold: evict
      - await: revived
      - release: evict
    witness: [refused]
    fatal: evict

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
          containers: [{name: train, image: example.com/train, resources: {limits: {nvidia.com/gpu: 8}}}]
