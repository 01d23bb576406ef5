version: 1
name: failed-eviction
description: The API server answers the first eviction of the Workload of low priority with 500. Nothing else is disturbed.
matchers:
  evict: &evict
    client: kueue
    verb: write
    resource: workloads
    name: job-batch-*
    when: object.status.conditions.exists(c, c.type == "Evicted" && c.status == "True")
  failed: {<<: *evict, status: 500}
  tried-again: {<<: *evict, status: 200, after: failed}
steps:
  - {fail: evict, status: 500}
witness: [failed, tried-again]
fatal: failed
