- name: a full queue
  why: Job/next waiting
  objects:
    LocalQueue/team: {spec: {clusterQueue: gpus}}
    ClusterQueue/gpus:
      conditions: {Active: "True"}
      spec:
        preemption: {withinClusterQueue: LowerPriority}
        resourceGroups: [{flavors: [{name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]}]
      status: {reservingWorkloads: 1, flavorsReservation: [{name: h100, resources: [{name: nvidia.com/gpu, total: 8}]}]}
    Job/first: {status: {active: 1}}
    Pod/first-x:
      owner: Job/first
      labels: {batch.kubernetes.io/controller-uid: Job/first}
      conditions: {Ready: "True"}
      spec: {nodeName: a}
      status: {phase: Running}
    Workload/first:
      owner: Job/first
      labels: {kueue.x-k8s.io/job-uid: Job/first}
      conditions: {QuotaReserved: True 10h-ago, Admitted: True 10h-ago}
      spec: {queueName: team}
      status: {admission: {clusterQueue: gpus, podSetAssignments: [{flavors: {nvidia.com/gpu: h100}, resourceUsage: {nvidia.com/gpu: 8}}]}}
    Job/next: {created: 9h-ago, labels: {kueue.x-k8s.io/queue-name: team}, spec: {suspend: true}}
    Workload/next:
      owner: Job/next
      created: 9h-ago
      conditions: {QuotaReserved: "False 9h-ago Pending insufficient unused quota for nvidia.com/gpu in flavor h100, 8 more needed"}
      spec: {queueName: team, podSets: [{count: 2, template: {spec: {containers: [{resources: {requests: {nvidia.com/gpu: 4}}}]}}}]}
  variations:
    - name: in which nothing is preempted
      finds: [pending-workload Workload/next suspected]
      says: [lets it preempt, Restarting its manager]
      objects: {Workload/next: {spec: {priority: 100}}}
    - name: that allows no preemption
      objects: {Workload/next: {spec: {priority: 100}}, ClusterQueue/gpus: {spec: {preemption: null}}}
    - name: that has room now
      finds: [pending-workload Workload/next suspected]
      says: [has room for it now]
      objects:
        Workload/first: {conditions: {Finished: True 2h-ago}}
        ClusterQueue/gpus: {status: {reservingWorkloads: 0, flavorsReservation: [{name: h100}]}}
    - name: whose quota is lent to its cohort
      objects:
        Workload/first: {conditions: {Finished: True 2h-ago}}
        ClusterQueue/gpus: {spec: {cohortName: all}, status: {reservingWorkloads: 0, flavorsReservation: [{name: h100}]}}
    - name: that counts a Workload which is gone
      finds: [pending-workload Workload/next suspected]
      says: [and only 0 exist]
      objects: {Workload/first: null}
    - name: and a job that can never fit
      finds: [pending-workload Workload/next confirmed]
      says: [maximum capacity]
      objects:
        Workload/next:
          conditions:
            QuotaReserved: >-
              False 9h-ago Pending insufficient unused quota for cpu in flavor h100, 2 more needed,
              insufficient quota for nvidia.com/gpu in flavor h100, request > maximum capacity (16 > 8)
    - name: and a job that fits only its other flavor
      objects:
        Workload/next:
          conditions:
            QuotaReserved: >-
              False 9h-ago Pending insufficient quota for nvidia.com/gpu in flavor t4, request > maximum capacity (8 > 2),
              insufficient unused quota for nvidia.com/gpu in flavor h100, 8 more needed
    - name: and a job in a queue that does not exist
      finds: [pending-workload Workload/next confirmed]
      says: [LocalQueue ml/taem does not exist]
      objects: {Workload/next: {spec: {queueName: taem}}}
    - name: that was stopped and forgotten
      finds: [pending-workload Workload/next suspected]
      says: [stopPolicy Hold]
      objects: {ClusterQueue/gpus: {spec: {stopPolicy: Hold}, conditions: {Active: False 9h-ago Stopped}}}
    - name: that is stopped for maintenance
      objects: {ClusterQueue/gpus: {spec: {stopPolicy: Hold}, conditions: {Active: False 20m-ago Stopped}}}
    - name: whose admission check is inactive
      finds: [inactive-queue ClusterQueue/gpus confirmed]
      says: [AdmissionCheck capacity is not active, BadParametersRef]
      why: LocalQueue/team stuck
      objects:
        LocalQueue/team: {conditions: {Active: False 9h-ago ClusterQueueIsInactive}}
        Workload/next: null
        Job/next: null
        AdmissionCheck/capacity: {conditions: {Active: False 9h-ago BadParametersRef}}
        ClusterQueue/gpus: {spec: {admissionChecks: [capacity]}, conditions: {Active: False 9h-ago AdmissionCheckInactive}}
    - name: and a job that Kueue gave up on
      finds: [pending-workload Workload/next confirmed]
      objects: {Workload/next: {spec: {active: false}, conditions: {Evicted: True 2h-ago DeactivatedDueToRequeuingLimitExceeded}}}
    - name: and a job that its user deactivated
      objects: {Workload/next: {spec: {active: false}, conditions: {Evicted: True 2h-ago Deactivated}}}
    - name: and a job that is backing off
      objects: {Workload/next: {status: {requeueState: {requeueAt: in-10m}}, conditions: {Requeued: False 2h-ago}}}
    - name: and a job that a check has rejected
      finds: [pending-workload Workload/next confirmed]
      objects: {Workload/next: {status: {admissionChecks: [{name: capacity, state: Rejected}]}}}
    - name: and a job that was never queued again
      finds: [pending-workload Workload/next suspected]
      objects: {Workload/next: {conditions: {Requeued: False 9h-ago ClusterQueueStopped}}}
    - name: and a job whose Workload has finished without it
      finds: [blocked-owner Job/next suspected]
      objects: {Workload/next: {conditions: {Finished: True 2h-ago OutOfSync}}}
    - name: and a job with no Workload
      finds: [blocked-owner Job/next suspected]
      says: [Kueue has made no Workload]
      objects: {Workload/next: null}
    - name: held by an orphan
      finds: [idle-quota Workload/first suspected]
      says: [cascade=orphan, Job ml/next, raise the quota]
      why: Job/next stuck
      objects: {Job/first: null, Pod/first-x: null, Workload/first: {owner: null}}
    - name: held by an orphan whose pod still runs
      objects: {Job/first: null, Pod/first-x: {owner: null}, Workload/first: {owner: null}}
    - name: held by a finished job
      finds: [idle-quota Workload/first confirmed]
      objects: {Job/first: {conditions: {Complete: True 2h-ago}}, Pod/first-x: null}
    - name: held by a job that stays suspended
      finds: [idle-quota Workload/first confirmed]
      says: [is still suspended]
      objects: {Job/first: {spec: {suspend: true}, status: null}, Pod/first-x: null}
    - name: held by a job that runs in another cluster
      objects: {Job/first: {spec: {suspend: true, managedBy: kueue.x-k8s.io/multikueue}}, Pod/first-x: null}
    - name: held by a job whose pod gets no node
      finds: [idle-quota Workload/first suspected]
      says: [waitForPodsReady]
      objects:
        Pod/first-x: {created: 9h-ago, spec: {nodeName: null}, status: {phase: Pending}, conditions: {Ready: null, PodScheduled: False 9h-ago Unschedulable Insufficient cpu}}
    - name: held by an evicted job on a dead node
      finds: [idle-quota Workload/first confirmed]
      says: [Node a has not been ready]
      objects:
        Workload/first: {conditions: {Evicted: True 9h-ago Preempted}}
        Pod/first-x: {deleted: 9h-ago, grace: 30}
        Node/a: {conditions: {Ready: Unknown 10h-ago}}
    - name: held by an evicted job that is checkpointing
      objects:
        Workload/first: {conditions: {Evicted: True 40m-ago Preempted}}
        Pod/first-x: {deleted: in-20m, grace: 3600}
    - name: held for a check that nobody answers
      finds: [idle-quota Workload/first suspected]
      says: [has had no answer, cluster autoscaler]
      objects:
        Workload/first: &checking {conditions: {Admitted: null}, status: {admissionChecks: [{name: capacity, state: Pending}]}}
        ProvisioningRequest/first-capacity-1: {owner: Workload/first, created: 2h-ago}
    - name: held while the provider looks for machines
      objects:
        Workload/first: *checking
        ProvisioningRequest/first-capacity-1: {owner: Workload/first, created: 2h-ago, conditions: {Accepted: True 2h-ago}}
    - name: that is deleted while a job runs
      objects: {Workload/next: null, Job/next: null, ClusterQueue/gpus: {deleted: 1h-ago, finalizers: [kueue.x-k8s.io/resource-in-use]}}
    - name: whose flavor is deleted
      finds: [overdue-deletion ResourceFlavor/h100 confirmed]
      says: [ClusterQueue gpus still uses it]
      objects: {ResourceFlavor/h100: {deleted: 9h-ago, finalizers: [kueue.x-k8s.io/resource-in-use]}}

- name: a gated pod whose Workload is admitted
  finds: [gated-pod Pod/solo confirmed]
  never: [waited]
  objects:
    Pod/solo: {created: 9h-ago, spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}]}, status: {phase: Pending}}
    Workload/pod-solo: {owner: Pod/solo, conditions: {QuotaReserved: True 9h-ago, Admitted: True 9h-ago}}
  variations:
    - name: just now
      objects: {Workload/pod-solo: {conditions: {Admitted: True 20s-ago}}}
    - name: or waits
      objects: {Workload/pod-solo: {conditions: {QuotaReserved: False 9h-ago Pending, Admitted: null}}}
    - name: or whose group is short of pods
      finds: [gated-pod Pod/solo confirmed]
      says: [all 4 pods, and there are 1]
      objects:
        Pod/solo: {labels: {kueue.x-k8s.io/pod-group-name: gang}, annotations: {kueue.x-k8s.io/pod-group-total-count: "4"}}
        Workload/pod-solo: {owner: null, conditions: {Finished: "True"}}

- name: an admitted pod behind another controller's gate
  finds: [gated-pod Pod/serve suspected]
  says: [acme.io/slice, lifts only its own gates]
  objects:
    Pod/serve: {created: 9h-ago, spec: {schedulingGates: [{name: acme.io/slice}]}, status: {phase: Pending}}
    Workload/serve: {owner: Pod/serve, conditions: {QuotaReserved: True 9h-ago, Admitted: True 9h-ago}}
  variations:
    - name: with no Workload
      why: Pod/serve waiting
      objects: {Workload/serve: null}

- name: quota for a RayJob that was never valid
  finds: [idle-quota Workload/tune confirmed]
  says: [ValidationFailed, no entrypoint]
  objects:
    RayJob.ray.io/tune: {status: {jobDeploymentStatus: ValidationFailed, message: no entrypoint}}
    Workload/tune: {owner: RayJob.ray.io/tune, conditions: {QuotaReserved: True 9h-ago, Admitted: True 9h-ago}}

- name: a request for machines that the provider's quota does not allow
  finds: [idle-quota Workload/train suspected]
  says: [out of H100s, Raise that quota]
  objects:
    Workload/train:
      conditions: {QuotaReserved: True 2h-ago}
      status: {admissionChecks: [{name: machines, state: Pending, lastTransitionTime: 2h-ago}]}
    ProvisioningRequest/train-1:
      owner: Workload/train
      created: 2h-ago
      conditions: {Accepted: True 2h-ago, Provisioned: False 2h-ago QuotaExceeded out of H100s}
  variations:
    - name: or that only waits for capacity
      objects: {ProvisioningRequest/train-1: {conditions: {Provisioned: False 2h-ago ResourcePoolExhausted}}}

- name: a Workload that every node of its topology excludes
  finds: [pending-workload Workload/train confirmed]
  objects:
    Workload/train:
      created: 9h-ago
      conditions:
        QuotaReserved: >-
          False 9h-ago Pending topology "racks" doesn't allow to fit any of 2 pod(s). Total nodes: 4; excluded: nodeSelector: 1, taint "spot=true:NoSchedule": 3
  variations:
    - name: or of which one is only full
      objects:
        Workload/train:
          conditions:
            QuotaReserved: >-
              False 9h-ago Pending topology "racks" doesn't allow to fit any of 2 pod(s). Total nodes: 4; excluded: resource "cpu": 1, taint "spot=true:NoSchedule": 3

- name: an admitted Workload, alone, whose pods are not ready
  finds: [idle-quota Workload/train suspected]
  says: [PodsReady=False]
  objects:
    Workload/train: {owner: Job/train, conditions: {QuotaReserved: True 9h-ago, Admitted: True 9h-ago, PodsReady: False 9h-ago WaitForStart}}
  variations:
    - name: or are
      objects: {Workload/train: {conditions: {PodsReady: True 9h-ago}}}

- name: a worker cluster that MultiKueue cannot reach
  finds: [false-condition MultiKueueCluster/west suspected]
  objects:
    MultiKueueCluster.kueue.x-k8s.io/west: {in: "", conditions: {Active: False 9h-ago ClientConnectionFailed}}
