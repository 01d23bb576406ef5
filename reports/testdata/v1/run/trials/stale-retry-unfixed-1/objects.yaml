apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T07:09:50Z"
    labels:
      kubernetes.io/metadata.name: t54lcu9f
    name: t54lcu9f
    resourceVersion: "453"
    uid: 990ddd17-3f54-4f69-b543-37e968308a63
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: ResourceFlavor
  metadata:
    creationTimestamp: "2026-12-25T07:09:50Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: t54lcu9f
    resourceVersion: "454"
    uid: 57458b7f-8583-4ded-b75c-d46e18b6a0c4
  spec: {}
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: ProvisioningRequestConfig
  metadata:
    creationTimestamp: "2026-12-25T07:09:50Z"
    generation: 1
    name: t54lcu9f
    resourceVersion: "455"
    uid: 743e7a31-77ac-4326-8793-1ac4367b8738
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
    creationTimestamp: "2026-12-25T07:09:50Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: t54lcu9f
    resourceVersion: "461"
    uid: 12a3babd-0dda-40df-ab24-c828d512af04
  spec:
    controllerName: kueue.x-k8s.io/provisioning-request
    parameters:
      apiGroup: kueue.x-k8s.io
      kind: ProvisioningRequestConfig
      name: t54lcu9f
    retryDelayMinutes: 15
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T07:09:51Z"
      message: The admission check is active
      observedGeneration: 1
      reason: Active
      status: "True"
      type: Active
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: ClusterQueue
  metadata:
    creationTimestamp: "2026-12-25T07:09:51Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    name: t54lcu9f
    resourceVersion: "490"
    uid: 34d90266-a8f4-4b55-9e1f-5d05ef718b8f
  spec:
    admissionChecksStrategy:
      admissionChecks:
      - name: t54lcu9f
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
      - name: t54lcu9f
        resources:
        - name: nvidia.com/gpu
          nominalQuota: "8"
    stopPolicy: None
  status:
    admittedWorkloads: 0
    conditions:
    - lastTransitionTime: "2026-12-25T07:09:51Z"
      message: Can admit new workloads
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Active
    flavorsReservation:
    - name: t54lcu9f
      resources:
      - borrowed: "0"
        name: nvidia.com/gpu
        total: "0"
    flavorsUsage:
    - name: t54lcu9f
      resources:
      - borrowed: "0"
        name: nvidia.com/gpu
        total: "0"
    pendingWorkloads: 1
    reservingWorkloads: 0
- apiVersion: kueue.x-k8s.io/v1beta1
  kind: LocalQueue
  metadata:
    creationTimestamp: "2026-12-25T07:09:51Z"
    generation: 1
    name: gpus
    namespace: t54lcu9f
    resourceVersion: "486"
    uid: c8fd6b84-dc91-45fe-8347-47f4eed59b55
  spec:
    clusterQueue: t54lcu9f
    stopPolicy: None
  status:
    admittedWorkloads: 0
    conditions:
    - lastTransitionTime: "2026-12-25T07:09:51Z"
      message: Can submit new workloads to localQueue
      observedGeneration: 1
      reason: Ready
      status: "True"
      type: Active
    flavorUsage:
    - name: t54lcu9f
      resources:
      - name: nvidia.com/gpu
        total: "0"
    flavors:
    - name: t54lcu9f
      resources:
      - nvidia.com/gpu
    flavorsReservation:
    - name: t54lcu9f
      resources:
      - name: nvidia.com/gpu
        total: "0"
    pendingWorkloads: 1
    reservingWorkloads: 0
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-25T07:09:51Z"
    generation: 1
    labels:
      kueue.x-k8s.io/queue-name: gpus
    name: train
    namespace: t54lcu9f
    resourceVersion: "465"
    uid: 82b0656b-84b4-405a-9870-f34c0156c77b
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 82b0656b-84b4-405a-9870-f34c0156c77b
    suspend: true
    template:
      metadata:
        labels:
          batch.kubernetes.io/controller-uid: 82b0656b-84b4-405a-9870-f34c0156c77b
          batch.kubernetes.io/job-name: train
          controller-uid: 82b0656b-84b4-405a-9870-f34c0156c77b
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
    creationTimestamp: "2026-12-25T07:09:51Z"
    finalizers:
    - kueue.x-k8s.io/resource-in-use
    generation: 1
    labels:
      kueue.x-k8s.io/job-uid: 82b0656b-84b4-405a-9870-f34c0156c77b
    name: job-train-017ac
    namespace: t54lcu9f
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: train
      uid: 82b0656b-84b4-405a-9870-f34c0156c77b
    resourceVersion: "488"
    uid: 8f219ac9-c983-479f-aa0c-896a90d39e6c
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
    - lastTransitionTime: "2026-12-25T07:09:51Z"
      message: 'Retrying after failure: the node pool is at its largest'
      name: t54lcu9f
      state: Retry
    conditions:
    - lastTransitionTime: "2026-12-25T07:09:54Z"
      message: The workload has failed admission checks
      observedGeneration: 1
      reason: Pending
      status: "False"
      type: QuotaReserved
    - lastTransitionTime: "2026-12-25T07:09:53Z"
      message: At least one admission check is false
      observedGeneration: 1
      reason: AdmissionCheck
      status: "True"
      type: Evicted
    - lastTransitionTime: "2026-12-25T07:09:55Z"
      message: The workload backoff was finished
      observedGeneration: 1
      reason: BackoffFinished
      status: "True"
      type: Requeued
    requeueState:
      count: 1
      requeueAt: "2026-12-25T07:09:55Z"
    resourceRequests:
    - name: main
      resources:
        nvidia.com/gpu: "4"
    schedulingStats:
      evictions:
      - count: 1
        reason: AdmissionCheck
        underlyingCause: ""
- apiVersion: v1
  kind: PodTemplate
  metadata:
    creationTimestamp: "2026-12-25T07:09:52Z"
    generation: 1
    labels:
      kueue.x-k8s.io/managed: "true"
    name: ppt-job-train-017ac-t54lcu9f-1-main
    namespace: t54lcu9f
    ownerReferences:
    - apiVersion: autoscaling.x-k8s.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: ProvisioningRequest
      name: job-train-017ac-t54lcu9f-1
      uid: 5ec747e3-5e75-484c-9751-b3bf8276c455
    resourceVersion: "474"
    uid: 3b06300a-757b-4afe-81f1-72887342c1b7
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
- apiVersion: autoscaling.x-k8s.io/v1
  kind: ProvisioningRequest
  metadata:
    annotations:
      wedge-k8s.github.io/touched: "1798182593685943756"
    creationTimestamp: "2026-12-25T07:09:52Z"
    generation: 1
    labels:
      kueue.x-k8s.io/managed: "true"
    name: job-train-017ac-t54lcu9f-1
    namespace: t54lcu9f
    ownerReferences:
    - apiVersion: kueue.x-k8s.io/v1beta1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: job-train-017ac
      uid: 8f219ac9-c983-479f-aa0c-896a90d39e6c
    resourceVersion: "479"
    uid: 5ec747e3-5e75-484c-9751-b3bf8276c455
  spec:
    parameters: {}
    podSets:
    - count: 1
      podTemplateRef:
        name: ppt-job-train-017ac-t54lcu9f-1-main
    provisioningClassName: queued-provisioning.example.com
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T07:09:52Z"
      message: the node pool is at its largest
      reason: OutOfResources
      status: "True"
      type: Failed
kind: List
