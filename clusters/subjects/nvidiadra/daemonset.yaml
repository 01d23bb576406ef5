# Each trial has a DaemonSet of its own, for its node alone, in the namespace
# that has the node's name. The label is the one that NVIDIA's chart gives.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gpu-plugin
  namespace: $NODE
spec:
  selector:
    matchLabels: {nvidia-dra-driver-gpu-component: kubelet-plugin}
  template:
    metadata:
      labels: {nvidia-dra-driver-gpu-component: kubelet-plugin}
    spec:
      nodeSelector: {kubernetes.io/hostname: $NODE}
      containers:
        - {name: plugin, image: none}
