apiVersion: v1
kind: Node
metadata:
  name: $NODE
  labels:
    kubernetes.io/hostname: $NODE
    nvidia.com/gpu.present: "true"
    nvidia.com/gpu.count: "$GPUS"
status:
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
  conditions:
    - {type: Ready, status: "True"}
