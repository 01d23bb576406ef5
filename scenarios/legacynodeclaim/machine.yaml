# What Karpenter v0.37 leaves of a machine that is up and running.
apiVersion: karpenter.sh/v1beta1
kind: NodeClaim
metadata:
  name: {{trial}}
  labels:
    karpenter.sh/nodepool: {{trial}}
  finalizers: [karpenter.sh/termination]
spec:
  # v1beta1 asks for no more than the name.
  nodeClassRef: {name: {{trial}}}
  requirements:
    - {key: kubernetes.io/os, operator: In, values: [linux]}
status:
  providerID: kwok://{{trial}}
  nodeName: {{trial}}
  conditions:
    - {type: Launched, status: "True", reason: Launched, message: "", lastTransitionTime: "2024-06-01T00:00:00Z"}
    - {type: Registered, status: "True", reason: Registered, message: "", lastTransitionTime: "2024-06-01T00:00:00Z"}
    - {type: Initialized, status: "True", reason: Initialized, message: "", lastTransitionTime: "2024-06-01T00:00:00Z"}
    - {type: Ready, status: "True", reason: Ready, message: "", lastTransitionTime: "2024-06-01T00:00:00Z"}
---
apiVersion: v1
kind: Node
metadata:
  name: {{trial}}
  labels:
    karpenter.sh/nodepool: {{trial}}
    karpenter.sh/registered: "true"
    karpenter.sh/initialized: "true"
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: s-1x-amd64-linux
  finalizers: [karpenter.sh/termination]
spec:
  providerID: kwok://{{trial}}
status:
  conditions:
    - {type: Ready, status: "True", reason: KubeletReady}
