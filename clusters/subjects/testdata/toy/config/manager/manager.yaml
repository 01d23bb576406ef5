apiVersion: v1
kind: ServiceAccount
metadata: {name: controller-manager}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: controller-manager}
spec:
  selector: {matchLabels: {app: toy}}
  template:
    metadata: {labels: {app: toy}}
    spec:
      containers:
        - name: kube-rbac-proxy
          image: none
        - name: manager
          image: none
          command: [/manager, --wedge-helper=toy]
          args: [--leader-elect, --config=$(CONFIG_DIR)/toy.conf]
          env:
            - {name: CONFIG_DIR, value: /etc/toy}
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: GREETING, value: hello-$(POD_NAMESPACE)}
          ports:
            - {name: webhook-server, containerPort: 9443}
          readinessProbe: {httpGet: {path: /readyz, port: 8081}}
          volumeMounts:
            - {name: config, mountPath: /etc/toy/toy.conf, subPath: toy.conf}
            - {name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs}
      volumes:
        - {name: config, configMap: {name: config}}
        - {name: cert, secret: {secretName: webhook-server-cert}}
