apiVersion: v1
items:
- apiVersion: karpenter.kwok.sh/v1alpha1
  kind: KWOKNodeClass
  metadata:
    creationTimestamp: "2026-12-25T07:13:33Z"
    generation: 1
    name: tiufh8nv
    resourceVersion: "309"
    uid: e6d15cfd-6c54-4fb5-8709-19d9bfe22a83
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
      karpenter.sh/nodepool-hash: "15288029639070760831"
      karpenter.sh/nodepool-hash-version: v3
    creationTimestamp: "2026-12-25T07:13:33Z"
    generation: 1
    name: tiufh8nv
    resourceVersion: "342"
    uid: 9ccb443f-0791-429d-bee0-122933e3cfd3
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
          name: tiufh8nv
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
    - lastTransitionTime: "2026-12-25T07:13:33Z"
      message: ""
      reason: NodeClassReady
      status: "True"
      type: NodeClassReady
    - lastTransitionTime: "2026-12-25T07:13:33Z"
      message: ""
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T07:13:33Z"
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
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata:
    annotations:
      karpenter.sh/nodepool-hash: "15288029639070760831"
      karpenter.sh/nodepool-hash-version: v3
      kwok.x-k8s.io/node: fake
    creationTimestamp: "2026-12-25T07:13:43Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-25T07:13:44Z"
    finalizers:
    - karpenter.sh/termination
    generateName: tiufh8nv-
    generation: 2
    labels:
      eks-node-viewer/instance-price: "0.020506"
      karpenter.kwok.sh/instance-cpu: "1"
      karpenter.kwok.sh/instance-family: s
      karpenter.kwok.sh/instance-memory: 4Gi
      karpenter.kwok.sh/instance-size: "1"
      karpenter.sh/capacity-type: spot
      karpenter.sh/nodepool: tiufh8nv
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: tiufh8nv-dgk7t
      kubernetes.io/os: linux
      kwok-partition: a
      kwok.x-k8s.io/node: fake
      node.kubernetes.io/instance-type: s-1x-amd64-linux
      topology.kubernetes.io/zone: test-zone-b
    name: tiufh8nv-dgk7t
    ownerReferences:
    - apiVersion: karpenter.sh/v1
      blockOwnerDeletion: true
      kind: NodePool
      name: tiufh8nv
      uid: 9ccb443f-0791-429d-bee0-122933e3cfd3
    resourceVersion: "345"
    uid: 73fa2f94-7f8b-4a7e-8fd1-84dca9c35da2
  spec:
    expireAfter: 720h
    nodeClassRef:
      group: karpenter.kwok.sh
      kind: KWOKNodeClass
      name: tiufh8nv
    requirements:
    - key: node.kubernetes.io/instance-type
      operator: In
      values:
      - c-128x-amd64-linux
      - c-16x-amd64-linux
      - c-192x-amd64-linux
      - c-256x-amd64-linux
      - c-2x-amd64-linux
      - c-32x-amd64-linux
      - c-48x-amd64-linux
      - c-4x-amd64-linux
      - c-64x-amd64-linux
      - c-8x-amd64-linux
      - c-96x-amd64-linux
      - m-128x-amd64-linux
      - m-16x-amd64-linux
      - m-192x-amd64-linux
      - m-1x-amd64-linux
      - m-256x-amd64-linux
      - m-2x-amd64-linux
      - m-32x-amd64-linux
      - m-48x-amd64-linux
      - m-4x-amd64-linux
      - m-64x-amd64-linux
      - m-8x-amd64-linux
      - m-96x-amd64-linux
      - s-128x-amd64-linux
      - s-16x-amd64-linux
      - s-192x-amd64-linux
      - s-1x-amd64-linux
      - s-256x-amd64-linux
      - s-2x-amd64-linux
      - s-32x-amd64-linux
      - s-48x-amd64-linux
      - s-4x-amd64-linux
      - s-64x-amd64-linux
      - s-8x-amd64-linux
      - s-96x-amd64-linux
    - key: kubernetes.io/os
      operator: In
      values:
      - linux
    - key: kubernetes.io/arch
      operator: In
      values:
      - amd64
    - key: karpenter.sh/nodepool
      operator: In
      values:
      - tiufh8nv
    resources:
      requests:
        memory: "3774144000"
        pods: "1"
  status:
    allocatable:
      cpu: 900m
      ephemeral-storage: 20Gi
      memory: 4086Mi
      pods: "16"
    capacity:
      cpu: "1"
      ephemeral-storage: 20Gi
      memory: 4Gi
      pods: "16"
    conditions:
    - lastTransitionTime: "2026-12-25T07:13:44Z"
      message: ""
      reason: ConsistentStateFound
      status: "True"
      type: ConsistentStateFound
    - lastTransitionTime: "2026-12-25T07:13:43Z"
      message: Node status is NotReady
      reason: NodeNotReady
      status: Unknown
      type: Initialized
    - lastTransitionTime: "2026-12-25T07:13:44Z"
      message: ""
      reason: InstanceTerminating
      status: "True"
      type: InstanceTerminating
    - lastTransitionTime: "2026-12-25T07:13:43Z"
      message: ""
      reason: Launched
      status: "True"
      type: Launched
    - lastTransitionTime: "2026-12-25T07:13:43Z"
      message: Initialized=Unknown
      reason: UnhealthyDependents
      status: Unknown
      type: Ready
    - lastTransitionTime: "2026-12-25T07:13:43Z"
      message: ""
      reason: Registered
      status: "True"
      type: Registered
    lastPodEventTime: "2026-12-25T07:13:44Z"
    nodeName: trusting-davinci-2848583358
    providerID: kwok://trusting-davinci-2848583358
kind: List
