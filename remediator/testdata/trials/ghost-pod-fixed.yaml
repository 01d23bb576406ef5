apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T07:12:10Z"
    labels:
      kubernetes.io/metadata.name: tf8kh6cr
    name: tf8kh6cr
    resourceVersion: "202"
    uid: dd4ba69b-924b-4ccf-b9a3-eaed3fe453ea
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
    creationTimestamp: "2026-12-25T07:12:26Z"
    labels:
      beta.kubernetes.io/arch: amd64
      beta.kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: tf8kh6cr
      kubernetes.io/os: linux
    name: tf8kh6cr
    resourceVersion: "1264"
    uid: 85b26b87-4fac-466d-995d-8cc63dbd65e6
  spec: {}
  status:
    addresses:
    - address: 192.0.2.10
      type: InternalIP
    - address: tf8kh6cr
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
    - lastHeartbeatTime: "2026-12-25T07:13:08Z"
      lastTransitionTime: "2026-12-25T07:12:26Z"
      message: kubelet has sufficient memory available
      reason: KubeletHasSufficientMemory
      status: "False"
      type: MemoryPressure
    - lastHeartbeatTime: "2026-12-25T07:13:08Z"
      lastTransitionTime: "2026-12-25T07:12:26Z"
      message: kubelet has no disk pressure
      reason: KubeletHasNoDiskPressure
      status: "False"
      type: DiskPressure
    - lastHeartbeatTime: "2026-12-25T07:13:08Z"
      lastTransitionTime: "2026-12-25T07:12:26Z"
      message: kubelet has sufficient PID available
      reason: KubeletHasSufficientPID
      status: "False"
      type: PIDPressure
    - lastHeartbeatTime: "2026-12-25T07:13:08Z"
      lastTransitionTime: "2026-12-25T07:13:06Z"
      message: kubelet is posting ready status
      reason: KubeletReady
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 10250
    nodeInfo:
      architecture: amd64
      bootID: 61d51ef1-cd0f-40b4-8cd0-64c1c8c7470a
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
    creationTimestamp: "2026-12-25T07:12:28Z"
    name: tf8kh6cr
    ownerReferences:
    - apiVersion: v1
      kind: Node
      name: tf8kh6cr
      uid: 85b26b87-4fac-466d-995d-8cc63dbd65e6
    resourceVersion: "372"
    uid: b0830fab-2287-4d1d-bb01-1d22b2246402
  spec:
    drivers: null
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
    creationTimestamp: "2026-12-25T07:12:29Z"
    generation: 1
    name: agent
    namespace: tf8kh6cr
    resourceVersion: "1248"
    uid: 8c290dca-1b9f-4da6-994f-38f5412797fe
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
          kubernetes.io/hostname: tf8kh6cr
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
    creationTimestamp: "2026-12-25T07:12:31Z"
    generation: 2
    name: server
    namespace: tf8kh6cr
    resourceVersion: "1887"
    uid: 3655f259-f25e-49f9-b7b4-6f87f2b36062
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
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
          kubectl.kubernetes.io/restartedAt: "2026-12-25T07:13:15Z"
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
          kubernetes.io/hostname: tf8kh6cr
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-25T07:12:35Z"
      lastUpdateTime: "2026-12-25T07:12:35Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T07:12:33Z"
      lastUpdateTime: "2026-12-25T07:13:26Z"
      message: ReplicaSet "server-6cb5f48b75" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "2"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T07:12:32Z"
    generation: 2
    labels:
      app: server
      pod-template-hash: 7dcb9db8f9
    name: server-7dcb9db8f9
    namespace: tf8kh6cr
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: server
      uid: 3655f259-f25e-49f9-b7b4-6f87f2b36062
    resourceVersion: "1598"
    uid: 8b63d88a-55a4-4dc7-a046-b46a95c1dbc8
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: server
        pod-template-hash: 7dcb9db8f9
    template:
      metadata:
        labels:
          app: server
          pod-template-hash: 7dcb9db8f9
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
          kubernetes.io/hostname: tf8kh6cr
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    observedGeneration: 2
    replicas: 0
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
            kubernetes.io/hostname: tf8kh6cr
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  kind: ControllerRevision
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
    creationTimestamp: "2026-12-25T07:12:36Z"
    labels:
      app: agent
      controller-revision-hash: 6dc9f686c9
    name: agent-6dc9f686c9
    namespace: tf8kh6cr
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: agent
      uid: 8c290dca-1b9f-4da6-994f-38f5412797fe
    resourceVersion: "575"
    uid: e50af997-93ff-4da2-bc5b-d90417f70f19
  revision: 1
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T07:12:36Z"
    generateName: agent-
    generation: 1
    labels:
      app: agent
      controller-revision-hash: 6dc9f686c9
      pod-template-generation: "1"
    name: agent-rshb6
    namespace: tf8kh6cr
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: agent
      uid: 8c290dca-1b9f-4da6-994f-38f5412797fe
    resourceVersion: "1229"
    uid: 80f7b42f-ac7d-414a-a022-f6ed0b1e9d75
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - tf8kh6cr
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
    nodeName: tf8kh6cr
    nodeSelector:
      kubernetes.io/hostname: tf8kh6cr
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
      lastTransitionTime: "2026-12-25T07:13:06Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:12:38Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:06Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:06Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:12:37Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: fake://3bf674833ab9f8e9dbaafc764e37fc36
      image: registry.invalid/idle:1
      imageID: registry.invalid/idle:1
      lastState:
        terminated:
          containerID: fake://74137dfb5ec40830712487dbb1e03230
          exitCode: 255
          finishedAt: "2026-12-25T07:13:01Z"
          reason: Unknown
          startedAt: "2026-12-25T07:12:38Z"
      name: agent
      ready: true
      resources: {}
      restartCount: 1
      started: true
      state:
        running:
          startedAt: "2026-12-25T07:13:05Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.5
    podIPs:
    - ip: 10.244.0.5
    qosClass: BestEffort
    startTime: "2026-12-25T07:12:38Z"
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "2"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-25T07:13:16Z"
    generation: 2
    labels:
      app: server
      pod-template-hash: 6cb5f48b75
    name: server-6cb5f48b75
    namespace: tf8kh6cr
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: server
      uid: 3655f259-f25e-49f9-b7b4-6f87f2b36062
    resourceVersion: "1875"
    uid: 28a4dc8c-8de0-4c1d-a76c-23d263da8e45
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: server
        pod-template-hash: 6cb5f48b75
    template:
      metadata:
        annotations:
          kubectl.kubernetes.io/restartedAt: "2026-12-25T07:13:15Z"
        labels:
          app: server
          pod-template-hash: 6cb5f48b75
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
          kubernetes.io/hostname: tf8kh6cr
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 2
    fullyLabeledReplicas: 2
    observedGeneration: 2
    readyReplicas: 2
    replicas: 2
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:13:15Z"
    creationTimestamp: "2026-12-25T07:13:21Z"
    generateName: server-6cb5f48b75-
    generation: 1
    labels:
      app: server
      pod-template-hash: 6cb5f48b75
    name: server-6cb5f48b75-6qmql
    namespace: tf8kh6cr
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-6cb5f48b75
      uid: 28a4dc8c-8de0-4c1d-a76c-23d263da8e45
    resourceVersion: "1830"
    uid: c93fc743-bf68-4da7-8078-3f72ba8da059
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
    nodeName: tf8kh6cr
    nodeSelector:
      kubernetes.io/hostname: tf8kh6cr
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
      lastTransitionTime: "2026-12-25T07:13:23Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:23Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:23Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:23Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:23Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://e3523382f3e468a22c6351eaa0b98a21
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
          startedAt: "2026-12-25T07:13:23Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.8
    podIPs:
    - ip: 10.244.0.8
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:23Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      kubectl.kubernetes.io/restartedAt: "2026-12-25T07:13:15Z"
    creationTimestamp: "2026-12-25T07:13:22Z"
    generateName: server-6cb5f48b75-
    generation: 1
    labels:
      app: server
      pod-template-hash: 6cb5f48b75
    name: server-6cb5f48b75-vtqbq
    namespace: tf8kh6cr
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: server-6cb5f48b75
      uid: 28a4dc8c-8de0-4c1d-a76c-23d263da8e45
    resourceVersion: "1850"
    uid: 50693a96-6366-4a5e-a6c5-396c0031372f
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
    nodeName: tf8kh6cr
    nodeSelector:
      kubernetes.io/hostname: tf8kh6cr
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
      lastTransitionTime: "2026-12-25T07:13:24Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:24Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:24Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:24Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T07:13:23Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - allocatedResources:
        nvidia.com/mig-1g.6gb: "1"
      containerID: fake://88e31ea9cea7e286770ab3327c0e4ab4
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
          startedAt: "2026-12-25T07:13:24Z"
    hostIP: 192.0.2.10
    hostIPs:
    - ip: 192.0.2.10
    observedGeneration: 1
    phase: Running
    podIP: 10.244.0.9
    podIPs:
    - ip: 10.244.0.9
    qosClass: BestEffort
    startTime: "2026-12-25T07:13:24Z"
kind: List
