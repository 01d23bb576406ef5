version: 1
name: conflict
description: >-
  No server fails. Someone annotates the Workload of low priority while its eviction
  is on the way, so an eviction that names a resource version is refused.
matchers:
  admitted:
    client: kueue
    verb: write
    resource: workloads
    name: job-batch-*
    status: 200
    when: has(object.status.admission)
  evict: &evict
    client: kueue
    verb: write
    resource: workloads
    name: job-batch-*
    when: object.status.conditions.exists(c, c.type == "Evicted" && c.status == "True")
  annotated: {client: schedule, verb: patch, resource: workloads, name: job-batch-*, status: 200}
  evicted: {<<: *evict, status: 200, after: annotated}
  refused: {<<: *evict, status: 409}
steps:
  - hold: evict
  - touch: admitted
  - release: evict
witness: [annotated, evicted]
fatal: refused
