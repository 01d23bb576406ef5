apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T07:08:02Z"
    labels:
      kubernetes.io/metadata.name: tjt1497p
    name: tjt1497p
    resourceVersion: "205"
    uid: 7cf3b65d-576c-4681-b4ad-6f41a8a97487
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      volumes.kubernetes.io/controller-managed-attach-detach: "true"
    creationTimestamp: "2026-12-25T07:08:08Z"
    labels:
      beta.kubernetes.io/arch: amd64
      beta.kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: tjt1497p
      kubernetes.io/os: linux
    name: tjt1497p
    resourceVersion: "2171"
    uid: 862378ce-b8a0-4aaf-b936-d93d1a26e43f
  spec: {}
  status:
    addresses:
    - address: 192.0.2.10
      type: InternalIP
    - address: tjt1497p
      type: Hostname
    allocatable:
      cpu: "2"
      hugepages-1Gi: "0"
      hugepages-2Mi: "0"
      memory: 24683716Ki
      nvidia.com/mig-1g.6gb: "8"
      pods: "110"
    capacity:
      cpu: "2"
      hugepages-1Gi: "0"
      hugepages-2Mi: "0"
      memory: 24683716Ki
      nvidia.com/mig-1g.6gb: "8"
      pods: "110"
    conditions:
    - lastHeartbeatTime: "2026-12-25T07:08:31Z"
      lastTransitionTime: "2026-12-25T07:08:08Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastHeartbeatTime: "2026-12-25T07:08:31Z"
      lastTransitionTime: "2026-12-25T07:08:08Z"
      message: kubelet has no disk pressure
      reason: KubeletHasNoDiskPressure
      status: "False"
      type: DiskPressure
    - lastHeartbeatTime: "2026-12-25T07:08:31Z"
      lastTransitionTime: "2026-12-25T07:08:08Z"
      message: kubelet has sufficient PID available
      reason: KubeletHasSufficientPID
      status: "False"
      type: PIDPressure
    - lastHeartbeatTime: "2026-12-25T07:08:31Z"
      lastTransitionTime: "2026-12-25T07:08:10Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 10250
    nodeInfo:
      architecture: amd64
      bootID: 2d04be3c-d315-4859-ad2d-b84a23c59ca6
      containerRuntimeVersion: fake://1.0.0
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: v1.34.3
      machineID: ""
      operatingSystem: linux
      osImage: Debian GNU/Linux 12 (bookworm)
      systemUUID: ""
- apiVersion: storage.k8s.io/v1
  kind: CSINode
  metadata:
    annotations:
      storage.alpha.kubernetes.io/migrated-plugins: kubernetes.io/aws-ebs,kubernetes.io/azure-disk,kubernetes.io/azure-file,kubernetes.io/cinder,kubernetes.io/gce-pd,kubernetes.io/portworx-volume,kubernetes.io/vsphere-volume
    creationTimestamp: "2026-12-25T07:08:09Z"
    name: tjt1497p
    ownerReferences:
    - apiVersion: v1
      kind: Node
      name: tjt1497p
      uid: 862378ce-b8a0-4aaf-b936-d93d1a26e43f
    resourceVersion: "366"
    uid: ec5f58e5-0b7c-4309-ac22-a6436b8dcbd4
  spec:
    drivers: null
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
    creationTimestamp: "2026-12-25T07:08:10Z"
    generation: 1
    name: agent
    namespace: tjt1497p
    resourceVersion: "2166"
    uid: e7e82d48-2816-4691-aff2-d4622dbfb09f
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: agent
    template:
      metadata:
        labels:
          app: agent
      spec:
        automountServiceAccountToken: false
        containers:
        - image: registry.invalid/idle:1
          imagePullPolicy: IfNotPresent
          name: agent
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/hostname: tjt1497p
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
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-25T07:08:10Z"
    generation: 2
    name: server
    namespace: tjt1497p
    resourceVersion: "4734"
    uid: da3deb97-96bd-4a6e-9768-e860df1ec88f
  spec:
    progressDeadlineSeconds: 600
    replicas: 8
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: server
    strategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 100%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
        labels:
          app: server
      spec:
        automountServiceAccountToken: false
        containers:
        - image: registry.invalid/idle:1
          imagePullPolicy: IfNotPresent
          name: server
          resources:
            limits:
              nvidia.com/mig-1g.6gb: "1"
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/hostname: tjt1497p
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 8
    conditions:
    - lastTransitionTime: "2026-12-25T07:08:11Z"
      lastUpdateTime: "2026-12-25T07:08:11Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T07:08:11Z"
      lastUpdateTime: "2026-12-25T07:09:33Z"
      message: ReplicaSet "server-5cd6f598cf" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 8
    replicas: 8
    updatedReplicas: 8
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          labels:
            app: agent
        spec:
          automountServiceAccountToken: false
          containers:
          - image: registry.invalid/idle:1
            imagePullPolicy: IfNotPresent
            name: agent
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          nodeSelector:
            kubernetes.io/hostname: tjt1497p
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  kind: ControllerRevision
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
    creationTimestamp: "2026-12-25T07:08:10Z"
    labels:
      app: agent
      controller-revision-hash: 7445dc66f6
    name: agent-7445dc66f6
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: agent
      uid: e7e82d48-2816-4691-aff2-d4622dbfb09f
    resourceVersion: "500"
    uid: e9b953d9-5c71-4bd2-b10f-b94a9e26275d
  revision: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "8"
      deployment.kubernetes.io/max-replicas: "8"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T07:08:11Z"
    generation: 2
    labels:
      app: server
      pod-template-hash: 7b9989c4b8
    name: server-7b9989c4b8
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: server
      uid: da3deb97-96bd-4a6e-9768-e860df1ec88f
    resourceVersion: "3384"
    uid: acafb1e3-2335-41fa-bd2b-aeabc94d199f
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: server
        pod-template-hash: 7b9989c4b8
    template:
      metadata:
        labels:
          app: server
          pod-template-hash: 7b9989c4b8
      spec:
        automountServiceAccountToken: false
        containers:
        - image: registry.invalid/idle:1
          imagePullPolicy: IfNotPresent
          name: server
          resources:
            limits:
              nvidia.com/mig-1g.6gb: "1"
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/hostname: tjt1497p
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    observedGeneration: 2
    replicas: 0
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:08:11Z"
    generateName: agent-
    generation: 1
    labels:
      app: agent
      controller-revision-hash: 7445dc66f6
      pod-template-generation: "1"
    name: agent-zwrgx
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: agent
      uid: e7e82d48-2816-4691-aff2-d4622dbfb09f
    resourceVersion: "2143"
    uid: 696205e5-0f27-49c3-8467-c865e90f5abd
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - tjt1497p
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: agent
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      lastTransitionTime: "2026-12-25T07:08:25Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:12Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:25Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:25Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:11Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: fake://9cee36d1659481a3485edf527ffb9351
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState:
        terminated:
          containerID: fake://5090bda76c511375b651fa887c0f2303
          exitCode: 255
          finishedAt: "2026-12-25T07:08:20Z"
          reason: Unknown
          startedAt: "2026-12-25T07:08:12Z"
      name: agent
      ready: true
      resources: {}
      restartCount: 1
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:08:24Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.11
    podIPs:
    - ip: 10.244.0.11
    qosClass: BestEffort
    startTime: "2026-12-25T07:08:12Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:08:11Z"
    generateName: server-7b9989c4b8-
    generation: 1
    labels:
      app: server
      pod-template-hash: 7b9989c4b8
    name: server-7b9989c4b8-gp677
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-7b9989c4b8
      uid: acafb1e3-2335-41fa-bd2b-aeabc94d199f
    resourceVersion: "1637"
    uid: ac859610-01b6-4f44-bbbc-8c2a4aa67341
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    message: 'Pod was rejected: Allocate failed due to no healthy devices present;
      cannot allocate unhealthy devices nvidia.com/mig-1g.6gb, which is unexpected'
    observedGeneration: 1
    phase: Failed
    qosClass: BestEffort
    reason: UnexpectedAdmissionError
    startTime: "2026-12-25T07:08:12Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:08:12Z"
    generateName: server-7b9989c4b8-
    generation: 1
    labels:
      app: server
      pod-template-hash: 7b9989c4b8
    name: server-7b9989c4b8-rl7vr
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-7b9989c4b8
      uid: acafb1e3-2335-41fa-bd2b-aeabc94d199f
    resourceVersion: "1690"
    uid: da8545f6-a7b9-4b78-b6e9-f79f37cf40ca
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    message: 'Pod was rejected: Allocate failed due to no healthy devices present;
      cannot allocate unhealthy devices nvidia.com/mig-1g.6gb, which is unexpected'
    observedGeneration: 1
    phase: Failed
    qosClass: BestEffort
    reason: UnexpectedAdmissionError
    startTime: "2026-12-25T07:08:12Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:08:12Z"
    generateName: server-7b9989c4b8-
    generation: 1
    labels:
      app: server
      pod-template-hash: 7b9989c4b8
    name: server-7b9989c4b8-tfjwk
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-7b9989c4b8
      uid: acafb1e3-2335-41fa-bd2b-aeabc94d199f
    resourceVersion: "1758"
    uid: 1c458b1f-71e0-4151-b97a-bc89e054ee16
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    message: 'Pod was rejected: Allocate failed due to no healthy devices present;
      cannot allocate unhealthy devices nvidia.com/mig-1g.6gb, which is unexpected'
    observedGeneration: 1
    phase: Failed
    qosClass: BestEffort
    reason: UnexpectedAdmissionError
    startTime: "2026-12-25T07:08:12Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:08:12Z"
    generateName: server-7b9989c4b8-
    generation: 1
    labels:
      app: server
      pod-template-hash: 7b9989c4b8
    name: server-7b9989c4b8-4bp5r
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-7b9989c4b8
      uid: acafb1e3-2335-41fa-bd2b-aeabc94d199f
    resourceVersion: "1959"
    uid: e827c48e-a9cf-4f45-828e-febf9ea5ee9e
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    message: 'Pod was rejected: Allocate failed due to no healthy devices present;
      cannot allocate unhealthy devices nvidia.com/mig-1g.6gb, which is unexpected'
    observedGeneration: 1
    phase: Failed
    qosClass: BestEffort
    reason: UnexpectedAdmissionError
    startTime: "2026-12-25T07:08:13Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:08:12Z"
    generateName: server-7b9989c4b8-
    generation: 1
    labels:
      app: server
      pod-template-hash: 7b9989c4b8
    name: server-7b9989c4b8-vcft8
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-7b9989c4b8
      uid: acafb1e3-2335-41fa-bd2b-aeabc94d199f
    resourceVersion: "1885"
    uid: 592a39a2-5b37-40d5-8fb3-32c7c3b02b13
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    message: 'Pod was rejected: Allocate failed due to no healthy devices present;
      cannot allocate unhealthy devices nvidia.com/mig-1g.6gb, which is unexpected'
    observedGeneration: 1
    phase: Failed
    qosClass: BestEffort
    reason: UnexpectedAdmissionError
    startTime: "2026-12-25T07:08:13Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:08:12Z"
    generateName: server-7b9989c4b8-
    generation: 1
    labels:
      app: server
      pod-template-hash: 7b9989c4b8
    name: server-7b9989c4b8-brllh
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-7b9989c4b8
      uid: acafb1e3-2335-41fa-bd2b-aeabc94d199f
    resourceVersion: "2011"
    uid: add15c23-3954-4d81-a3b2-d75f1a4a8162
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    message: 'Pod was rejected: Allocate failed due to no healthy devices present;
      cannot allocate unhealthy devices nvidia.com/mig-1g.6gb, which is unexpected'
    observedGeneration: 1
    phase: Failed
    qosClass: BestEffort
    reason: UnexpectedAdmissionError
    startTime: "2026-12-25T07:08:13Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:08:12Z"
    generateName: server-7b9989c4b8-
    generation: 1
    labels:
      app: server
      pod-template-hash: 7b9989c4b8
    name: server-7b9989c4b8-9h9nv
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-7b9989c4b8
      uid: acafb1e3-2335-41fa-bd2b-aeabc94d199f
    resourceVersion: "1808"
    uid: 84f0a598-7b8a-4e10-bec5-c9f2b7f3708a
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    message: 'Pod was rejected: Allocate failed due to no healthy devices present;
      cannot allocate unhealthy devices nvidia.com/mig-1g.6gb, which is unexpected'
    observedGeneration: 1
    phase: Failed
    qosClass: BestEffort
    reason: UnexpectedAdmissionError
    startTime: "2026-12-25T07:08:13Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:08:12Z"
    generateName: server-7b9989c4b8-
    generation: 1
    labels:
      app: server
      pod-template-hash: 7b9989c4b8
    name: server-7b9989c4b8-htxkx
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-7b9989c4b8
      uid: acafb1e3-2335-41fa-bd2b-aeabc94d199f
    resourceVersion: "1853"
    uid: 09cf6a7c-028a-4033-ae2f-c80a16451677
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    message: 'Pod was rejected: Allocate failed due to no healthy devices present;
      cannot allocate unhealthy devices nvidia.com/mig-1g.6gb, which is unexpected'
    observedGeneration: 1
    phase: Failed
    qosClass: BestEffort
    reason: UnexpectedAdmissionError
    startTime: "2026-12-25T07:08:13Z"
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "8"
      deployment.kubernetes.io/max-replicas: "8"
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-25T07:08:44Z"
    generation: 2
    labels:
      app: server
      pod-template-hash: 5cd6f598cf
    name: server-5cd6f598cf
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: server
      uid: da3deb97-96bd-4a6e-9768-e860df1ec88f
    resourceVersion: "4713"
    uid: f75cd1a5-15c1-471b-8fc9-40d9242385f1
  spec:
    replicas: 8
    selector:
      matchLabels:
        app: server
        pod-template-hash: 5cd6f598cf
    template:
      metadata:
        annotations:
          kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
        labels:
          app: server
          pod-template-hash: 5cd6f598cf
      spec:
        automountServiceAccountToken: false
        containers:
        - image: registry.invalid/idle:1
          imagePullPolicy: IfNotPresent
          name: server
          resources:
            limits:
              nvidia.com/mig-1g.6gb: "1"
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/hostname: tjt1497p
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 8
    fullyLabeledReplicas: 8
    observedGeneration: 2
    readyReplicas: 8
    replicas: 8
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
    creationTimestamp: "2026-12-25T07:08:47Z"
    generateName: server-5cd6f598cf-
    generation: 1
    labels:
      app: server
      pod-template-hash: 5cd6f598cf
    name: server-5cd6f598cf-rn8nz
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-5cd6f598cf
      uid: f75cd1a5-15c1-471b-8fc9-40d9242385f1
    resourceVersion: "4121"
    uid: 83d5acce-a546-4237-a0f9-6a47a7020856
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:51Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:50Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:51Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:51Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:50Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://0f41f7172c551f0a979f6e2723abd783
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState: {}
      name: server
      ready: true
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:08:51Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.20
    podIPs:
    - ip: 10.244.0.20
    qosClass: BestEffort
    startTime: "2026-12-25T07:08:50Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
    creationTimestamp: "2026-12-25T07:08:48Z"
    generateName: server-5cd6f598cf-
    generation: 1
    labels:
      app: server
      pod-template-hash: 5cd6f598cf
    name: server-5cd6f598cf-tdbw5
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-5cd6f598cf
      uid: f75cd1a5-15c1-471b-8fc9-40d9242385f1
    resourceVersion: "4551"
    uid: 24abe28c-8d37-4a73-a281-bce9a9ccc5b0
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:53Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:52Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:53Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:53Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:51Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://e201f1d32308d48910fa520caa3d98ad
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState: {}
      name: server
      ready: true
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:08:52Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.21
    podIPs:
    - ip: 10.244.0.21
    qosClass: BestEffort
    startTime: "2026-12-25T07:08:52Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
    creationTimestamp: "2026-12-25T07:08:48Z"
    generateName: server-5cd6f598cf-
    generation: 1
    labels:
      app: server
      pod-template-hash: 5cd6f598cf
    name: server-5cd6f598cf-6kr4v
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-5cd6f598cf
      uid: f75cd1a5-15c1-471b-8fc9-40d9242385f1
    resourceVersion: "4584"
    uid: 5554e1b9-d776-4e3e-8292-0682a0965c51
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:54Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:53Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:54Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:54Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:51Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://002f729211651270e94ee24a3e0919f6
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState: {}
      name: server
      ready: true
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:08:53Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.22
    podIPs:
    - ip: 10.244.0.22
    qosClass: BestEffort
    startTime: "2026-12-25T07:08:53Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
    creationTimestamp: "2026-12-25T07:08:49Z"
    generateName: server-5cd6f598cf-
    generation: 1
    labels:
      app: server
      pod-template-hash: 5cd6f598cf
    name: server-5cd6f598cf-xdzld
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-5cd6f598cf
      uid: f75cd1a5-15c1-471b-8fc9-40d9242385f1
    resourceVersion: "4275"
    uid: 555ef3a6-5438-4184-90dc-db00d50cd547
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:57Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:55Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:57Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:57Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:54Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://7a553a9f1621fcfea23b071a2ace2ac4
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState: {}
      name: server
      ready: true
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:08:55Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.24
    podIPs:
    - ip: 10.244.0.24
    qosClass: BestEffort
    startTime: "2026-12-25T07:08:55Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
    creationTimestamp: "2026-12-25T07:08:49Z"
    generateName: server-5cd6f598cf-
    generation: 1
    labels:
      app: server
      pod-template-hash: 5cd6f598cf
    name: server-5cd6f598cf-jwdwp
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-5cd6f598cf
      uid: f75cd1a5-15c1-471b-8fc9-40d9242385f1
    resourceVersion: "4449"
    uid: fdb79a1f-0d0e-499c-b63c-0041b0be9635
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:00Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:58Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:00Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:00Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:57Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://b558efd7a26517b7770a846c3260d75f
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState: {}
      name: server
      ready: true
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:08:59Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.25
    podIPs:
    - ip: 10.244.0.25
    qosClass: BestEffort
    startTime: "2026-12-25T07:08:58Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
    creationTimestamp: "2026-12-25T07:08:49Z"
    generateName: server-5cd6f598cf-
    generation: 1
    labels:
      app: server
      pod-template-hash: 5cd6f598cf
    name: server-5cd6f598cf-p7qxw
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-5cd6f598cf
      uid: f75cd1a5-15c1-471b-8fc9-40d9242385f1
    resourceVersion: "4691"
    uid: 06065e04-2c9e-43eb-a98a-1dc7f9f32559
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:09Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:08Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:09Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:09Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:07Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://99cf2f79adc75a3c605128a4f717bf72
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState: {}
      name: server
      ready: true
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:09:08Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.27
    podIPs:
    - ip: 10.244.0.27
    qosClass: BestEffort
    startTime: "2026-12-25T07:09:08Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
    creationTimestamp: "2026-12-25T07:08:49Z"
    generateName: server-5cd6f598cf-
    generation: 1
    labels:
      app: server
      pod-template-hash: 5cd6f598cf
    name: server-5cd6f598cf-grhkx
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-5cd6f598cf
      uid: f75cd1a5-15c1-471b-8fc9-40d9242385f1
    resourceVersion: "4651"
    uid: 923bd39b-cb3e-4cab-ab46-3b44213dc4f7
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:02Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:01Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:02Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:02Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:09:01Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://2028730d17c9ccf8d73704c191743f41
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState: {}
      name: server
      ready: true
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:09:02Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.26
    podIPs:
    - ip: 10.244.0.26
    qosClass: BestEffort
    startTime: "2026-12-25T07:09:01Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:08:43Z"
    creationTimestamp: "2026-12-25T07:08:49Z"
    generateName: server-5cd6f598cf-
    generation: 1
    labels:
      app: server
      pod-template-hash: 5cd6f598cf
    name: server-5cd6f598cf-2z64k
    namespace: tjt1497p
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-5cd6f598cf
      uid: f75cd1a5-15c1-471b-8fc9-40d9242385f1
    resourceVersion: "4201"
    uid: ca6599d2-4b05-47f3-9501-5a7f6c139469
  spec:
    automountServiceAccountToken: false
    containers:
    - image: registry.invalid/idle:1
      imagePullPolicy: IfNotPresent
      name: server
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: tjt1497p
    nodeSelector:
      kubernetes.io/hostname: tjt1497p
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
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:57Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:55Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:57Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:57Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:08:54Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://3e3d3a8a17507c2f43e6ff3fc5865fdc
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState: {}
      name: server
      ready: true
      resources:
        limits:
          nvidia.com/mig-1g.6gb: "1"
        requests:
          nvidia.com/mig-1g.6gb: "1"
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:08:55Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.23
    podIPs:
    - ip: 10.244.0.23
    qosClass: BestEffort
    startTime: "2026-12-25T07:08:55Z"
kind: List
