# The pod is in the node's network, where the proxy is at its usual address.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gpu-plugin
  namespace: $TRIAL
spec:
  selector:
    matchLabels: {nvidia-dra-driver-gpu-component: kubelet-plugin}
  template:
    metadata:
      labels: {nvidia-dra-driver-gpu-component: kubelet-plugin}
    spec:
      nodeSelector: {kubernetes.io/hostname: $NODE}
      automountServiceAccountToken: false
      hostNetwork: true
      containers:
        - name: plugin
          image: $IMAGE
          command: [$COMMAND]
          volumeMounts:
            - {name: registry, mountPath: /var/lib/kubelet/plugins_registry}
            - {name: plugins, mountPath: /var/lib/kubelet/plugins}
            - {name: cdi, mountPath: /var/run/cdi}
            - {name: wedge, mountPath: /wedge}
      volumes:
        - {name: registry, hostPath: {path: /var/lib/kubelet/plugins_registry}}
        - {name: plugins, hostPath: {path: /var/lib/kubelet/plugins}}
        - {name: cdi, hostPath: {path: /var/run/cdi, type: DirectoryOrCreate}}
        - {name: wedge, hostPath: {path: $FOLDER}}
