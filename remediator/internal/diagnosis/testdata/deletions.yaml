- name: an unknown kind with a finalizer
  finds: [overdue-deletion Bucket/logs suspected]
  says: [storage.acme.io/empty-first, probably the controller of storage.acme.io]
  objects:
    Bucket.storage.acme.io/logs: {deleted: 9h-ago, finalizers: [storage.acme.io/empty-first], spec: 3, status: {conditions: {odd: shape}}}
  variations:
    - name: whose operator keeps failing
      finds: [overdue-deletion Bucket/logs suspected]
      says: [acme-operator-x, CrashLoopBackOff, Check that the controller]
      objects:
        Pod/acme-operator-x: &crashing
          in: system
          conditions: {Ready: False 10h-ago}
          spec: {nodeName: a}
          status: {phase: Running, containerStatuses: [{name: manager, restartCount: 3, state: {waiting: {reason: CrashLoopBackOff}}}]}
    - name: whose operator is scaled to zero
      finds: [overdue-deletion Bucket/logs suspected]
      says: [scaled to zero, --replicas=1]
      objects:
        Deployment/acme-controller: {in: system, spec: {replicas: 0}, status: {}}
    - name: that reports why
      finds: [overdue-deletion Bucket/logs suspected]
      says: [BucketNotEmpty]
      objects:
        Event/e: {type: Warning, message: BucketNotEmpty, lastTimestamp: 2m-ago, involvedObject: {kind: Bucket, name: logs}}
    - name: whose updates go to a webhook that is gone
      finds: [overdue-deletion Bucket/logs suspected]
      says: [system/acme-hooks, does not exist]
      objects:
        Service/other: {}
        MutatingWebhookConfiguration/acme: &hook
          webhooks:
            - name: buckets.acme.io
              clientConfig: {service: {namespace: system, name: acme-hooks}}
              rules: [{operations: [UPDATE], apiGroups: [storage.acme.io], resources: [buckets]}]
    - name: whose definition is being deleted
      finds: [overdue-deletion CustomResourceDefinition/buckets.storage.acme.io suspected]
      says: [empty-first, stay in etcd]
      objects:
        CustomResourceDefinition/buckets.storage.acme.io:
          deleted: 9h-ago
          finalizers: [customresourcecleanup.apiextensions.k8s.io]
          spec: {group: storage.acme.io, names: {kind: Bucket}}
    - name: in a namespace that is being deleted
      finds: [overdue-deletion Namespace/ml suspected]
      says: [empty-first, /finalize]
      objects:
        Namespace/ml: {deleted: 9h-ago, spec: {finalizers: [kubernetes]}}

- name: a namespace and a dead APIService
  finds: [overdue-deletion Namespace/ml confirmed]
  says: [v1beta1.external.metrics.k8s.io, keda-x, CrashLoopBackOff]
  objects:
    Namespace/ml:
      deleted: 9h-ago
      conditions:
        NamespaceDeletionDiscoveryFailure: "True 9h-ago DiscoveryFailed 1 failing: external.metrics.k8s.io/v1beta1: the server is currently unable to handle the request"
    APIService/v1beta1.external.metrics.k8s.io:
      spec: {service: {namespace: system, name: keda}}
      conditions: {Available: False 10h-ago MissingEndpoints}
    Service/keda: {in: system, spec: {selector: {app: keda}}}
    Pod/keda-x: {<<: *crashing, labels: {app: keda}}
  variations:
    - name: that holds two namespaces
      finds: [dead-apiservice APIService/v1beta1.external.metrics.k8s.io confirmed]
      says: [Namespace ml, Namespace web]
      objects:
        Namespace/web:
          deleted: 2h-ago
          conditions: {NamespaceDeletionDiscoveryFailure: "True 2h-ago DiscoveryFailed external.metrics.k8s.io/v1beta1: stale GroupVersion discovery"}
    - name: that was not read
      finds: [overdue-deletion Namespace/ml suspected]
      says: [kubectl get apiservices]
      objects: {APIService/v1beta1.external.metrics.k8s.io: null, Pod/keda-x: null}

- name: a namespace whose contents a webhook will not let go
  finds: [overdue-deletion Namespace/ml confirmed]
  says: [refuses the request, buckets.acme.io]
  objects:
    MutatingWebhookConfiguration/acme: *hook
    Namespace/ml:
      deleted: 9h-ago
      conditions: {NamespaceDeletionContentFailure: 'True 9h-ago ContentDeletionFailed admission webhook "buckets.acme.io" denied the request'}

- name: a namespace with a pod in a long grace period
  why: Namespace/ml too-young
  objects:
    Namespace/ml: {deleted: 2h-ago}
    Pod/train: {deleted: in-2h, grace: 14400, spec: {nodeName: a}, status: {phase: Running}}

- name: a Job deleted in the foreground, with a pod on a dead node
  finds: [overdue-deletion Job/train confirmed]
  says: [out-of-service, sure that the machine is off]
  objects:
    Job/train: {deleted: 9h-ago, finalizers: [foregroundDeletion]}
    Pod/train-x: {owner: Job/train, deleted: 9h-ago, grace: 30, spec: {nodeName: a}, status: {phase: Running}}
    Node/a: {conditions: {Ready: Unknown 10h-ago NodeStatusUnknown}}
  variations:
    - name: whose node is ready
      finds: [overdue-deletion Job/train suspected]
      says: [kubelet]
      never: [out-of-service, machine is off]
      objects: {Node/a: {conditions: {Ready: "True"}}}
    - name: whose kubelet cannot kill it
      finds: [terminating-pod Pod/train-x confirmed]
      says: [KillContainerError]
      objects:
        Job/train: {deleted: null}
        Node/a: {conditions: {Ready: "True"}}
        Event/e: {type: Warning, reason: FailedKillPod, message: KillContainerError, lastTimestamp: 1m-ago, involvedObject: {kind: Pod, name: train-x}}
    - name: whose node is gone
      finds: [overdue-deletion Job/train suspected]
      says: [Node a does not exist]
      objects: {Node/a: null, Node/b: {}}
    - name: that keeps the Job controller's finalizer
      finds: [overdue-deletion Pod/train-x suspected]
      says: [its Job is gone, does not remove a finalizer]
      objects:
        Job/train: null
        Job/other: {conditions: {Complete: "True"}}
        Node/a: null
        Pod/train-x: {grace: 0, finalizers: [batch.kubernetes.io/job-tracking]}

- name: a node that is restarting
  objects:
    Node/a: {conditions: {Ready: Unknown 8m-ago NodeStatusUnknown}}
  variations:
    - name: and does not come back
      finds: [dead-node Node/a confirmed]
      objects: {Node/a: {conditions: {Ready: Unknown 2h-ago NodeStatusUnknown}}}
    - name: or was cordoned and forgotten
      finds: [dead-node Node/a suspected]
      objects: {Node/a: {spec: {unschedulable: true}, conditions: {Ready: Unknown 12h-ago NodeStatusUnknown}}}
    - name: or is off on purpose
      objects: {Node/a: {spec: {unschedulable: true}, conditions: {Ready: Unknown 2h-ago NodeStatusUnknown}}}

- name: a volume, its claim and a running pod
  finds: [overdue-deletion PersistentVolume/disk confirmed]
  says: [Pod ml/db still uses it, pvc-protection]
  objects:
    PersistentVolume/disk: {deleted: 9h-ago, finalizers: [kubernetes.io/pv-protection], spec: {claimRef: {namespace: ml, name: data}}, status: {phase: Bound}}
    PersistentVolumeClaim/data: {deleted: 9h-ago, finalizers: [kubernetes.io/pvc-protection]}
    Pod/db: {conditions: {Ready: "True"}, spec: {nodeName: a, volumes: [{persistentVolumeClaim: {claimName: data}}]}, status: {phase: Running}}
  variations:
    - name: or a snapshot
      finds: [overdue-deletion PersistentVolume/disk confirmed]
      says: [VolumeSnapshot ml/nightly, no such class]
      objects:
        PersistentVolumeClaim/data: {finalizers: [snapshot.storage.kubernetes.io/pvc-as-source-protection]}
        VolumeSnapshot/nightly: {spec: {source: {persistentVolumeClaimName: data}}, status: {readyToUse: false, error: {message: no such class}}}

- name: a released volume
  finds: [unreclaimed-volume PersistentVolume/disk confirmed]
  objects:
    PersistentVolume/disk: {spec: {persistentVolumeReclaimPolicy: Delete}, status: {phase: Failed, message: denied, lastPhaseTransitionTime: 9h-ago}}
  variations:
    - name: that is to be kept
      objects: {PersistentVolume/disk: {spec: {persistentVolumeReclaimPolicy: Retain}}}

- name: a drain and a budget
  finds: [overdue-deletion NodeClaim/a confirmed]
  says: [PodDisruptionBudget ml/serve, can never allow, machine that still runs]
  never: [Pod ml/agent]
  objects:
    NodeClaim/a: {deleted: 9h-ago, finalizers: [karpenter.sh/termination], status: {nodeName: a, providerID: i-1}}
    Node/a: {deleted: 9h-ago, finalizers: [karpenter.sh/termination], spec: {providerID: i-1}, conditions: {Ready: "True"}}
    Pod/agent: {owner: DaemonSet/agent, conditions: {Ready: "True"}, spec: {nodeName: a, tolerations: [{operator: Exists}]}, status: {phase: Running}}
    Pod/serve: {labels: {app: serve}, conditions: {Ready: "True"}, spec: {nodeName: a, restartPolicy: Always}, status: {phase: Running}}
    PodDisruptionBudget/serve: {spec: {selector: {matchLabels: {app: serve}}}, status: {currentHealthy: 1, desiredHealthy: 1, expectedPods: 1}}
  variations:
    - name: that waits for a broken pod elsewhere
      finds: [overdue-deletion NodeClaim/a confirmed]
      says: [Pod ml/serve-2 keeps failing]
      objects:
        Pod/serve-2: {<<: *crashing, in: ml, labels: {app: serve}, spec: {nodeName: b}}
        Node/b: {}
        PodDisruptionBudget/serve: {status: {expectedPods: 2}}
    - name: that lets pods go one by one
      objects:
        PodDisruptionBudget/serve: {status: {expectedPods: 2}, conditions: {DisruptionAllowed: False 2m-ago}}
    - name: and another
      finds: [overdue-deletion NodeClaim/a confirmed]
      says: [more than one budget]
      objects:
        PodDisruptionBudget/all: {spec: {selector: {}}, status: {disruptionsAllowed: 5}}
    - name: that Karpenter will override
      objects:
        NodeClaim/a: {annotations: {karpenter.sh/nodeclaim-termination-timestamp: in-3h}}
    - name: or a pod that must not be disrupted
      finds: [overdue-deletion NodeClaim/a confirmed]
      says: [karpenter.sh/do-not-disrupt-]
      objects: {Pod/serve: {annotations: {karpenter.sh/do-not-disrupt: "true"}}}
    - name: or a job that is finishing
      objects:
        Node/a: {deleted: 30m-ago}
        Pod/serve: {annotations: {karpenter.sh/do-not-disrupt: "true"}, spec: {restartPolicy: Never}}
    - name: or a pod that is checkpointing
      objects: {Pod/serve: {deleted: in-1h, grace: 36000}}
    - name: or a volume that will not detach
      finds: [overdue-deletion NodeClaim/a confirmed]
      says: [csi-1, timed out, disk is detached]
      objects:
        Pod/serve: null
        VolumeAttachment/csi-1:
          deleted: 9h-ago
          finalizers: [external-attacher/disks]
          spec: {nodeName: a, source: {persistentVolumeName: disk}}
          status: {detachError: {message: timed out}}
    - name: or a machine that is slow to end
      objects:
        NodeClaim/a: {conditions: {InstanceTerminating: True 12m-ago}}
    - name: that hold a NodeClass
      finds: [overdue-deletion EC2NodeClass/gpu confirmed]
      says: [PodDisruptionBudget ml/serve]
      objects:
        EC2NodeClass.karpenter.k8s.aws/gpu: {in: "", deleted: 9h-ago, finalizers: [karpenter.k8s.aws/termination]}
        NodeClaim/a: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gpu}}}
    - name: under Cluster API
      finds: [overdue-deletion Machine/a confirmed]
      says: [PodDisruptionBudget ml/serve]
      objects:
        NodeClaim/a: null
        Node/a: {deleted: null, spec: {unschedulable: true}}
        Machine.cluster.x-k8s.io/a: {deleted: 9h-ago, finalizers: [machine.cluster.x-k8s.io], status: {nodeRef: {name: a}}}
    - name: by hand
      why: Node/a waiting
      objects: {NodeClaim/a: null, Node/a: {deleted: null, spec: {unschedulable: true}}}

- name: the cluster autoscaler's drain
  objects:
    # The taint's value is the time: ten minutes before the cases' now.
    Node/a: {spec: {taints: [{key: ToBeDeletedByClusterAutoscaler, value: "1780271400"}]}}
    Pod/serve: {labels: {app: serve}, conditions: {Ready: "True"}, spec: {nodeName: a}, status: {phase: Running}}
    PodDisruptionBudget/serve: {spec: {selector: {}}, status: {currentHealthy: 1, desiredHealthy: 1, expectedPods: 2}}
  variations:
    - name: a day later
      finds: [blocked-drain Node/a confirmed]
      objects:
        Node/a: {spec: {taints: [{key: ToBeDeletedByClusterAutoscaler, value: "1780185000"}]}}
        PodDisruptionBudget/serve: {conditions: {DisruptionAllowed: False 9h-ago}}

- name: a deleted claim that never launched
  finds: [overdue-deletion NodeClaim/a suspected]
  says: [no machine was ever launched]
  never: [Look up the machine, upstream]
  objects:
    NodeClaim/a: {deleted: 9h-ago, finalizers: [karpenter.sh/termination], conditions: {Launched: Unknown 9h-ago LaunchFailed}}

- name: a Machine with a hook before its drain
  finds: [overdue-deletion Machine/a confirmed]
  says: [pre-drain.delete.hook.machine.cluster.x-k8s.io/storage, server would run on]
  never: [/etcd]
  objects:
    Machine.cluster.x-k8s.io/a:
      deleted: 9h-ago
      finalizers: [machine.cluster.x-k8s.io]
      annotations: {pre-drain.delete.hook.machine.cluster.x-k8s.io/storage: "", pre-terminate.delete.hook.machine.cluster.x-k8s.io/etcd: ""}
  variations:
    - name: or after it
      finds: [overdue-deletion Machine/a confirmed]
      says: [pre-terminate.delete.hook.machine.cluster.x-k8s.io/etcd]
      objects:
        Machine.cluster.x-k8s.io/a:
          annotations: {pre-drain.delete.hook.machine.cluster.x-k8s.io/storage: null}
          conditions: {Deleting: True 9h-ago WaitingForPreTerminateHook}
    - name: that it has not come to
      finds: [overdue-deletion Machine/a suspected]
      says: [DrainingSucceeded=False (Draining), has seen the deletion]
      never: [/etcd, is installed]
      objects:
        Machine.cluster.x-k8s.io/a:
          annotations: {pre-drain.delete.hook.machine.cluster.x-k8s.io/storage: null}
          conditions: {DrainingSucceeded: False 9h-ago Draining}
    - name: and paused
      finds: [overdue-deletion Machine/a suspected]
      says: [paused by the annotation cluster.x-k8s.io/paused, clusterctl move]
      objects: {Machine.cluster.x-k8s.io/a: {annotations: {cluster.x-k8s.io/paused: ""}}}

- name: a custom resource that was failing before its deletion
  finds: [overdue-deletion Database/orders suspected]
  says: [deletion protection is on]
  objects:
    Database.acme.io/orders: {deleted: 9h-ago, finalizers: [acme.io/drop], conditions: {Synced: False 10h-ago ReconcileError deletion protection is on}}
  variations:
    - name: and is paused
      finds: [overdue-deletion Database/orders suspected]
      says: [paused by spec.paused]
      objects: {Database.acme.io/orders: {spec: {paused: true}}}

- name: a snapshot whose content cannot be deleted
  finds: [overdue-deletion VolumeSnapshot/nightly suspected]
  says: [VolumeSnapshotContent c, an image uses it, the snapshot would stay there]
  objects:
    VolumeSnapshot/nightly:
      deleted: 9h-ago
      finalizers: [snapshot.storage.kubernetes.io/volumesnapshot-bound-protection, snapshot.storage.kubernetes.io/volumesnapshot-as-source-protection]
      status: {readyToUse: true, boundVolumeSnapshotContentName: c}
    VolumeSnapshotContent.snapshot.storage.k8s.io/c:
      in: ""
      deleted: 9h-ago
      finalizers: [snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection]
      status: {error: {message: an image uses it}}
  variations:
    - name: or that is being restored
      finds: [overdue-deletion VolumeSnapshot/nightly confirmed]
      says: [PersistentVolumeClaim ml/copy is still being made from it]
      never: [ml/done]
      objects:
        VolumeSnapshotContent.snapshot.storage.k8s.io/c: {deleted: null}
        PersistentVolumeClaim/copy: {spec: {dataSource: {kind: VolumeSnapshot, name: nightly}}, status: {phase: Pending}}
        PersistentVolumeClaim/done: {spec: {dataSource: {kind: VolumeSnapshot, name: nightly}}, status: {phase: Bound}}

- name: an Ingress whose webhook has empty Endpoints
  finds: [overdue-deletion Ingress/web suspected]
  says: [Service ml/hooks has no pod, the load balancer]
  objects:
    Ingress.networking.k8s.io/web: {deleted: 9h-ago, finalizers: [ingress.k8s.aws/resources]}
    ValidatingWebhookConfiguration/balancer:
      webhooks:
        - name: ingresses.example.com
          clientConfig: {service: {namespace: ml, name: hooks}}
          rules: [{operations: [UPDATE], apiGroups: [networking.k8s.io], resources: [ingresses]}]
    Service/hooks: {spec: {selector: {app: balancer}}}
    Endpoints/hooks: {subsets: [{notReadyAddresses: [{ip: 192.0.2.1}]}]}
  variations:
    - name: or a server
      finds: [overdue-deletion Ingress/web suspected]
      never: [ml/hooks]
      objects: {Endpoints/hooks: {subsets: [{addresses: [{ip: 192.0.2.1}]}]}}

- name: a snapshot that fails
  finds: [failed-snapshot VolumeSnapshot/nightly suspected]
  says: [access denied]
  objects:
    VolumeSnapshot/nightly: {created: 9h-ago, spec: {source: {persistentVolumeClaimName: data}}, status: {readyToUse: false, error: {message: access denied}}}
  variations:
    - name: or is slow
      objects: {VolumeSnapshot/nightly: {status: {error: null}}}
