apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T07:10:41Z"
    labels:
      kubernetes.io/metadata.name: tmvse5rl
    name: tmvse5rl
    resourceVersion: "319"
    uid: c7001534-47ef-4127-a918-14c80d7a9f28
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata:
    creationTimestamp: "2026-12-25T07:10:41Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: tmvse5rl
    resourceVersion: "320"
    uid: 1d5e3b7c-ae92-4de7-b248-3cc4829282e4
  spec: {}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ProvisioningRequestConfig
  metadata:
    creationTimestamp: "2026-12-25T07:10:41Z"
    generation: 1
    name: tmvse5rl
    resourceVersion: "321"
    uid: 1c03bd65-f873-4f59-8e63-070190e6c54c
  spec:
    managedResources:
    - nvidia.com/gpu
    provisioningClassName: queued-provisioning.example.com
    retryStrategy:
      backoffBaseSeconds: 2
      backoffLimitCount: 15
      backoffMaxSeconds: 60
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: AdmissionCheck
  metadata:
    creationTimestamp: "2026-12-25T07:10:41Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: tmvse5rl
    resourceVersion: "325"
    uid: 2908e22e-87bb-4d5f-89ea-d5e1bb276660
  spec:
    controllerName: kueue.x-k8s.io/provisioning-request
    parameters:
      apiGroup: kueue.x-k8s.io
      kind: ProvisioningRequestConfig
      name: tmvse5rl
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:41Z"
      message: The admission check is active
      observedGeneration: 1
      reason: Active
      status: "True"
      type: Active
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata:
    creationTimestamp: "2026-12-25T07:10:41Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: tmvse5rl
    resourceVersion: "370"
    uid: d298a889-fec1-4fff-9b1c-30939d69b6d4
  spec:
    admissionChecksStrategy:
      admissionChecks:
      - name: tmvse5rl
    flavorFungibility:
      whenCanBorrow: MayStopSearch
      whenCanPreempt: TryNextFlavor
    namespaceSelector: {}
    preemption:
      borrowWithinCohort:
        policy: Never
      reclaimWithinCohort: Never
      withinClusterQueue: Never
    queueingStrategy: BestEffortFIFO
    resourceGroups:
    - coveredResources:
      - nvidia.com/gpu
      flavors:
      - name: tmvse5rl
        resources:
        - name: nvidia.com/gpu
          nominalQuota: "8"
    stopPolicy: None
  status:
    admittedWorkloads: 1
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:42Z"
      message: Can admit new workloads
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Active
    flavorsReservation:
    - name: tmvse5rl
      resources:
      - borrowed: "0"
        name: nvidia.com/gpu
        total: "4"
    flavorsUsage:
    - name: tmvse5rl
      resources:
      - borrowed: "0"
        name: nvidia.com/gpu
        total: "4"
    pendingWorkloads: 0
    reservingWorkloads: 1
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata:
    creationTimestamp: "2026-12-25T07:10:42Z"
    generation: 1
    name: gpus
    namespace: tmvse5rl
    resourceVersion: "369"
    uid: f3e6a00e-baed-44fd-9b92-740505107e66
  spec:
    clusterQueue: tmvse5rl
    stopPolicy: None
  status:
    admittedWorkloads: 1
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:42Z"
      message: Can submit new workloads to localQueue
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Active
    flavorsReservation:
    - name: tmvse5rl
      resources:
      - name: nvidia.com/gpu
        total: "4"
    flavorsUsage:
    - name: tmvse5rl
      resources:
      - name: nvidia.com/gpu
        total: "4"
    pendingWorkloads: 0
    reservingWorkloads: 1
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-25T07:10:42Z"
    generation: 2
    labels:
      kueue.x-k8s.io/queue-name: gpus
    name: train
    namespace: tmvse5rl
    resourceVersion: "367"
    uid: c70fef1f-994f-463e-8f66-8acc1d9c4d3c
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: c70fef1f-994f-463e-8f66-8acc1d9c4d3c
    suspend: false
    template:
      metadata:
        annotations:
          autoscaling.x-k8s.io/consume-provisioning-request: job-train-b59fb-tmvse5rl-2
          autoscaling.x-k8s.io/provisioning-class-name: queued-provisioning.example.com
          kueue.x-k8s.io/workload: job-train-b59fb
        labels:
          batch.kubernetes.io/controller-uid: c70fef1f-994f-463e-8f66-8acc1d9c4d3c
          batch.kubernetes.io/job-name: train
          controller-uid: c70fef1f-994f-463e-8f66-8acc1d9c4d3c
          job-name: train
          kueue.x-k8s.io/cluster-queue-name: tmvse5rl
          kueue.x-k8s.io/local-queue-name: gpus
          kueue.x-k8s.io/podset: main
      spec:
        containers:
        - image: example.com/train
          imagePullPolicy: Always
          name: train
          resources:
            limits:
              nvidia.com/gpu: "4"
            requests:
              nvidia.com/gpu: "4"
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status: {}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata:
    creationTimestamp: "2026-12-25T07:10:43Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    labels:
      kueue.x-k8s.io/job-uid: c70fef1f-994f-463e-8f66-8acc1d9c4d3c
    name: job-train-b59fb
    namespace: tmvse5rl
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: train
      uid: c70fef1f-994f-463e-8f66-8acc1d9c4d3c
    resourceVersion: "365"
    uid: a3cc33b4-dfca-4344-a761-562528b3c81e
  spec:
    active: true
    podSets:
    - count: 1
      name: main
      template:
        metadata:
          labels:
            batch.kubernetes.io/job-name: train
        spec:
          containers:
          - image: example.com/train
            imagePullPolicy: Always
            name: train
            resources:
              limits:
                nvidia.com/gpu: "4"
              requests:
                nvidia.com/gpu: "4"
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
      topologyRequest:
        podIndexLabel: batch.kubernetes.io/job-completion-index
    priority: 0
    queueName: gpus
  status:
    admission:
      clusterQueue: tmvse5rl
      podSetAssignments:
      - count: 1
        flavors:
          nvidia.com/gpu: tmvse5rl
        name: main
        resourceUsage:
          nvidia.com/gpu: "4"
    admissionChecks:
    - lastTransitionTime: "2026-12-25T07:10:45Z"
      message: 'Reset to Pending after eviction. Previously: Retry'
      name: tmvse5rl
      podSetUpdates:
      - annotations:
          autoscaling.x-k8s.io/consume-provisioning-request: job-train-b59fb-tmvse5rl-2
          autoscaling.x-k8s.io/provisioning-class-name: queued-provisioning.example.com
        name: main
      requeueAfterSeconds: 2
      retryCount: 1
      state: Ready
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:46Z"
      message: Quota reserved in ClusterQueue tmvse5rl
      observedGeneration: 1
      reason: QuotaReserved
      status: "True"
      type: QuotaReserved
    - lastTransitionTime: "2026-12-25T07:10:46Z"
      message: 'Previously: At least one admission check is false'
      observedGeneration: 1
      reason: QuotaReserved
      status: "False"
      type: Evicted
    - lastTransitionTime: "2026-12-25T07:10:47Z"
      message: The workload is admitted
      observedGeneration: 1
      reason: Admitted
      status: "True"
      type: Admitted
    - lastTransitionTime: "2026-12-25T07:10:46Z"
      message: The workload backoff was finished
      observedGeneration: 1
      reason: BackoffFinished
      status: "True"
      type: Requeued
    schedulingStats:
      evictions:
      - count: 1
        reason: AdmissionCheck
        underlyingCause: ""
- apiVersion: v1
  kind: PodTemplate
  metadata:
    creationTimestamp: "2026-12-25T07:10:43Z"
    generation: 1
    labels:
      kueue.x-k8s.io/managed: "true"
    name: ppt-job-train-b59fb-tmvse5rl-1-main
    namespace: tmvse5rl
    ownerReferences:
    - apiVersion: autoscaling.x-k8s.io/v1
      blockOwnerDeletion: true
      controller: true
      kind: ProvisioningRequest
      name: job-train-b59fb-tmvse5rl-1
      uid: 3d8195e3-e149-45c7-bad8-fbc8e40c2773
    resourceVersion: "339"
    uid: 7f8a7c35-f8b1-434a-a4a0-dbc9c3218dd7
  template:
    metadata:
      labels:
        batch.kubernetes.io/job-name: train
    spec:
      containers:
      - image: example.com/train
        imagePullPolicy: Always
        name: train
        resources:
          limits:
            nvidia.com/gpu: "4"
          requests:
            nvidia.com/gpu: "4"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
- apiVersion: v1
  kind: PodTemplate
  metadata:
    creationTimestamp: "2026-12-25T07:10:47Z"
    generation: 1
    labels:
      kueue.x-k8s.io/managed: "true"
    name: ppt-job-train-b59fb-tmvse5rl-2-main
    namespace: tmvse5rl
    ownerReferences:
    - apiVersion: autoscaling.x-k8s.io/v1
      blockOwnerDeletion: true
      controller: true
      kind: ProvisioningRequest
      name: job-train-b59fb-tmvse5rl-2
      uid: 6fb23a5e-d34b-4c5d-9651-32a91d1df457
    resourceVersion: "362"
    uid: 551b3798-7aee-4828-97bf-5834c9e707ff
  template:
    metadata:
      labels:
        batch.kubernetes.io/job-name: train
    spec:
      containers:
      - image: example.com/train
        imagePullPolicy: Always
        name: train
        resources:
          limits:
            nvidia.com/gpu: "4"
          requests:
            nvidia.com/gpu: "4"
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
- apiVersion: autoscaling.x-k8s.io/v1
  kind: ProvisioningRequest
  metadata:
    creationTimestamp: "2026-12-25T07:10:47Z"
    generation: 1
    labels:
      kueue.x-k8s.io/managed: "true"
    name: job-train-b59fb-tmvse5rl-2
    namespace: tmvse5rl
    ownerReferences:
    - apiVersion: kueue.x-k8s.io/v1beta2
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: job-train-b59fb
      uid: a3cc33b4-dfca-4344-a761-562528b3c81e
    resourceVersion: "361"
    uid: 6fb23a5e-d34b-4c5d-9651-32a91d1df457
  spec:
    parameters: {}
    podSets:
    - count: 1
      podTemplateRef:
        name: ppt-job-train-b59fb-tmvse5rl-2-main
    provisioningClassName: queued-provisioning.example.com
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:47Z"
      message: ""
      reason: Provisioned
      status: "True"
      type: Provisioned
kind: List
