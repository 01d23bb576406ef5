apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T07:10:06Z"
    labels:
      kubernetes.io/metadata.name: tb4omppk
    name: tb4omppk
    resourceVersion: "414"
    uid: 596af0b5-1773-45c7-96b3-dcd6153509fb
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: ResourceFlavor
  metadata:
    creationTimestamp: "2026-12-25T07:10:06Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: tb4omppk
    resourceVersion: "415"
    uid: 5e9a4c23-4a91-4a52-a78c-15e6903ed2f5
  spec: {}
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: ProvisioningRequestConfig
  metadata:
    creationTimestamp: "2026-12-25T07:10:06Z"
    generation: 1
    name: tb4omppk
    resourceVersion: "416"
    uid: f08ad321-0fd9-4116-95a7-63af4103aed1
  spec:
    managedResources:
    - nvidia.com/gpu
    provisioningClassName: queued-provisioning.example.com
    retryStrategy:
      backoffBaseSeconds: 2
      backoffLimitCount: 15
      backoffMaxSeconds: 60
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: AdmissionCheck
  metadata:
    creationTimestamp: "2026-12-25T07:10:06Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: tb4omppk
    resourceVersion: "421"
    uid: f9aac393-4610-46a6-93fb-88f1785bc4b0
  spec:
    controllerName: kueue.x-k8s.io/provisioning-request
    parameters:
      apiGroup: kueue.x-k8s.io
      kind: ProvisioningRequestConfig
      name: tb4omppk
    retryDelayMinutes: 15
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:06Z"
      message: The admission check is active
      observedGeneration: 1
      reason: Active
      status: "True"
      type: Active
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: ClusterQueue
  metadata:
    creationTimestamp: "2026-12-25T07:10:06Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: tb4omppk
    resourceVersion: "487"
    uid: e2048202-cff4-41c0-8b37-d40ab847ca9f
  spec:
    admissionChecksStrategy:
      admissionChecks:
      - name: tb4omppk
    flavorFungibility:
      whenCanBorrow: Borrow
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
      - name: tb4omppk
        resources:
        - name: nvidia.com/gpu
          nominalQuota: "8"
    stopPolicy: None
  status:
    admittedWorkloads: 0
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:06Z"
      message: Can admit new workloads
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Active
    flavorsReservation:
    - name: tb4omppk
      resources:
      - borrowed: "0"
        name: nvidia.com/gpu
        total: "0"
    flavorsUsage:
    - name: tb4omppk
      resources:
      - borrowed: "0"
        name: nvidia.com/gpu
        total: "0"
    pendingWorkloads: 1
    reservingWorkloads: 0
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: LocalQueue
  metadata:
    creationTimestamp: "2026-12-25T07:10:06Z"
    generation: 1
    name: gpus
    namespace: tb4omppk
    resourceVersion: "486"
    uid: 1840ec35-b2e6-4eae-8710-71c5d1186495
  spec:
    clusterQueue: tb4omppk
    stopPolicy: None
  status:
    admittedWorkloads: 0
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:07Z"
      message: Can submit new workloads to localQueue
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Active
    flavorUsage:
    - name: tb4omppk
      resources:
      - name: nvidia.com/gpu
        total: "0"
    flavors:
    - name: tb4omppk
      resources:
      - nvidia.com/gpu
    flavorsReservation:
    - name: tb4omppk
      resources:
      - name: nvidia.com/gpu
        total: "0"
    pendingWorkloads: 1
    reservingWorkloads: 0
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-25T07:10:07Z"
    generation: 1
    labels:
      kueue.x-k8s.io/queue-name: gpus
    name: train
    namespace: tb4omppk
    resourceVersion: "426"
    uid: de7b1f36-3854-4554-95d6-b5fba7b2d8f8
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: de7b1f36-3854-4554-95d6-b5fba7b2d8f8
    suspend: true
    template:
      metadata:
        labels:
          batch.kubernetes.io/controller-uid: de7b1f36-3854-4554-95d6-b5fba7b2d8f8
          batch.kubernetes.io/job-name: train
          controller-uid: de7b1f36-3854-4554-95d6-b5fba7b2d8f8
          job-name: train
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
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: Workload
  metadata:
    creationTimestamp: "2026-12-25T07:10:07Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    labels:
      kueue.x-k8s.io/job-uid: de7b1f36-3854-4554-95d6-b5fba7b2d8f8
    name: job-train-ea215
    namespace: tb4omppk
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: train
      uid: de7b1f36-3854-4554-95d6-b5fba7b2d8f8
    resourceVersion: "483"
    uid: 3a6f2fe5-0998-4697-81eb-84b5e4718449
  spec:
    active: true
    podSets:
    - count: 1
      name: main
      template:
        metadata: {}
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
    priority: 0
    priorityClassSource: ""
    queueName: gpus
  status:
    admissionChecks:
    - lastTransitionTime: "2026-12-25T07:10:12Z"
      message: 'Retrying after failure: the node pool is at its largest'
      name: tb4omppk
      state: Retry
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:16Z"
      message: The workload has failed admission checks
      observedGeneration: 1
      reason: Pending
      status: "False"
      type: QuotaReserved
    - lastTransitionTime: "2026-12-25T07:10:14Z"
      message: At least one admission check is false
      observedGeneration: 1
      reason: AdmissionCheck
      status: "True"
      type: Evicted
    - lastTransitionTime: "2026-12-25T07:10:17Z"
      message: The workload backoff was finished
      observedGeneration: 1
      reason: BackoffFinished
      status: "True"
      type: Requeued
    requeueState:
      count: 1
      requeueAt: "2026-12-25T07:10:17Z"
    resourceRequests:
    - name: main
      resources:
        nvidia.com/gpu: "4"
    schedulingStats:
      evictions:
      - count: 4
        reason: AdmissionCheck
        underlyingCause: ""
- apiVersion: v1
  kind: PodTemplate
  metadata:
    creationTimestamp: "2026-12-25T07:10:07Z"
    generation: 1
    labels:
      kueue.x-k8s.io/managed: "true"
    name: ppt-job-train-ea215-tb4omppk-1-main
    namespace: tb4omppk
    ownerReferences:
    - apiVersion: autoscaling.x-k8s.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: ProvisioningRequest
      name: job-train-ea215-tb4omppk-1
      uid: fcd768ac-cb26-4aec-8dfa-d8d20818a292
    resourceVersion: "436"
    uid: e28e990e-ae4f-4754-bd07-1314dab0d143
  template:
    metadata: {}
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
    creationTimestamp: "2026-12-25T07:10:09Z"
    generation: 1
    labels:
      kueue.x-k8s.io/managed: "true"
    name: ppt-job-train-ea215-tb4omppk-2-main
    namespace: tb4omppk
    ownerReferences:
    - apiVersion: autoscaling.x-k8s.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: ProvisioningRequest
      name: job-train-ea215-tb4omppk-2
      uid: 145aba21-62f2-4606-9c17-5655dabec8f5
    resourceVersion: "455"
    uid: 72442646-f842-45bc-bf91-e1371608c927
  template:
    metadata: {}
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
- apiVersion: autoscaling.x-k8s.io/v1beta1
  kind: ProvisioningRequest
  metadata:
    creationTimestamp: "2026-12-25T07:10:09Z"
    generation: 1
    labels:
      kueue.x-k8s.io/managed: "true"
    name: job-train-ea215-tb4omppk-2
    namespace: tb4omppk
    ownerReferences:
    - apiVersion: kueue.x-k8s.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: job-train-ea215
      uid: 3a6f2fe5-0998-4697-81eb-84b5e4718449
    resourceVersion: "453"
    uid: 145aba21-62f2-4606-9c17-5655dabec8f5
  spec:
    parameters: {}
    podSets:
    - count: 1
      podTemplateRef:
        name: ppt-job-train-ea215-tb4omppk-2-main
    provisioningClassName: queued-provisioning.example.com
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T07:10:09Z"
      message: the node pool is at its largest
      reason: OutOfResources
      status: "True"
      type: Failed
kind: List
