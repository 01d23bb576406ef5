apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T07:18:02Z"
    labels:
      kubernetes.io/metadata.name: t5s5jdal
    name: t5s5jdal
    resourceVersion: "201"
    uid: cd37835a-4b04-4792-9d6e-a573acf83af3
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T07:18:02Z"
    labels:
      kubernetes.io/hostname: t5s5jdal
      nvidia.com/gpu.count: "2"
      nvidia.com/gpu.present: "true"
    name: t5s5jdal
    resourceVersion: "211"
    uid: 71798223-70f4-466c-a4bb-e5fccd58484d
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
    creationTimestamp: "2026-12-25T07:18:03Z"
    generation: 1
    name: gpu-plugin
    namespace: t5s5jdal
    resourceVersion: "367"
    uid: 93b8dd0f-310d-4ef4-8359-aea1878a1f96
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
          kubernetes.io/hostname: t5s5jdal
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
    creationTimestamp: "2026-12-25T07:18:03Z"
    generation: 1
    name: gpu-t5s5jdal
    resourceVersion: "242"
    uid: 93d2d382-2b4d-44a4-9376-97118d2d2854
  spec:
    selectors:
    - cel:
        expression: device.driver == "gpu.nvidia.com"
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata:
    creationTimestamp: "2026-12-25T07:18:03Z"
    finalizers:
    - resource.kubernetes.io/delete-protection
    name: gpus
    namespace: t5s5jdal
    resourceVersion: "416"
    uid: b8c305c8-0e67-4ada-94a5-7860fed20e50
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 2
          deviceClassName: gpu-t5s5jdal
        name: gpus
  status:
    allocation:
      devices:
        results:
        - device: gpu-0
          driver: gpu.nvidia.com
          pool: t5s5jdal
          request: gpus
        - device: gpu-1
          driver: gpu.nvidia.com
          pool: t5s5jdal
          request: gpus
      nodeSelector:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - t5s5jdal
    reservedFor:
    - name: victim
      resource: pods
      uid: 6eb7a041-e235-493a-82a9-cf2bb84c012a
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:18:03Z"
    generation: 1
    name: victim
    namespace: t5s5jdal
    resourceVersion: "420"
    uid: 6eb7a041-e235-493a-82a9-cf2bb84c012a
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
    nodeName: t5s5jdal
    nodeSelector:
      kubernetes.io/hostname: t5s5jdal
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
      lastTransitionTime: "2026-12-25T07:18:08Z"
      status: "True"
      type: PodScheduled
    phase: Pending
    qosClass: BestEffort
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
            kubernetes.io/hostname: t5s5jdal
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  kind: ControllerRevision
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
    creationTimestamp: "2026-12-25T07:18:04Z"
    labels:
      controller-revision-hash: 697887485b
      nvidia-dra-driver-gpu-component: kubelet-plugin
    name: gpu-plugin-697887485b
    namespace: t5s5jdal
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: gpu-plugin
      uid: 93b8dd0f-310d-4ef4-8359-aea1878a1f96
    resourceVersion: "325"
    uid: e761a0bc-47f1-44d8-9932-64506e623afa
  revision: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:18:04Z"
    generateName: gpu-plugin-
    generation: 1
    labels:
      controller-revision-hash: 697887485b
      nvidia-dra-driver-gpu-component: kubelet-plugin
      pod-template-generation: "1"
    name: gpu-plugin-vh7qm
    namespace: t5s5jdal
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: gpu-plugin
      uid: 93b8dd0f-310d-4ef4-8359-aea1878a1f96
    resourceVersion: "341"
    uid: 148f2787-8d00-45be-b5a5-8c962d1b23c4
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - t5s5jdal
    containers:
    - image: none
      imagePullPolicy: Always
      name: plugin
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: t5s5jdal
    nodeSelector:
      kubernetes.io/hostname: t5s5jdal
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
      lastTransitionTime: "2026-12-25T07:18:04Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:18:04Z"
      status: "True"
      type: Ready
    phase: Running
    qosClass: BestEffort
    startTime: "2026-12-25T07:18:04Z"
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata:
    creationTimestamp: "2026-12-25T07:18:08Z"
    generateName: 00000-gpu.nvidia.com-t5s5jdal-
    generation: 1
    name: 00000-gpu.nvidia.com-t5s5jdal-44mqh
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Node
      name: t5s5jdal
      uid: 71798223-70f4-466c-a4bb-e5fccd58484d
    resourceVersion: "405"
    uid: b41414e5-f522-404e-8ed4-27afe2308052
  spec:
    devices:
    - attributes:
        productName:
          string: Tesla T4
        type:
          string: gpu
        uuid:
          string: GPU-917ae80f-e156-286d-ddf1-1e93a57cc332
      name: gpu-0
    - attributes:
        productName:
          string: Tesla T4
        type:
          string: gpu
        uuid:
          string: GPU-74ee5ac3-d08b-daf0-99be-a80d2c14de3c
      name: gpu-1
    driver: gpu.nvidia.com
    nodeName: t5s5jdal
    pool:
      generation: 1
      name: t5s5jdal
      resourceSliceCount: 1
kind: List
