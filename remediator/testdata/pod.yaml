# A running pod of about the usual size, for the benchmarks. NUMBER tells copies apart.
apiVersion: v1
kind: Pod
metadata:
  name: checkout-7c9d5b6f84-NUMBER
  generateName: checkout-7c9d5b6f84-
  namespace: shop
  uid: 5b0e6a52-1f3c-4f0a-9d57-000000NUMBER
  resourceVersion: "48NUMBER"
  creationTimestamp: &time "2026-01-01T00:00:00Z"
  labels: {app.kubernetes.io/name: checkout, app.kubernetes.io/part-of: shop, app.kubernetes.io/version: 4.11.2, pod-template-hash: 7c9d5b6f84}
  annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090", kubectl.kubernetes.io/restartedAt: *time}
  ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: checkout-7c9d5b6f84, uid: 0c1d7e1a-6a55-4b1e-8f4b-2f0d3c9a7e11, controller: true, blockOwnerDeletion: true}
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      manager: kube-controller-manager
      operation: Update
      time: *time
      fieldsV1:
        f:metadata: {f:annotations: {.: {}, f:prometheus.io/port: {}, f:prometheus.io/scrape: {}}, f:generateName: {}, f:labels: {.: {}, f:app.kubernetes.io/name: {}, f:pod-template-hash: {}}, f:ownerReferences: {}}
        f:spec:
          f:containers:
            k:{"name":"checkout"}: {.: {}, f:env: {}, f:image: {}, f:imagePullPolicy: {}, f:name: {}, f:ports: {}, f:readinessProbe: {}, f:resources: {.: {}, f:limits: {}, f:requests: {}}}
          f:dnsPolicy: {}
          f:restartPolicy: {}
          f:schedulerName: {}
    - apiVersion: v1
      fieldsType: FieldsV1
      manager: kubelet
      operation: Update
      subresource: status
      time: *time
      fieldsV1:
        f:status:
          f:conditions:
            k:{"type":"ContainersReady"}: &condition {.: {}, f:lastProbeTime: {}, f:lastTransitionTime: {}, f:status: {}, f:type: {}}
            k:{"type":"Initialized"}: *condition
            k:{"type":"Ready"}: *condition
          f:containerStatuses: {}
          f:phase: {}
          f:podIP: {}
          f:startTime: {}
spec:
  nodeName: pool-general-4f8a1c2e-x7k2
  serviceAccountName: checkout
  restartPolicy: Always
  dnsPolicy: ClusterFirst
  schedulerName: default-scheduler
  terminationGracePeriodSeconds: 30
  containers:
    - name: checkout
      image: &image registry.example.com/shop/checkout:4.11.2
      imagePullPolicy: IfNotPresent
      env:
        - {name: LOG_LEVEL, value: info}
        - {name: DATABASE_URL, valueFrom: {secretKeyRef: {name: checkout, key: database-url}}}
        - {name: POD_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
      ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: metrics, containerPort: 9090, protocol: TCP}]
      readinessProbe: {httpGet: {path: /readyz, port: http, scheme: HTTP}, periodSeconds: 10, timeoutSeconds: 1, failureThreshold: 3, successThreshold: 1}
      resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 512Mi}}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts: [{name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}]
  tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  volumes:
    - name: token
      projected:
        defaultMode: 420
        sources:
          - serviceAccountToken: {expirationSeconds: 3607, path: token}
          - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
status:
  phase: Running
  qosClass: Burstable
  startTime: *time
  hostIP: 192.0.2.7
  podIP: 198.51.100.23
  conditions:
    - {type: Initialized, status: "True", lastProbeTime: null, lastTransitionTime: *time}
    - {type: Ready, status: "True", lastProbeTime: null, lastTransitionTime: *time}
    - {type: ContainersReady, status: "True", lastProbeTime: null, lastTransitionTime: *time}
    - {type: PodScheduled, status: "True", lastProbeTime: null, lastTransitionTime: *time}
  containerStatuses:
    - name: checkout
      image: *image
      imageID: registry.example.com/shop/checkout@sha256:9f2c4e6a8b0d1f3e5a7c9b1d3f5e7a9c0b2d4f6e8a1c3e5b7d9f0a2c4e6b8d0f
      containerID: containerd://3e5a7c9b1d3f5e7a9c0b2d4f6e8a1c3e5b7d9f0a2c4e6b8d0f9f2c4e6aNUMBER
      ready: true
      started: true
      restartCount: 0
      state: {running: {startedAt: *time}}
