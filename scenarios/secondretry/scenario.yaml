# This is stale-retry's story with one more refusal by the cloud. Kueue gets past
# the first one, but never counts beyond one attempt. So after the second it
# writes Retry again and again, one of those writes outlives the eviction's
# reset, and no third request is ever made.
version: 1
name: second-retry
summary: a Kueue job is never retried after its second ProvisioningRequest fails
victim: the Job to be unsuspended
links: https://github.com/kubernetes-sigs/kueue/issues/6323

subjects:
  - {use: kueue, unfixed: v0.12.3, fixed: v0.17.8}
parameters:
  answer-delay:
    doc: how long the autoscaler takes to answer a ProvisioningRequest
    default: 0s
    draw: 0s..100ms
fakes:
  autoscaler: {refuses: 2, delay: "{{answerDelay}}"}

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
  - name: second-failure
    description: >-
      The first eviction waits until Kueue has nothing else under way, so that stale-retry cannot strike.
      Then the second request fails.
    timeout: 20s
    matchers:
      evict:
        says: the Workload's first eviction
        client: kueue
        verb: write
        resource: workloads
        fieldManager: kueue-admission
        when: >-
          object.status.conditions.exists(c, c.type == "Evicted" && c.status == "True") &&
          object.status.conditions.exists(c, c.type == "QuotaReserved" && c.status == "True")
      second-failure: {says: the cloud's second refusal, client: autoscaler, verb: patch, resource: provisioningrequests, skip: 1}
      second-retry:
        says: Kueue's Retry after that refusal
        client: kueue
        verb: write
        resource: workloads
        fieldManager: kueue.x-k8s.io/provisioning-request
        status: 200
        when: object.status.admissionChecks.exists(c, c.state == "Retry")
        after: second-failure
      third-request: {says: a third ProvisioningRequest, client: kueue, verb: create, resource: provisioningrequests, status: 201, after: second-retry}
    steps:
      - {hold: evict, timeout: 1m} # In a new lane, Kueue may still be filling its caches.
      - quiet: kueue
      - release: evict
      - await: second-failure
      - await: second-retry
    witness: [third-request]
    fatal: second-retry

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
