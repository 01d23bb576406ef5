# Any real node has a pod like this one, which needs no device and which a drain
# leaves in place. Its restart shows that the kubelet has gone through its pods.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      nodeSelector: {kubernetes.io/hostname: "{{.Node}}"}
      automountServiceAccountToken: false
      containers:
        - name: agent
          image: "{{.Image}}"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
spec:
  replicas: {{.Replicas}}
  # The node may have no device to spare for a surge.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 100%}
  selector:
    matchLabels: {app: server}
  template:
    metadata:
      labels: {app: server}
    spec:
      nodeSelector: {kubernetes.io/hostname: "{{.Node}}"}
      automountServiceAccountToken: false
      containers:
        - name: server
          image: "{{.Image}}"
          resources:
            limits: {"{{.Resource}}": 1}
