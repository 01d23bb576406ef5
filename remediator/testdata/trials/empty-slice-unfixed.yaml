apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T07:14:31Z"
    labels:
      kubernetes.io/metadata.name: tslqg0qp
    name: tslqg0qp
    resourceVersion: "194"
    uid: 64ce08d2-367b-4fa3-8e61-d7ece4c17a5e
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T07:14:31Z"
    labels:
      kubernetes.io/hostname: tslqg0qp
      nvidia.com/gpu.count: "1"
      nvidia.com/gpu.present: "true"
    name: tslqg0qp
    resourceVersion: "198"
    uid: 8828eabe-f393-4253-a630-609531b812a8
  spec: {}
  status:
    allocatable:
      cpu: "8"
      memory: 32Gi
      pods: "110"
    capacity:
      cpu: "8"
      memory: 32Gi
      pods: "110"
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
    creationTimestamp: "2026-12-25T07:14:31Z"
    generation: 1
    name: gpu-plugin
    namespace: tslqg0qp
    resourceVersion: "249"
    uid: 860cf43a-8846-4ee2-bc19-9db39599c563
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        nvidia-dra-driver-gpu-component: kubelet-plugin
    template:
      metadata:
        labels:
          nvidia-dra-driver-gpu-component: kubelet-plugin
      spec:
        containers:
        - image: none
          imagePullPolicy: Always
          name: plugin
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/hostname: tslqg0qp
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    updateStrategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
      type: RollingUpdate
  status:
    currentNumberScheduled: 1
    desiredNumberScheduled: 1
    numberAvailable: 1
    numberMisscheduled: 0
    numberReady: 1
    observedGeneration: 1
    updatedNumberScheduled: 1
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    creationTimestamp: "2026-12-25T07:14:32Z"
    generation: 1
    name: gpu-tslqg0qp
    resourceVersion: "206"
    uid: 7d35bb6d-1369-466a-82bf-7b11851e3b8a
  spec:
    selectors:
    - cel:
        expression: device.driver == "gpu.nvidia.com"
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          labels:
            nvidia-dra-driver-gpu-component: kubelet-plugin
        spec:
          containers:
          - image: none
            imagePullPolicy: Always
            name: plugin
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          nodeSelector:
            kubernetes.io/hostname: tslqg0qp
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  kind: ControllerRevision
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
    creationTimestamp: "2026-12-25T07:14:32Z"
    labels:
      controller-revision-hash: 78cbc84848
      nvidia-dra-driver-gpu-component: kubelet-plugin
    name: gpu-plugin-78cbc84848
    namespace: tslqg0qp
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: gpu-plugin
      uid: 860cf43a-8846-4ee2-bc19-9db39599c563
    resourceVersion: "210"
    uid: 124b1682-7eca-4c78-b644-fae2ff1a6af5
  revision: 1
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata:
    creationTimestamp: "2026-12-25T07:14:32Z"
    name: gpus
    namespace: tslqg0qp
    resourceVersion: "211"
    uid: 4cf890eb-8b4b-4fa9-92ae-ffd349389ec4
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: gpu-tslqg0qp
        name: gpus
  status: {}
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:14:32Z"
    generation: 1
    name: victim
    namespace: tslqg0qp
    resourceVersion: "225"
    uid: 490546fc-b841-432f-a774-904f2d879d08
  spec:
    containers:
    - image: none
      imagePullPolicy: Always
      name: train
      resources:
        claims:
        - name: gpus
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeSelector:
      kubernetes.io/hostname: tslqg0qp
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    resourceClaims:
    - name: gpus
      resourceClaimName: gpus
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:32Z"
      message: '0/4 nodes are available: 1 cannot allocate all claims, 3 node(s) didn''t
        match Pod''s node affinity/selector. still not schedulable, preemption: 0/4
        nodes are available: 4 Preemption is not helpful for scheduling.'
      observedGeneration: 1
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
    qosClass: BestEffort
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:14:32Z"
    generateName: gpu-plugin-
    generation: 1
    labels:
      controller-revision-hash: 78cbc84848
      nvidia-dra-driver-gpu-component: kubelet-plugin
      pod-template-generation: "1"
    name: gpu-plugin-qzrrj
    namespace: tslqg0qp
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: gpu-plugin
      uid: 860cf43a-8846-4ee2-bc19-9db39599c563
    resourceVersion: "240"
    uid: d854c0a2-af7c-472b-87a5-7571fca69e11
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - tslqg0qp
    containers:
    - image: none
      imagePullPolicy: Always
      name: plugin
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tslqg0qp
    nodeSelector:
      kubernetes.io/hostname: tslqg0qp
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/disk-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/memory-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/pid-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      operator: Exists
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:32Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:14:32Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
    startTime: "2026-12-25T07:14:32Z"
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata:
    creationTimestamp: "2026-12-25T07:14:33Z"
    generateName: 00000-gpu.nvidia.com-tslqg0qp-
    generation: 1
    name: 00000-gpu.nvidia.com-tslqg0qp-psdgw
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Node
      name: tslqg0qp
      uid: 8828eabe-f393-4253-a630-609531b812a8
    resourceVersion: "259"
    uid: cd744a89-6331-4f52-b8d5-76c66d8844cc
  spec:
    devices: null
    driver: gpu.nvidia.com
    nodeName: tslqg0qp
    pool:
      generation: 1
      name: tslqg0qp
      resourceSliceCount: 1
kind: List
