# Stuck states, and waits that are not, for real controllers to get into. Each
# has a namespace, whose name replaces $N. The steps are what users and kubelets
# do: `create` (with a status, if it has one), `await` a text in an object's
# JSON, wait until it is `gone` or its deletion is `refused`, patch a `status`
# (again and again, beside `await`), and `delete`. A kind with no name stands for all of the state's.
- name: a claim that a pod still uses
  steps:
    - create: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    - create:
        apiVersion: v1
        kind: Pod
        metadata: {name: load}
        spec: {nodeName: $N, restartPolicy: Never, containers: &containers [{name: main, image: example.com/main}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
        status: {phase: Succeeded}
    - delete: persistentvolumeclaim/data
  why: pvc/data
  says: [Pod $N/load has finished]

- name: a namespace with a finalizer that nobody removes
  steps:
    - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: state, finalizers: [backup.acme.io/export]}}
    - create: {apiVersion: v1, kind: Secret, metadata: {name: key, finalizers: [vault.acme.io/revoke]}, stringData: {password: canary-canary}}
    - delete: namespace/$N
  why: namespace/$N
  says: [ConfigMap $N/state has been deleting, Secret $N/key has been deleting, /finalize]

- name: a namespace and a webhook that is gone
  steps:
    - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: state}}
    - create:
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: $N}
        webhooks:
          - &webhook
            name: $N.example.com
            admissionReviewVersions: [v1]
            sideEffects: None
            timeoutSeconds: 1
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $N}}
            # The API server dials a Service's cluster IP, so this one must not exist.
            clientConfig: {service: {namespace: default, name: uninstalled}}
            rules: [{operations: [DELETE], apiGroups: [""], apiVersions: [v1], resources: [configmaps]}]
    - refused: configmap/state
    - delete: namespace/$N
  why: namespace/$N
  says: [ValidatingWebhookConfiguration $N has the webhook, Service default/uninstalled does not exist]

- name: a Job whose pods a webhook refuses
  steps:
    - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: state}}
    - create:
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: $N}
        webhooks:
          - <<: *webhook
            rules: [{operations: [CREATE, DELETE], apiGroups: [""], apiVersions: [v1], resources: [pods, configmaps]}]
    - refused: configmap/state
    - create: {apiVersion: batch/v1, kind: Job, metadata: {name: train}, spec: {template: {spec: {restartPolicy: Never, containers: *containers}}}}
  why: job/train
  says: [failed-create, Service default/uninstalled does not exist]

- name: a Job deleted in the foreground, with a pod on a node that is down
  steps:
    - create: {apiVersion: v1, kind: Node, metadata: {name: $N}, status: {conditions: [{type: Ready, status: "False", reason: KubeletNotReady}]}}
    - create:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: train}
        spec: {template: {spec: {nodeName: $N, terminationGracePeriodSeconds: 1, restartPolicy: Never, containers: *containers}}}
    - {await: job/train, has: '"active":1'}
    - {delete: job/train, policy: Foreground}
  why: job/train
  says: [foregroundDeletion, Node $N has not been ready, force the pod's deletion before]

- name: a Deployment whose selector matches no node
  steps:
    - create:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: serve}
        spec:
          selector: {matchLabels: {app: serve}}
          template: {metadata: {labels: {app: serve}}, spec: {nodeSelector: {pool: typo}, containers: *containers}}
  why: deploy/serve
  says: [ReplicaSet $N/serve-, unscheduled-pod]

- name: a pod that needs a node's unhealthy GPU
  steps:
    - create:
        apiVersion: v1
        kind: Node
        metadata: {name: $N, labels: {pool: $N}}
        status: {conditions: &ready [{type: Ready, status: "True"}], capacity: {pods: 9, nvidia.com/gpu: 8}, allocatable: {pods: 9, nvidia.com/gpu: 7}}
    - create: &big
        apiVersion: v1
        kind: Pod
        metadata: {name: train}
        spec: &onTheNode
          nodeSelector: {pool: $N}
          tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]
          containers: [{name: main, image: example.com/main, resources: {limits: {nvidia.com/gpu: 8}}}]
  why: pod/train
  says: [Insufficient nvidia.com/gpu, only 7 are allocatable, Xid]

- name: a pod that waits its turn
  steps:
    - create:
        apiVersion: v1
        kind: Node
        metadata: {name: $N, labels: {pool: $N}}
        status: {conditions: *ready, capacity: {pods: 9, nvidia.com/gpu: 8}, allocatable: {pods: 9, nvidia.com/gpu: 8}}
    - create: {<<: *big, metadata: {name: first}}
    - {await: pod/first, has: '"nodeName"'}
    - create: *big
    - {await: pod/train, has: Insufficient nvidia.com/gpu}
  why: pod/train
  healthy: true

- name: a pod whose DRA driver publishes nothing
  steps:
    - create: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: $N}, spec: {selectors: [{cel: {expression: device.driver == "$N.example.com"}}]}}
    - create: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpu}, spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: $N}}]}}}}
    - create: {apiVersion: v1, kind: Pod, metadata: {name: train}, spec: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}], containers: *containers}}
  why: pod/train
  says: [ResourceClaim $N/train-gpu-, "$N.example.com, which publishes no device"]

- name: a Job in a queue that lacks its flavor
  steps:
    - &clusterQueue
      create:
        apiVersion: kueue.x-k8s.io/v1beta2
        kind: ClusterQueue
        metadata: {name: $N}
        spec:
          namespaceSelector: {}
          resourceGroups: &quota [{coveredResources: [cpu], flavors: [{name: $N, resources: [{name: cpu, nominalQuota: 4}]}]}]
    - &localQueue
      create: {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: team}, spec: {clusterQueue: $N}}
    - create: &queuedJob
        apiVersion: batch/v1
        kind: Job
        metadata: {name: train, labels: {kueue.x-k8s.io/queue-name: team}}
        spec:
          template: &template
            spec: {nodeName: $N, restartPolicy: Never, containers: [{name: main, image: example.com/main, resources: {requests: {cpu: 4}}}]}
  why: job/train
  says: [ClusterQueue $N has been inactive, FlavorNotFound]

- name: a Job in a queue that does not exist
  steps:
    - create: *queuedJob
  why: job/train
  says: [LocalQueue $N/team does not exist]

- name: a Job that is larger than its queue
  steps:
    - &flavor
      create: {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: $N}}
    - *clusterQueue
    - *localQueue
    - create: {<<: *queuedJob, spec: {parallelism: 2, completions: 2, template: *template}}
  why: job/train
  says: [maximum capacity, no job that ends will change that]

- name: a Job in a full queue
  steps:
    - create: {apiVersion: v1, kind: Node, metadata: {name: $N}, status: {conditions: *ready}}
    - *flavor
    - *clusterQueue
    - *localQueue
    - &firstJob
      create: {<<: *queuedJob, metadata: {name: first, labels: {kueue.x-k8s.io/queue-name: team}}}
    - {await: job/first, has: '"active":1'}
    - create: *queuedJob
    - {await: workloads.kueue.x-k8s.io, has: insufficient unused quota}
  why: job/train
  healthy: true

- name: a Job behind the Workload of an orphaned Job
  steps:
    - *flavor
    - *clusterQueue
    - *localQueue
    - *firstJob
    - {await: job/first, has: '"active":1'}
    - {delete: job/first, policy: Orphan}
    - {gone: job/first}
    - {status: pods, patch: {phase: Succeeded}}
    - create: *queuedJob
  why: job/train
  says: [Workload $N/job-first-, cascade=orphan]

- name: a Job whose admission check nobody answers
  steps:
    - create:
        apiVersion: kueue.x-k8s.io/v1beta2
        kind: AdmissionCheck
        metadata: {name: $N}
        spec: {controllerName: example.com/stopped}
        status: {conditions: [{type: Active, status: "True", reason: Active, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]}
    - *flavor
    - create:
        apiVersion: kueue.x-k8s.io/v1beta2
        kind: ClusterQueue
        metadata: {name: $N}
        spec: {namespaceSelector: {}, resourceGroups: *quota, admissionChecksStrategy: {admissionChecks: [{name: $N}]}}
    - *localQueue
    - create: *queuedJob
  why: job/train
  says: [its admission check $N is Pending, example.com/stopped]

- name: a NodeClaim whose drain a budget stops
  steps:
    - &nodeClass
      create: {apiVersion: karpenter.kwok.sh/v1alpha1, kind: KWOKNodeClass, metadata: {name: $N}}
    - &nodeClaim
      create:
        apiVersion: karpenter.sh/v1
        kind: NodeClaim
        metadata: {name: $N, labels: {pool: $N}}
        spec:
          nodeClassRef: {group: karpenter.kwok.sh, kind: KWOKNodeClass, name: $N}
          requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [c-4x-amd64-linux]}]
    # Karpenter misses a Node that it sees before its claim's provider ID, until the kubelet's next heartbeat.
    - &registered {await: nodeclaim/$N, has: '"nodeName"', status: nodes, patch: {conditions: [{type: Ready, status: "True", lastHeartbeatTime: $TIME}]}}
    - create: &served
        apiVersion: v1
        kind: Pod
        metadata: {name: serve, labels: {app: serve}}
        spec: {<<: *onTheNode, containers: *containers}
    - &scheduled {await: pod/serve, has: '"nodeName"'}
    - &running {status: pods, patch: {phase: Running, conditions: *ready}}
    - create: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: serve}, spec: {minAvailable: 1, selector: {matchLabels: {app: serve}}}}
    - {await: poddisruptionbudget/serve, has: '"currentHealthy":1'}
    - delete: nodeclaim/$N
  why: nodeclaim/$N
  says: [Pod $N/serve cannot be evicted, PodDisruptionBudget $N/serve allows no disruption]

- name: a NodeClaim whose pod must not be disrupted
  steps:
    - *nodeClass
    - *nodeClaim
    - *registered
    - create: {<<: *served, metadata: {name: serve, annotations: {karpenter.sh/do-not-disrupt: "true"}}}
    - *scheduled
    - *running
    - delete: nodeclaim/$N
  why: nodeclaim/$N
  says: [Pod $N/serve has the annotation karpenter.sh/do-not-disrupt]

- name: a NodeClaim whose kubelet never gets ready
  steps:
    - *nodeClass
    - *nodeClaim
    - <<: *registered
      patch: {conditions: [{type: Ready, status: "False", lastHeartbeatTime: $TIME, reason: KubeletNotReady, message: cni plugin not initialized}]}
  why: nodeclaim/$N
  says: [is not Initialized, cni plugin not initialized]

# This one stops every namespace's deletion, and the garbage collector's discovery.
- name: a namespace and an APIService that is gone
  last: true
  steps:
    - create:
        apiVersion: apiregistration.k8s.io/v1
        kind: APIService
        metadata: {name: v1.metrics.example.com}
        spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {namespace: default, name: uninstalled}}
    - {await: apiservice/v1.metrics.example.com, has: ServiceNotFound}
    - delete: namespace/$N
  why: namespace/$N
  says: [Discovery failed, APIService v1.metrics.example.com has been unavailable]
