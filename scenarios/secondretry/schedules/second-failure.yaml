version: 1
name: second-failure
description: >-
  The first eviction waits until Kueue has nothing else under way, so that stale-retry cannot strike.
  Then the second request fails.
timeout: 20s
matchers:
  evict:
    client: kueue
    verb: write
    resource: workloads
    fieldManager: kueue-admission
    when: >-
      object.status.conditions.exists(c, c.type == "Evicted" && c.status == "True") &&
      object.status.conditions.exists(c, c.type == "QuotaReserved" && c.status == "True")
  second-failure: {client: autoscaler, verb: patch, resource: provisioningrequests, skip: 1}
  second-retry:
    client: kueue
    verb: write
    resource: workloads
    fieldManager: kueue.x-k8s.io/provisioning-request
    status: 200
    when: object.status.admissionChecks.exists(c, c.state == "Retry")
    after: second-failure
  third-request: {client: kueue, verb: create, resource: provisioningrequests, status: 201, after: second-retry}
steps:
  - {hold: evict, timeout: 1m} # In a new lane, Kueue may still be filling its caches.
  - quiet: kueue
  - release: evict
  - await: second-failure
  - await: second-retry
witness: [third-request]
fatal: second-retry
