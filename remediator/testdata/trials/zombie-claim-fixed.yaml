apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T07:11:34Z"
    labels:
      kubernetes.io/metadata.name: tsmtma4q
    name: tsmtma4q
    resourceVersion: "241"
    uid: ed34a1b4-f309-4f7e-9138-b1b7ea00946f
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
      kubernetes.io/hostname: tsmtma4q
    name: tsmtma4q
    resourceVersion: "242"
    uid: 01d08c76-ff80-487b-b674-2f1840ee22cf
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
    name: tsmtma4q
    resourceVersion: "243"
    uid: 4d9361a7-9c14-4c95-9698-9df6b0f21e09
  spec: {}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata:
    creationTimestamp: "2026-12-25T07:11:34Z"
    generation: 1
    name: tsmtma4q
    resourceVersion: "244"
    uid: a3f1601d-74d9-4540-8e28-3e131ffa538e
  spec:
    devices:
    - name: gpu-0
    driver: gpu.example.com
    nodeName: tsmtma4q
    pool:
      generation: 1
      name: tsmtma4q
      resourceSliceCount: 1
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata:
    creationTimestamp: "2026-12-25T07:11:34Z"
    name: one-gpu
    namespace: tsmtma4q
    resourceVersion: "246"
    uid: ee31b219-6e8c-4f92-9e47-7f3e90898c89
  spec:
    metadata: {}
    spec:
      devices:
        requests:
        - exactly:
            allocationMode: ExactCount
            count: 1
            deviceClassName: tsmtma4q
          name: gpu
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:11:35Z"
    generation: 1
    name: b
    namespace: tsmtma4q
    resourceVersion: "266"
    uid: 9ed28570-dc86-443b-b9b0-dbc78930c594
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
    nodeName: tsmtma4q
    nodeSelector:
      kubernetes.io/hostname: tsmtma4q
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
      lastTransitionTime: "2026-12-25T07:11:36Z"
      status: "True"
      type: PodScheduled
    phase: Pending
    qosClass: BestEffort
    resourceClaimStatuses:
    - name: gpu
      resourceClaimName: b-gpu-rxvsj
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata:
    annotations:
      resource.kubernetes.io/pod-claim-name: gpu
    creationTimestamp: "2026-12-25T07:11:35Z"
    finalizers:
    - resource.kubernetes.io/delete-protection
    generateName: b-gpu-
    name: b-gpu-rxvsj
    namespace: tsmtma4q
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Pod
      name: b
      uid: 9ed28570-dc86-443b-b9b0-dbc78930c594
    resourceVersion: "265"
    uid: fe742fdc-6255-473b-b102-0a0cbfd98160
  spec:
    devices:
      requests:
      - exactly:
          allocationMode: ExactCount
          count: 1
          deviceClassName: tsmtma4q
        name: gpu
  status:
    allocation:
      devices:
        results:
        - device: gpu-0
          driver: gpu.example.com
          pool: tsmtma4q
          request: gpu
      nodeSelector:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - tsmtma4q
    reservedFor:
    - name: b
      resource: pods
      uid: 9ed28570-dc86-443b-b9b0-dbc78930c594
kind: List
