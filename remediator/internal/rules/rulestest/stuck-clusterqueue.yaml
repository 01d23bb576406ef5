stuck:
  - {apiVersion: v1, kind: Namespace, metadata: {name: $ID}}
  - apiVersion: kueue.x-k8s.io/v1beta1
    kind: ClusterQueue
    metadata: {name: $ID, deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [kueue.x-k8s.io/resource-in-use]}

cases:
  - {name: stuck, want: repair, says: no unfinished Workload}
  - name: its Workload has finished
    want: repair
    with:
      - &workload {apiVersion: kueue.x-k8s.io/v1beta1, kind: Workload, metadata: {name: train}, status: {admission: {clusterQueue: $ID}}}
      - {kind: Workload, metadata: {name: train}, status: {conditions: [{type: Finished, status: "True"}]}}
  - name: a Workload has quota in another queue
    want: repair
    with: [*workload, {kind: Workload, metadata: {name: train}, status: {admission: {clusterQueue: other}}}]

  - {name: a Workload has quota in it, want: none, with: [*workload]}
  - {name: not being deleted, want: none, with: [{kind: ClusterQueue, metadata: {name: $ID, deletionTimestamp: null}}]}
  - name: only another controller's finalizer
    want: none
    with: [{kind: ClusterQueue, metadata: {name: $ID, finalizers: [example.com/audit]}}]
  - {name: only just deleted, want: none, late: ClusterQueue/$ID}
  - name: it opts out
    want: withheld
    with: [{kind: ClusterQueue, metadata: {name: $ID, annotations: {unwedge.wedge-k8s.github.io/skip: "true"}}}]
