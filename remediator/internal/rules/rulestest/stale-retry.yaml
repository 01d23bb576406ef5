stuck:
  - {apiVersion: v1, kind: Namespace, metadata: {name: $ID}}
  - {apiVersion: kueue.x-k8s.io/v1beta1, kind: ClusterQueue, metadata: {name: $ID}, spec: {stopPolicy: None}}
  - {apiVersion: kueue.x-k8s.io/v1beta1, kind: LocalQueue, metadata: {name: queue}, spec: {clusterQueue: $ID}}
  - apiVersion: kueue.x-k8s.io/v1beta1
    kind: Workload
    metadata:
      name: train
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: train, uid: job, controller: true}]
    spec: {active: true, queueName: queue, podSets: []}
    status:
      admissionChecks: [&retry {name: capacity, state: Retry, message: no machines, lastTransitionTime: &past "2020-01-01T00:00:00Z"}]
      conditions:
        - &unreserved {type: QuotaReserved, status: "False", lastTransitionTime: *past}
        - &evicted {type: Evicted, status: "True", message: a check failed}
        - &requeued {type: Requeued, status: "True", message: the back-off ended}
      requeueState: {count: 1, requeueAt: *past}

cases:
  - {name: stuck, want: repair, says: capacity says Retry}
  - name: stuck at the second failure
    want: repair
    says: attempt 2 failed, but requeueState.count is 1
    with:
      - apiVersion: autoscaling.x-k8s.io/v1
        kind: ProvisioningRequest
        metadata:
          name: train-capacity-2
          ownerReferences: [{apiVersion: kueue.x-k8s.io/v1beta1, kind: Workload, name: train, uid: uid-train-$ID, controller: true}]
        status: {conditions: [{type: Failed, status: "True"}]}
      - apiVersion: autoscaling.x-k8s.io/v1
        kind: ProvisioningRequest
        metadata:
          name: other-capacity-7
          ownerReferences: [{apiVersion: kueue.x-k8s.io/v1beta1, kind: Workload, name: other, uid: other, controller: true}]
        status: {conditions: [{type: Failed, status: "True"}]}
  - name: a third party's check, whose delay is over
    want: repair
    with:
      - kind: Workload
        metadata: {name: train}
        status:
          admissionChecks: [{name: other, state: Ready}, {<<: *retry, requeueAfterSeconds: 60}]
          conditions: [*unreserved, *evicted]
          requeueState: null

  - name: Retry while quota is reserved
    want: none
    with: [{kind: Workload, metadata: {name: train}, status: {conditions: [{type: QuotaReserved, status: "True"}, *evicted, *requeued]}}]
  - name: Pending while evicted
    want: none
    with: [{kind: Workload, metadata: {name: train}, status: {admissionChecks: [{<<: *retry, state: Pending}]}}]
  - name: requeueAt is in the future
    want: none
    with: [{kind: Workload, metadata: {name: train}, status: {requeueState: {requeueAt: "2999-01-01T00:00:00Z"}}}]
  - name: requeueAfterSeconds is not over
    want: none
    with: [{kind: Workload, metadata: {name: train}, status: {admissionChecks: [{<<: *retry, requeueAfterSeconds: 2000000000}]}}]
  - name: another check rejected it
    want: none
    with: [{kind: Workload, metadata: {name: train}, status: {admissionChecks: [*retry, {name: other, state: Rejected}]}}]
  - name: inactive
    want: none
    with: [{kind: Workload, metadata: {name: train}, spec: {active: false}}]
  - name: finished
    want: none
    with: [{kind: Workload, metadata: {name: train}, status: {conditions: [*unreserved, *evicted, {type: Finished, status: "True"}]}}]
  - name: being deleted
    want: none
    with: [{kind: Workload, metadata: {name: train, deletionTimestamp: *past, finalizers: [example.com/hold]}}]
  - name: its LocalQueue is stopped
    want: none
    with: [{kind: LocalQueue, metadata: {name: queue}, spec: {stopPolicy: Hold}}]
  - name: its ClusterQueue is stopped
    want: none
    with: [{kind: ClusterQueue, metadata: {name: $ID}, spec: {stopPolicy: HoldAndDrain}}]
  - {name: its queue does not exist, want: suspected, says: Create the queue, without: [LocalQueue/queue]}
  - name: never evicted
    want: suspected
    with: [{kind: Workload, metadata: {name: train}, status: {conditions: [*unreserved]}}]
  - name: its namespace opts out
    want: withheld
    with: [{kind: Namespace, metadata: {name: $ID, annotations: {unwedge.wedge-k8s.github.io/skip: ""}}}]
