apiVersion: v1
items:
- apiVersion: karpenter.kwok.sh/v1alpha1
  kind: KWOKNodeClass
  metadata:
    creationTimestamp: "2026-12-25T07:13:02Z"
    generation: 1
    name: tm3lvkl1
    resourceVersion: "204"
    uid: f525ea8f-6237-4869-a9a2-1594f5f2d6b1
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
      karpenter.sh/nodepool-hash: "4425503817141006016"
      karpenter.sh/nodepool-hash-version: v3
      karpenter.sh/stored-version-migrated: "true"
    creationTimestamp: "2026-12-25T07:13:02Z"
    generation: 1
    name: tm3lvkl1
    resourceVersion: "245"
    uid: d8793ccf-a1f6-4b24-8938-63a84b9f634d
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
          name: tm3lvkl1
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
    - lastTransitionTime: "2026-12-25T07:13:03Z"
      message: ""
      reason: NodeClassReady
      status: "True"
      type: NodeClassReady
    - lastTransitionTime: "2026-12-25T07:13:03Z"
      message: ""
      reason: Ready
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T07:13:03Z"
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
kind: List
