# A finished Workload is deleted, and created again under its name while Kueue's watch is
# broken. The new list shows Kueue one Workload that has gone from finished to pending.
# It has no case for that, and never queues the new one.
#
# Cause: Update in pkg/controller/core/workload_controller.go does not compare UIDs, and
# queues a pending Workload only if it was pending before, or held quota.
version: 1
name: reborn-workload
summary: a Workload that has a finished one's name is never queued by Kueue
victim: the second Workload to be admitted

subjects:
  - {use: kueue, unfixed: v0.17.8}

observe:
  team: {kind: LocalQueue, name: team}
  nightly: {kind: Workload.kueue.x-k8s.io, name: nightly}
  later: {kind: Workload.kueue.x-k8s.io, name: "{{probe}}"}

workload:
  - create: queues
  - {wait: 'condition(team, "Active")', for: the LocalQueue to be active}
  - {create: workload, with: {name: nightly}}
  - {wait: 'condition(nightly, "Admitted")', for: the first Workload to be admitted}
  - patch: nightly
    json: [{op: add, path: /status/conditions/-, value: {type: Finished, status: "True", reason: Succeeded, message: done, lastTransitionTime: "{{string(now)}}"}}]
  - {wait: team.status.admittedWorkloads == 0, for: its quota to be free}
  - delete: nightly
  - {create: workload, with: {name: nightly}}

oracle:
  stuck: {says: the second Workload has no condition, when: "!nightly.?status.?conditions.hasValue()"}
  through: {says: the second Workload is admitted, when: 'condition(nightly, "Admitted")'}
  probe:
    - {create: workload, with: {name: "{{probe}}"}}
    - {wait: size(later.status.conditions) > 0, for: Kueue to decide on a later Workload}
  whyFinal: It is in no queue. It waits until somebody changes it, or Kueue restarts.

schedules:
  - name: broken-watch
    description: Kueue's watch of Workloads ends in place of the deletion, and it lists again once the second is there.
    matchers:
      gone: {says: the event of the deletion, client: kueue, verb: watch, resource: workloads, name: nightly, event: DELETED}
      second: {says: the second creation, client: user, verb: create, resource: workloads, name: nightly, status: 201, skip: 1}
      listed: {says: Kueue's new list of Workloads, client: kueue, verb: list, resource: workloads, after: second}
    steps:
      - hold: gone
      - await: second
      - expire: gone
      - await: listed
    witness: [listed]
    fatal: gone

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
  workload:
    apiVersion: kueue.x-k8s.io
    kind: Workload
    metadata: {name: "{{name}}"}
    spec:
      queueName: team
      podSets:
        - name: main
          count: 1
          template:
            spec:
              containers: [{name: train, image: example.com/train, resources: {requests: {nvidia.com/gpu: 4}, limits: {nvidia.com/gpu: 4}}}]
