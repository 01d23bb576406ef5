version: 1
name: late-admission
description: >-
  The Workload's admission is slow to reach the API server. Kueue deals with the deletion
  of both queues and of the Workload first, and only then learns that the admission has failed.
matchers:
  admit: &admit
    client: kueue
    verb: write
    resource: workloads
    name: train
    when: has(object.status.admission)
  delete-queue: {client: user, verb: delete, resource: clusterqueues}
  delete-workload: {client: user, verb: delete, resource: workloads}
  queue-deleted: {client: kueue, verb: watch, resource: clusterqueues, event: MODIFIED, when: has(object.metadata.deletionTimestamp)}
  local-queue-gone: {client: kueue, verb: watch, resource: localqueues, event: DELETED}
  workload-gone: {client: kueue, verb: watch, resource: workloads, event: DELETED}
  refused: {<<: *admit, status: 404, after: queue-deleted}
  # No watch event can have prompted this write: there was none left to come.
  let-go:
    client: kueue
    verb: write
    resource: clusterqueues
    status: 200
    when: "!has(object.metadata.finalizers) && has(object.metadata.deletionTimestamp)"
    after: refused
steps:
  - hold: admit
  - hold: delete-queue
  - release: delete-queue
  - await: queue-deleted
  - hold: delete-workload
  # Without its LocalQueue, the events of a pending Workload lead Kueue to no ClusterQueue.
  - await: local-queue-gone
  # Each earlier event has it look at the ClusterQueue a second later.
  - {quiet: kueue, for: 2s}
  - release: delete-workload
  - await: workload-gone
  - quiet: kueue
  - release: admit
witness: [refused, let-go]
fatal: refused
