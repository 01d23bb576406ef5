# A Job waits in Kueue for GPU nodes, and the cloud refuses its first request.
# Kueue's provisioning controller sets the admission check to Retry, and the
# eviction that follows resets it to Pending. If the controller runs once more
# on a stale cache, it writes Retry again, now after the reset. Nothing resets
# it a second time, and the Job never starts.
version: 1
name: stale-retry
summary: a Kueue job is never retried after its ProvisioningRequest fails
victim: the Job to be unsuspended
links: https://github.com/kubernetes-sigs/kueue/issues/5129

subjects:
  - {use: kueue, unfixed: v0.12.3, fixed: v0.17.8}
parameters:
  answer-delay:
    doc: how long the autoscaler takes to answer a ProvisioningRequest
    default: 0s
    draw: 0s..100ms
fakes:
  autoscaler: {refuses: 1, delay: "{{answerDelay}}"}

observe:
  queue: {kind: LocalQueue, name: gpus}
  job: {kind: Job, name: train}
  workload: {kind: Workload.kueue.x-k8s.io, one: true}
  check: workload.?status.?admissionChecks[?0].?state.orValue("missing")
  requests: {writes: {client: kueue, verb: create, resource: provisioningrequests, status: 201}}

workload:
  - create: queues
  - {wait: 'condition(queue, "Active")', for: the LocalQueue to be active}
  - create: job
  # A Job that starts without asking the cloud has not been through this story at all.
  - {wait: size(requests) > 0, for: Kueue to ask for nodes}

oracle:
  stuck:
    says: the Workload's back-off is over, but its check is still Retry and it gets no quota
    when: >-
      job.spec.suspend && check == "Retry" &&
      condition(workload, "Evicted") && condition(workload, "Requeued") && !condition(workload, "QuotaReserved")
  through: {says: the Job is unsuspended, when: "!job.spec.suspend"}
  waiting:
    - says: the Job has no Workload with an admission check
      when: check == "missing"
    - says: the Workload has quota, and its check is {{check}}
      when: condition(workload, "QuotaReserved")
    - says: the Workload is queued, and its check is {{check}}
      when: condition(workload, "Requeued")
    - says: the Workload is backing off, and its check is {{check}}
      when: job.spec.suspend
  settle: 1s
  whyFinal: >-
    Kueue has itself declared the back-off over. It admits no Workload with a check at Retry, and only
    an eviction resets a check, which needs quota that this Workload no longer has
repair: stale-retry

schedules:
  - name: stale-write
    description: >-
      Kueue's Workload watch lags while the failed request changes once more, so the provisioning
      controller writes Retry a second time. That write lands between the eviction and the release of quota.
    timeout: 20s
    matchers:
      failure: {says: the cloud's refusal, client: autoscaler, verb: patch, resource: provisioningrequests}
      workload-watch: {says: Kueue's watch of Workloads, client: kueue, verb: watch, resource: workloads}
      # Writes are told apart by what they change: versions and feature gates differ in what they send.
      retry: &retry
        says: Kueue's write of Retry
        client: kueue
        verb: change
        resource: workloads
        when: >-
          !oldObject.status.admissionChecks.exists(c, c.state == "Retry") &&
          newObject.status.admissionChecks.exists(c, c.state == "Retry")
      evict:
        says: the Workload's eviction
        client: kueue
        verb: change
        resource: workloads
        status: 200
        when: '!condition(oldObject, "Evicted") && condition(newObject, "Evicted")'
      clear:
        says: the release of the Workload's quota
        client: kueue
        verb: change
        resource: workloads
        when: condition(oldObject, "QuotaReserved") && !condition(newObject, "QuotaReserved")
      stale-retry-refused: {says: the refusal of the stale Retry, <<: *retry, status: 409, after: evict}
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

objects:
  queues:
    - apiVersion: kueue.x-k8s.io
      kind: ResourceFlavor
      metadata: {name: "{{trial}}"}
    - apiVersion: kueue.x-k8s.io
      kind: ProvisioningRequestConfig
      metadata: {name: "{{trial}}"}
      spec:
        provisioningClassName: queued-provisioning.example.com
        managedResources: [nvidia.com/gpu]
        retryStrategy: {backoffLimitCount: 15, backoffBaseSeconds: 2, backoffMaxSeconds: 60}
    - apiVersion: kueue.x-k8s.io
      kind: AdmissionCheck
      metadata: {name: "{{trial}}"}
      spec:
        controllerName: kueue.x-k8s.io/provisioning-request
        parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: "{{trial}}"}
    - apiVersion: kueue.x-k8s.io
      kind: ClusterQueue
      metadata: {name: "{{trial}}"}
      spec:
        namespaceSelector: {}
        admissionChecksStrategy:
          admissionChecks: [{name: "{{trial}}"}]
        resourceGroups:
          - coveredResources: [nvidia.com/gpu]
            flavors:
              - name: "{{trial}}"
                resources: [{name: nvidia.com/gpu, nominalQuota: 8}]
    - apiVersion: kueue.x-k8s.io
      kind: LocalQueue
      metadata: {name: gpus}
      spec: {clusterQueue: "{{trial}}"}
  job:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: train
      labels: {kueue.x-k8s.io/queue-name: gpus}
    spec:
      suspend: true
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: train
              image: example.com/train
              resources:
                requests: {nvidia.com/gpu: 4}
                limits: {nvidia.com/gpu: 4}
