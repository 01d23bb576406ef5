apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T07:11:34Z"
    labels:
      kubernetes.io/metadata.name: td2gnsci
    name: td2gnsci
    resourceVersion: "285"
    uid: 44aafe56-44c1-4982-a7b6-d811afc4a313
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T07:11:34Z"
    labels:
      kubernetes.io/hostname: td2gnsci
    name: td2gnsci
    resourceVersion: "286"
    uid: afa42667-1e01-430b-9439-23f441e0f111
  spec: {}
  status:
    allocatable:
      cpu: "8"
      memory: 32Gi
      pods: "16"
    capacity:
      cpu: "8"
      memory: 32Gi
      pods: "16"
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
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    creationTimestamp: "2026-12-25T07:11:34Z"
    generation: 1
    name: td2gnsci
    resourceVersion: "287"
    uid: 7ec5329c-a7e7-4dc7-b63b-33dedd94db3f
  spec: {}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata:
    creationTimestamp: "2026-12-25T07:11:34Z"
    generation: 1
    name: td2gnsci
    resourceVersion: "288"
    uid: 014520b4-18a2-4ba1-8494-85be05f5b18e
  spec:
    devices:
    - name: gpu-0
    driver: gpu.example.com
    nodeName: td2gnsci
    pool:
      generation: 1
      name: td2gnsci
      resourceSliceCount: 1
- apiVersion: resource.k8s.io/v1beta1
  kind: ResourceClaimTemplate
  metadata:
    creationTimestamp: "2026-12-25T07:11:34Z"
    name: one-gpu
    namespace: td2gnsci
    resourceVersion: "289"
    uid: 7ad6a553-b8a2-4472-b152-6325c7c8b69d
  spec:
    metadata: {}
    spec:
      devices:
        requests:
        - allocationMode: ExactCount
          count: 1
          deviceClassName: td2gnsci
          name: gpu
- apiVersion: resource.k8s.io/v1beta1
  kind: ResourceClaim
  metadata:
    annotations:
      resource.kubernetes.io/pod-claim-name: gpu
    creationTimestamp: "2026-12-25T07:11:34Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-25T07:11:35Z"
    finalizers:
    - resource.kubernetes.io/delete-protection
    generateName: a-gpu-
    name: a-gpu-ld7cn
    namespace: td2gnsci
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Pod
      name: a
      uid: 51d1deab-f5a2-4080-a011-844bc0743e20
    resourceVersion: "300"
    uid: ef1fe177-536b-4765-991b-babc33b209c7
  spec:
    devices:
      requests:
      - allocationMode: ExactCount
        count: 1
        deviceClassName: td2gnsci
        name: gpu
  status:
    allocation:
      devices:
        results:
        - device: gpu-0
          driver: gpu.example.com
          pool: td2gnsci
          request: gpu
      nodeSelector:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - td2gnsci
    reservedFor:
    - name: a
      resource: pods
      uid: 51d1deab-f5a2-4080-a011-844bc0743e20
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:11:35Z"
    generation: 1
    name: b
    namespace: td2gnsci
    resourceVersion: "304"
    uid: 054a53a0-da65-47ea-a139-d488030eb8ce
  spec:
    containers:
    - image: example.com/train
      imagePullPolicy: Always
      name: train
      resources:
        claims:
        - name: gpu
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeSelector:
      kubernetes.io/hostname: td2gnsci
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    resourceClaims:
    - name: gpu
      resourceClaimTemplateName: one-gpu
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
      lastTransitionTime: "2026-12-25T07:11:35Z"
      message: '0/1 nodes are available: 1 cannot allocate all claims. still not schedulable,
        preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
      observedGeneration: 1
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
    qosClass: BestEffort
    resourceClaimStatuses:
    - name: gpu
      resourceClaimName: b-gpu-mms2q
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata:
    annotations:
      resource.kubernetes.io/pod-claim-name: gpu
    creationTimestamp: "2026-12-25T07:11:35Z"
    generateName: b-gpu-
    name: b-gpu-mms2q
    namespace: td2gnsci
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Pod
      name: b
      uid: 054a53a0-da65-47ea-a139-d488030eb8ce
    resourceVersion: "301"
    uid: 8a592080-2dfe-4a14-be1b-5f56b22fbd4e
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: td2gnsci
        name: gpu
  status: {}
kind: List
