# Made up for this test: a cluster in the middle of an upgrade of its nodes.
apiVersion: v1
kind: Node
metadata: {name: new}
status: {nodeInfo: {kubeletVersion: v1.33.4}}
---
apiVersion: v1
kind: Node
metadata: {name: old}
status: {nodeInfo: {kubeletVersion: v1.32.3}}
---
apiVersion: v1
kind: Pod
metadata: {namespace: kube-system, name: kube-apiserver-new}
spec:
  containers:
    - name: server
      image: registry.k8s.io/kube-apiserver:v1.33.4
      command: [kube-apiserver, --feature-gates, WatchList=true]
---
apiVersion: v1
kind: Pod
metadata: {namespace: kube-system, name: kube-controller-manager-new}
spec:
  containers:
    - name: manager
      image: registry.k8s.io/kube-controller-manager:v1.33.4
      command:
        - kube-controller-manager
        - --kubeconfig=/etc/kubernetes/controller-manager.conf
        - --controllers=*,tokencleaner
        - --leader-elect=true
        - --use-service-account-credentials=true
        - --terminated-pod-gc-threshold=100
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: default, name: kueue}
spec:
  selector: {matchLabels: {app: kueue}}
  template:
    metadata: {labels: {app: kueue}}
    spec:
      containers:
        - name: manager
          image: mirror.example.com:5000/kueue/kueue:v0.17.8
          args: [--config=/manager.yaml, --zap-log-level=2]
          volumeMounts: [{name: config, mountPath: /manager.yaml, subPath: manager.yaml}]
      volumes: [{name: config, configMap: {name: kueue}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: default, name: kueue}
data:
  manager.yaml: |
    apiVersion: config.kueue.x-k8s.io/v1beta2
    webhook: {port: 9443}
    waitForPodsReady: {timeout: 5m}
    featureGates: {WorkloadRequestUseMergePatch: true, VisibilityOnDemand: true}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: kube-system, name: karpenter}
spec:
  selector: {matchLabels: {app: karpenter}}
  template:
    metadata: {labels: {app: karpenter}}
    spec:
      containers:
        - name: controller
          image: public.ecr.aws/karpenter/controller:1.0.8@sha256:0000000000000000000000000000000000000000000000000000000000000000
          env: [{name: FEATURE_GATES, value: SpotToSpotConsolidation=true}, {name: PASSWORD, value: hunter2}]
        - {name: other, image: "registry.k8s.io/jobset/jobset:main"}
