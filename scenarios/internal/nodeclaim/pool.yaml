apiVersion: {{apiVersion "karpenter.kwok.sh" "KWOKNodeClass"}}
kind: KWOKNodeClass
metadata:
  name: {{trial}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: {{trial}}
spec:
  # Only the user removes machines.
  disruption: {consolidateAfter: Never}
  template:
    spec:
      nodeClassRef: {group: karpenter.kwok.sh, kind: KWOKNodeClass, name: {{trial}}}
      requirements:
        - {key: kubernetes.io/os, operator: In, values: [linux]}
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
