apiVersion: v1
items:
- apiVersion: karpenter.kwok.sh/v1alpha1
  kind: KWOKNodeClass
  metadata:
    creationTimestamp: "2026-12-25T07:12:06Z"
    generation: 1
    name: tmn13f2e
    resourceVersion: "266"
    uid: 403978e8-74b1-49fd-bd76-84772090413d
  status:
    conditions:
    - lastTransitionTime: "2024-01-01T01:01:01Z"
      message: ""
      reason: Ready
      status: "True"
      type: Ready
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata:
    annotations:
      karpenter.sh/nodepool-hash: "11337037265283399032"
      karpenter.sh/nodepool-hash-version: v3
    creationTimestamp: "2026-12-25T07:12:06Z"
    generation: 1
    name: tmn13f2e
    resourceVersion: "284"
    uid: b802caf7-26dc-4f68-b7c0-8223816bb059
  spec:
    disruption:
      budgets:
      - nodes: 10%
      consolidateAfter: Never
      consolidationPolicy: WhenEmptyOrUnderutilized
    template:
      spec:
        expireAfter: 720h
        nodeClassRef:
          group: karpenter.kwok.sh
          kind: KWOKNodeClass
          name: tmn13f2e
        requirements:
        - key: kubernetes.io/os
          operator: In
          values:
          - linux
        - key: kubernetes.io/arch
          operator: In
          values:
          - amd64
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T07:12:08Z"
      message: ""
      reason: NodeClassReady
      status: "True"
      type: NodeClassReady
    - lastTransitionTime: "2026-12-25T07:12:08Z"
      message: ""
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T07:12:08Z"
      message: ""
      reason: ValidationSucceeded
      status: "True"
      type: ValidationSucceeded
    resources:
      cpu: "0"
      ephemeral-storage: "0"
      memory: "0"
      nodes: "0"
      pods: "0"
- apiVersion: karpenter.sh/v1beta1
  kind: NodeClaim
  metadata:
    annotations:
      karpenter.sh/nodepool-hash: "11337037265283399032"
      karpenter.sh/nodepool-hash-version: v3
    creationTimestamp: "2026-12-25T07:12:06Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-25T07:12:07Z"
    finalizers:
    - karpenter.sh/termination
    generation: 2
    labels:
      karpenter.sh/nodepool: tmn13f2e
    name: tmn13f2e
    resourceVersion: "286"
    uid: df50ed91-59eb-4b4c-8dc6-c10e19d8226e
  spec:
    nodeClassRef:
      name: tmn13f2e
    requirements:
    - key: kubernetes.io/os
      operator: In
      values:
      - linux
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T07:12:08Z"
      message: ""
      reason: ConsistentStateFound
      status: "True"
      type: ConsistentStateFound
    - lastTransitionTime: "2024-06-01T00:00:00Z"
      message: ""
      reason: Initialized
      status: "True"
      type: Initialized
    - lastTransitionTime: "2026-12-25T07:12:08Z"
      message: ""
      reason: InstanceTerminating
      status: "True"
      type: InstanceTerminating
    - lastTransitionTime: "2024-06-01T00:00:00Z"
      message: ""
      reason: Launched
      status: "True"
      type: Launched
    - lastTransitionTime: "2024-06-01T00:00:00Z"
      message: ""
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: "2024-06-01T00:00:00Z"
      message: ""
      reason: Registered
      status: "True"
      type: Registered
    nodeName: tmn13f2e
    providerID: kwok://tmn13f2e
kind: List
