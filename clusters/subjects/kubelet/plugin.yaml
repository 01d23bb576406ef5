apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: device-plugin
  namespace: $TRIAL
spec:
  selector:
    matchLabels: {app: device-plugin}
  template:
    metadata:
      labels: {app: device-plugin}
    spec:
      nodeSelector: {kubernetes.io/hostname: $NODE}
      automountServiceAccountToken: false
      hostNetwork: true
      containers:
        - name: plugin
          image: $IMAGE
          command: [$COMMAND]
          volumeMounts:
            - {name: plugins, mountPath: /var/lib/kubelet/device-plugins}
            - {name: wedge, mountPath: /wedge}
      volumes:
        - {name: plugins, hostPath: {path: /var/lib/kubelet/device-plugins}}
        - {name: wedge, hostPath: {path: $FOLDER}}
