# Kueue's scheduler counts a Workload's quota as used, and then writes the admission. If
# that write returns an error, it drops the Workload from its cache. But a write that times
# out may have committed. If Kueue's watch has already shown it, no later event puts the
# Workload back. Its Job runs on quota that counts as free, and the next Job gets the same.
#
# Cause: admit in pkg/scheduler/scheduler.go calls DeleteWorkload after any error, whatever the cache holds by then.
version: 1
name: forgotten-admission
summary: Kueue gives the same quota to two Jobs, after an admission that committed has timed out
victim: the second Job to be refused, and the first to keep its quota

subjects:
  - {use: kueue, unfixed: v0.17.8}

observe:
  team: {kind: LocalQueue, name: team}
  first: {kind: Job, name: first}
  second: {kind: Job, name: second}
  secondWorkload: {kind: Workload.kueue.x-k8s.io, owner: second, one: true}

workload:
  - create: queues
  - {wait: 'condition(team, "Active")', for: the LocalQueue to be active}
  - {create: job, with: {name: first}}
  - {wait: "!first.spec.suspend", for: the first Job to be unsuspended}
  - {create: job, with: {name: second}}

oracle:
  stuck: {says: two Jobs of eight GPUs each run on a quota of eight, when: "!first.spec.suspend && !second.spec.suspend"}
  through:
    says: the second Job waits for quota
    when: secondWorkload.?status.?conditions.orValue([]).exists(c, c.type == "QuotaReserved" && c.status == "False")
  settle: 1s
  whyFinal: Kueue evicts nothing for being over quota, so both Jobs run to their end.

schedules:
  - name: late-timeout
    description: The first admission commits, and is answered with 504 once Kueue has acted on its event.
    matchers:
      admit: {says: Kueue's admission of the first Workload, client: kueue, verb: change, resource: workloads, name: job-first-*, when: 'condition(newObject, "QuotaReserved")'}
      submit: {says: the submission of the second Job, client: user, verb: create, resource: jobs, name: second}
      judged: {says: Kueue's decision on the second Workload, client: kueue, verb: change, resource: workloads, subresource: status, name: job-second-*, status: 200}
    steps:
      - holdResponse: admit
      - hold: submit
      - quiet: kueue
      - {release: admit, status: 504}
      - quiet: kueue
      - release: submit
    witness: [judged]
    fatal: admit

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
