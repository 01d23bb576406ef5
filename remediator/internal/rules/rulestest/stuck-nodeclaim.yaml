stuck:
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata:
      name: $ID
      deletionTimestamp: "2020-01-01T00:00:00Z"
      finalizers: [karpenter.sh/termination]
    spec:
      nodeClassRef: {group: example.com, kind: ExampleNodeClass, name: default}
      requirements: []
      resources: {requests: {memory: "1500000000", pods: "1"}}
    status:
      nodeName: $ID
      providerID: example://$ID
      conditions: [{type: InstanceTerminating, status: "True", reason: InstanceTerminating, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]

cases:
  - {name: stuck, want: repair, says: writes back as "1500M"}
  - name: legacy
    want: repair
    says: has no group
    with:
      - &canonical {kind: NodeClaim, metadata: {name: $ID}, spec: {resources: {requests: {memory: 1500M}}}}
      - {kind: NodeClaim, metadata: {name: $ID}, spec: {nodeClassRef: {group: null, kind: null}}}
  - name: never launched
    want: repair
    says: no providerID
    with: [{kind: NodeClaim, metadata: {name: $ID}, status: null}]
  - name: a second finalizer
    want: repair
    with: [{kind: NodeClaim, metadata: {name: $ID, finalizers: [karpenter.sh/termination, example.com/audit]}}]

  - name: not being deleted
    want: none
    with: [{kind: NodeClaim, metadata: {name: $ID, deletionTimestamp: null}}]
  - name: its Node still exists
    want: none
    with: [{apiVersion: v1, kind: Node, metadata: {name: $ID}}]
  - name: its Node exists under another name
    want: none
    with: [{apiVersion: v1, kind: Node, metadata: {name: other-$ID}, spec: {providerID: example://$ID}}]
  - name: the machine was never asked to terminate
    want: suspected
    says: would leak
    with: [{kind: NodeClaim, metadata: {name: $ID}, status: {conditions: null}}]
  - name: a slowly terminating machine
    want: suspected
    says: slowly terminating
    with: [*canonical]
  - name: a slow machine that never had a Node
    want: suspected
    says: nothing shows that it has ended
    with: [{kind: NodeClaim, metadata: {name: $ID}, status: {nodeName: null}}]
  - name: core v1.0.2 has annotated it
    want: none
    with: [{kind: NodeClaim, metadata: {name: $ID, annotations: {karpenter.sh/stored-version-migrated: "true"}}}]
  - name: v1.1 has written its conditions
    want: none
    with: [{kind: NodeClaim, metadata: {name: $ID}, status: {conditions: [{type: InstanceTerminating, status: "True", observedGeneration: 2}]}}]
  - name: never launched, with a sound spec
    want: none
    with: [*canonical, {kind: NodeClaim, metadata: {name: $ID}, status: null}]
  - name: digits that are canonical
    want: suspected
    with: [{kind: NodeClaim, metadata: {name: $ID}, spec: {resources: {requests: {memory: "1500000001"}}}}]
  - name: an absurd quantity
    want: suspected
    with: [{kind: NodeClaim, metadata: {name: $ID}, spec: {resources: {requests: {memory: "1e-999999999"}}}}]
  - name: only another controller's finalizer
    want: none
    with: [{kind: NodeClaim, metadata: {name: $ID, finalizers: [example.com/audit]}}]
  - {name: only just deleted, want: none, late: NodeClaim/$ID}
  - name: it opts out
    want: withheld
    with: [{kind: NodeClaim, metadata: {name: $ID, annotations: {unwedge.wedge-k8s.github.io/skip: "true"}}}]
