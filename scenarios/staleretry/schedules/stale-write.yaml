version: 1
name: stale-write
description: >-
  Kueue's Workload watch lags while the failed request changes once more, so the provisioning
  controller writes Retry a second time. That write lands between the eviction and the release of quota.
timeout: 20s
matchers:
  failure: {client: autoscaler, verb: patch, resource: provisioningrequests}
  workload-watch: {client: kueue, verb: watch, resource: workloads}
  # Writes are told apart by their bodies: versions differ in what they send in between.
  retry: &retry
    client: kueue
    verb: write
    resource: workloads
    fieldManager: kueue.x-k8s.io/provisioning-request
    when: object.status.admissionChecks.exists(c, c.state == "Retry")
  evict:
    client: kueue
    verb: write
    resource: workloads
    fieldManager: kueue-admission
    status: 200
    when: >-
      object.status.conditions.exists(c, c.type == "Evicted" && c.status == "True") &&
      object.status.conditions.exists(c, c.type == "QuotaReserved" && c.status == "True")
  clear:
    client: kueue
    verb: write
    resource: workloads
    fieldManager: kueue-admission
    when: >-
      object.status.conditions.exists(c, c.type == "Evicted" && c.status == "True") &&
      object.status.conditions.exists(c, c.type == "QuotaReserved" && c.status == "False")
  stale-retry-refused: {<<: *retry, status: 409, after: evict}
steps:
  - {hold: failure, timeout: 1m} # In a new lane, Kueue may still be filling its caches.
  - quiet: kueue # It has the newest Workload, so that its first Retry is not stale.
  - release: failure
  - hold: retry
  - hold: workload-watch
  - release: retry
  - touch: failure
  - hold: retry
  - release: workload-watch
  - await: evict
  - hold: clear
  - release: retry
  - release: clear
witness: [stale-retry-refused]
fatal: retry
