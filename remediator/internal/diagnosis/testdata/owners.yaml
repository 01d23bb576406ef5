- name: a JobSet whose pods wait their turn
  why: JobSet.jobset.x-k8s.io/train waiting
  objects:
    JobSet.jobset.x-k8s.io/train: {status: {}}
    Job/train-0: {owner: JobSet.jobset.x-k8s.io/train, status: {active: 2, startTime: 9h-ago}}
    Pod/train-0-a: &waiting
      owner: Job/train-0
      created: 9h-ago
      conditions: {PodScheduled: False 9h-ago Unschedulable Insufficient nvidia.com/gpu}
      status: {phase: Pending}
    Pod/train-0-b: *waiting
  variations:
    - name: or cannot pull their image
      finds: [unstarted-pod Pod/train-0-a confirmed]
      says: [JobSet ml/train, Pod ml/train-0-b]
      why: JobSet.jobset.x-k8s.io/train stuck
      objects:
        Pod/train-0-a: &unpulled
          conditions: null
          spec: {nodeName: a}
          status: {containerStatuses: [{name: main, state: {waiting: {reason: ErrImagePull}}}]}
        Pod/train-0-b: *unpulled
    - name: while one holds GPUs
      finds: [blocked-owner JobSet/train suspected]
      says: [gang scheduling]
      objects:
        Pod/train-0-a:
          conditions: {PodScheduled: null, Ready: "True"}
          spec: {nodeName: a, containers: [{resources: {limits: {nvidia.com/gpu: 8}}}]}
          status: {phase: Running}
    - name: or are refused by a webhook
      finds: [failed-create Job/train-0 confirmed]
      says: [Service system/hooks has no pod, begin by deleting]
      objects: &refused
        Pod/train-0-a: null
        Pod/train-0-b: {owner: null, conditions: null, status: {phase: Succeeded}}
        Job/train-0: {status: {active: 0}}
        Service/hooks: {in: system, spec: {selector: {app: hooks}}}
        ValidatingWebhookConfiguration/hooks: {webhooks: [{name: pods.example.com, clientConfig: {service: {namespace: system, name: hooks}}}]}
        Event/e:
          type: Warning
          reason: FailedCreate
          message: 'failed calling webhook "pods.example.com": no endpoints'
          firstTimestamp: 9h-ago
          lastTimestamp: 1m-ago
          involvedObject: {kind: Job, name: train-0}
    - name: after a refusal that has passed
      objects:
        Job/train-0: {spec: {parallelism: 3}}
        Event/e: {type: Warning, reason: FailedCreate, message: denied, firstTimestamp: 11h-ago, lastTimestamp: 10h-ago, involvedObject: {kind: Job, name: train-0}}
    - name: or are never made
      finds: [blocked-owner Job/train-0 suspected]
      objects:
        <<: *refused
        Event/e: null
    - name: or were not read
      why: JobSet.jobset.x-k8s.io/train undecided
      objects: {Pod/train-0-a: null, Pod/train-0-b: null, Job/train-0: null}
    - name: and that is suspended by hand
      objects: {Pod/train-0-a: null, Pod/train-0-b: null, Job/train-0: {spec: {suspend: true}}, JobSet.jobset.x-k8s.io/train: {spec: {suspend: true}}}

- name: a PyTorchJob that no operator has seen
  finds: [blocked-owner PyTorchJob/train suspected]
  says: [no controller has written its status]
  objects:
    PyTorchJob.kubeflow.org/train: {created: 9h-ago}

- name: a RayCluster whose head waits its turn
  objects:
    RayCluster.ray.io/ray: {conditions: {HeadPodReady: False 9h-ago}}
    Pod/head: {<<: *waiting, owner: RayCluster.ray.io/ray}
  variations:
    - name: or runs and never gets ready
      finds: [blocked-owner RayCluster/ray suspected]
      says: [Pod ml/head is running, readiness probe]
      objects:
        Pod/head: {conditions: {PodScheduled: null, Ready: False 9h-ago}, spec: {nodeName: a}, status: {phase: Running}}

- name: a Volcano Job in a full queue
  why: Job.batch.volcano.sh/train waiting
  objects:
    Job.batch.volcano.sh/train: {status: {state: {phase: Pending}, conditions: [{status: Pending}]}}
    PodGroup.scheduling.volcano.sh/train:
      owner: Job.batch.volcano.sh/train
      created: 9h-ago
      spec: {queue: team, minMember: 2, minResources: {nvidia.com/gpu: 8}}
      status: {phase: Pending}
    Queue.scheduling.volcano.sh/team: {spec: {capability: {nvidia.com/gpu: 8}}, status: {state: Open}}
  variations:
    - name: that is closed
      finds: [pending-podgroup PodGroup/train confirmed]
      says: [Queue team is Closed, Job ml/train]
      objects: {Queue.scheduling.volcano.sh/team: {status: {state: Closed}}}
    - name: that is too small
      finds: [pending-podgroup PodGroup/train confirmed]
      objects: {Queue.scheduling.volcano.sh/team: {spec: {capability: {nvidia.com/gpu: 4}}}}
    - name: with too few pods
      finds: [pending-podgroup PodGroup/train suspected]
      says: [only 1 exist, Pod ml/train-0]
      objects:
        Pod/train-0: {created: 9h-ago, annotations: {scheduling.k8s.io/group-name: train}, status: {phase: Pending}}

- name: an unknown kind that is not ready
  finds: [false-condition Certificate/web suspected]
  says: [issuer not found]
  objects:
    Certificate.cert-manager.io/web: {conditions: {Ready: False 9h-ago Pending issuer not found}}
  variations:
    - name: because it is paused
      objects: {Certificate.cert-manager.io/web: {conditions: {Ready: False 9h-ago ReconcilePaused}}}
    - name: or merely not active
      objects: {Certificate.cert-manager.io/web: {conditions: {Ready: "True", Active: False 9h-ago}}}

- name: a LeaderWorkerSet whose leader's pod owns a failing worker
  finds: [unstarted-pod Pod/llm-0-1 confirmed]
  why: LeaderWorkerSet.leaderworkerset.x-k8s.io/llm stuck
  objects:
    LeaderWorkerSet.leaderworkerset.x-k8s.io/llm: {status: {}}
    StatefulSet/llm: {owner: LeaderWorkerSet.leaderworkerset.x-k8s.io/llm}
    Pod/llm-0: {owner: StatefulSet/llm, conditions: {Ready: "True"}, spec: {nodeName: a}, status: {phase: Running}}
    StatefulSet/llm-0: {owner: Pod/llm-0}
    Pod/llm-0-1:
      owner: StatefulSet/llm-0
      created: 9h-ago
      labels: {leaderworkerset.sigs.k8s.io/name: llm}
      spec: {nodeName: b}
      status: {phase: Pending, containerStatuses: [{name: main, state: {waiting: {reason: CreateContainerConfigError}}}]}
  variations:
    - name: without its StatefulSets
      finds: [unstarted-pod Pod/llm-0-1 confirmed]
      why: LeaderWorkerSet.leaderworkerset.x-k8s.io/llm stuck
      objects: {StatefulSet/llm: null, StatefulSet/llm-0: null}

- name: a Deployment and its pod, without the ReplicaSet
  finds: [unstarted-pod Pod/web-7d-x confirmed]
  why: Deployment/web stuck
  objects:
    Deployment/web: {spec: {replicas: 1}, status: {replicas: 1}}
    Pod/web-7d-x:
      owner: ReplicaSet/web-7d
      created: 9h-ago
      labels: {pod-template-hash: 7d}
      spec: {nodeName: a}
      status: {phase: Pending, containerStatuses: [{name: main, state: {waiting: {reason: ErrImagePull}}}]}
  variations:
    - name: or the pod
      why: Deployment/web undecided
      objects: {Pod/web-7d-x: null}
    - name: and ready
      why: Deployment/web clear
      objects: {Pod/web-7d-x: null, Deployment/web: {status: {readyReplicas: 1}}}

- name: a SparkApplication that has completed
  why: SparkApplication.sparkoperator.k8s.io/etl clear
  objects:
    SparkApplication.sparkoperator.k8s.io/etl: {status: {applicationState: {state: COMPLETED}}}
    Pod/etl-driver: {owner: SparkApplication.sparkoperator.k8s.io/etl, spec: {nodeName: a, restartPolicy: Never}, status: {phase: Succeeded}}

- name: a PyTorchJob that failed for an evicted pod
  finds: [ended-pod Pod/worker confirmed]
  says: [will make no other]
  never: [makes a new one]
  objects:
    PyTorchJob.kubeflow.org/train: {conditions: {Failed: True 9h-ago}}
    Pod/worker: {owner: PyTorchJob.kubeflow.org/train, created: 9h-ago, spec: {nodeName: a}, status: {phase: Failed, reason: Evicted}}
  variations:
    - name: or succeeded without it
      objects: {PyTorchJob.kubeflow.org/train: {conditions: {Failed: null, Succeeded: True 9h-ago}}}

- name: a Ready condition that sums up others
  finds: [false-condition Model/chat suspected]
  says: [the bucket is empty]
  objects:
    Model.acme.io/chat: {conditions: {Ready: Unknown 9h-ago Waiting, WeightsReady: False 9h-ago NotFound the bucket is empty}}

- name: a Job that has failed, and does not finish
  finds: [blocked-owner Job/train suspected]
  says: [FailureTarget=True]
  objects:
    Job/train: {created: 10h-ago, conditions: {FailureTarget: True 9h-ago BackoffLimitExceeded}, status: {startTime: 10h-ago}}
  variations:
    - name: or does
      objects: {Job/train: {conditions: {Failed: True 9h-ago}}}

- name: a suspended RayCluster that keeps its head
  finds: [blocked-owner RayCluster/ray suspected]
  says: [Pod ml/head has not been stopped]
  objects:
    RayCluster.ray.io/ray: {spec: {suspend: true}, conditions: {RayClusterSuspending: True 9h-ago}}
    Pod/head: {owner: RayCluster.ray.io/ray, conditions: {Ready: "True"}, spec: {nodeName: a}, status: {phase: Running}}
  variations:
    - name: for its grace period
      objects: {Pod/head: {deleted: in-1h, grace: 36000}}
