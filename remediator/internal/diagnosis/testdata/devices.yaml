- name: a GPU node
  objects:
    Node/a:
      labels: {nvidia.com/gpu.count: "8", nvidia.com/gpu.product: H100, node.kubernetes.io/instance-type: p5.48xlarge}
      conditions: {Ready: "True"}
      status: {capacity: {cpu: 64, nvidia.com/gpu: 8}, allocatable: {cpu: 60, nvidia.com/gpu: 8}}
    Pod/nvidia-device-plugin-a: &plugin
      owner: DaemonSet/nvidia-device-plugin
      created: 9h-ago
      conditions: {Ready: True 9h-ago}
      spec: {nodeName: a}
      status: {phase: Running}
  variations:
    - name: with an unhealthy GPU
      finds: [missing-devices Node/a confirmed]
      says: [only 7 are allocatable, Xid, restart the device plugin before]
      objects: {Node/a: {status: {allocatable: {nvidia.com/gpu: 7}}}}
    - name: whose plugin is restarting
      objects: {Node/a: {status: {allocatable: {nvidia.com/gpu: 0}}}, Pod/nvidia-device-plugin-a: {created: 30s-ago}}
    - name: with a GPU off the bus
      finds: [missing-devices Node/a suspected]
      says: [nvidia.com/gpu.count=8]
      objects: {Node/a: {status: &seven {capacity: {nvidia.com/gpu: 7}, allocatable: {nvidia.com/gpu: 7}}}}
    - name: that has fewer than its peers
      finds: [missing-devices Node/a suspected]
      says: [most nodes of its instance type have 8]
      objects:
        Node/a: {labels: {nvidia.com/gpu.count: "7"}, status: *seven}
        Node/b: &peer {labels: {nvidia.com/gpu.count: "8", nvidia.com/gpu.product: H100, node.kubernetes.io/instance-type: p5.48xlarge}}
        Node/c: *peer
    - name: with one GPU split by MIG
      objects:
        Node/a: {status: {capacity: {nvidia.com/gpu: 7, nvidia.com/mig-1g.10gb: 7}, allocatable: {nvidia.com/gpu: 7, nvidia.com/mig-1g.10gb: 7}}}
    - name: that advertises none
      finds: [no-gpus Node/a suspected]
      says: [though its device plugin runs]
      objects: {Node/a: {status: &none {capacity: {nvidia.com/gpu: null}, allocatable: {nvidia.com/gpu: null}}}}
    - name: whose driver does not build
      finds: [no-gpus Node/a confirmed]
      says: [nvidia-driver-a keeps failing, would only wait again]
      why: Pod/nvidia-device-plugin-a stuck
      objects:
        Node/a: {status: *none}
        Pod/nvidia-device-plugin-a:
          conditions: {Ready: False 9h-ago}
          status: {phase: Pending, initContainerStatuses: [{name: toolkit-validation, state: {running: {startedAt: 9h-ago}}}]}
        Pod/nvidia-driver-a: &failing
          <<: *plugin
          conditions: {Ready: False 9h-ago}
          status: {phase: Running, containerStatuses: [{name: driver, restartCount: 90, state: {waiting: {reason: CrashLoopBackOff}}}]}
    - name: whose driver is still building
      objects: {Node/a: {created: 11m-ago, status: *none}}
    - name: that gives its GPUs to virtual machines
      objects: {Node/a: {labels: {nvidia.com/gpu.workload.config: vm-passthrough}, status: *none}}
    - name: with a layout that its MIG strategy forbids
      finds: [no-gpus Node/a suspected]
      says: [strategy to mixed]
      objects: {Node/a: {labels: {nvidia.com/gpu.product: H100-MIG-INVALID}, status: *none}}
    - name: whose MIG change failed
      finds: [mig-change Node/a confirmed]
      says: [Pod ml/train still has one of its GPUs]
      objects:
        Node/a: {labels: {nvidia.com/mig.config: all-1g.10gb, nvidia.com/mig.config.state: failed}}
        Pod/train: &training {conditions: {Ready: "True"}, spec: {nodeName: a, containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]}, status: {phase: Running}}
    - name: whose MIG change has begun
      objects:
        Node/a: {labels: {nvidia.com/mig.config.state: pending, nvidia.com/gpu.deploy.device-plugin: paused-for-mig-change}}
        Pod/nvidia-device-plugin-a: {deleted: in-10s, grace: 30}
    - name: whose driver upgrade waits for a pod
      finds: [driver-upgrade Node/a suspected]
      says: [pod-deletion-required, Pod ml/train, uncordon the node]
      objects: {Node/a: {labels: {nvidia.com/gpu-driver-upgrade-state: pod-deletion-required}}, Pod/train: *training}
    - name: whose driver upgrade failed
      finds: [driver-upgrade Node/a confirmed]
      says: [nvidia-driver-a]
      objects: {Node/a: {labels: {nvidia.com/gpu-driver-upgrade-state: upgrade-failed}}, Pod/nvidia-driver-a: *failing}
    - name: whose driver upgrade is under way
      objects:
        Node/a:
          labels: {nvidia.com/gpu-driver-upgrade-state: drain-required}
          spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, timeAdded: 20m-ago}]}
    - name: whose driver upgrade is set to wait for jobs
      objects: {Node/a: {labels: {nvidia.com/gpu-driver-upgrade-state: wait-for-jobs-required}}, Pod/train: *training}

- name: a DRA node with its GPU in use
  why: Pod/next waiting
  objects:
    Node/a: {labels: {nvidia.com/gpu.present: "true"}, conditions: {Ready: "True"}, status: {allocatable: {cpu: 8}}}
    Pod/gpu-dra-kubelet-plugin-a: {<<: *plugin, owner: DaemonSet/gpu-dra-kubelet-plugin}
    DeviceClass/gpu: {spec: {selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]}}
    ResourceSlice/a: {spec: {driver: gpu.example.com, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: gpu-0}]}}
    ResourceClaim/first:
      created: 9h-ago
      finalizers: [resource.kubernetes.io/delete-protection]
      status:
        allocation: &allocation {devices: {results: [{driver: gpu.example.com, pool: a, device: gpu-0}]}}
        reservedFor: [{resource: pods, name: first, uid: Pod/first}]
    Pod/first: {conditions: {Ready: "True"}, spec: {nodeName: a, resourceClaims: [{resourceClaimName: first}]}, status: {phase: Running}}
    ResourceClaim/next: {created: 9h-ago, spec: {devices: {requests: [{exactly: {deviceClassName: gpu}}]}}}
    Pod/next:
      conditions: {PodScheduled: False 9h-ago Unschedulable 1 cannot allocate all claims}
      spec: {resourceClaims: [{resourceClaimName: next}]}
      status: {phase: Pending}
  variations:
    - name: by a pod that is gone
      finds: [held-device ResourceClaim/first suspected]
      says: ["first, which is gone", Pod ml/next]
      objects: {Pod/first: null}
    - name: by two claims
      finds: [held-device ResourceClaim/next suspected]
      says: [ml/first was given one of its devices too]
      objects: {ResourceClaim/next: {status: {allocation: *allocation}}, Pod/next: null}
    - name: and watched by an administrator's claim
      objects:
        ResourceClaim/next: {status: {allocation: {devices: {results: [{driver: gpu.example.com, pool: a, device: gpu-0, adminAccess: true}]}}}}
        Pod/next: null
    - name: by a zombie claim that holds a namespace
      finds: [zombie-claim ResourceClaim/first confirmed]
      says: [Namespace ml]
      why: Pod/next stuck
      objects: {Pod/first: null, ResourceClaim/first: {deleted: 9h-ago}, Namespace/ml: {deleted: 9h-ago}}
    - name: or by nobody
      finds: [unallocated-claim ResourceClaim/next suspected]
      says: [none of the driver's devices is in use]
      objects: {Pod/first: null, ResourceClaim/first: null}
    - name: and a claim for a class that does not exist
      finds: [unallocated-claim ResourceClaim/next confirmed]
      objects: {ResourceClaim/next: {spec: {devices: {requests: [{deviceClassName: gpus}]}}}}
    - name: that has withdrawn the device
      finds: [unstarted-pod Pod/first confirmed]
      says: [no longer publishes]
      why: ResourceClaim/first stuck
      objects:
        Pod/first: &creating {conditions: {Ready: False 9h-ago}, status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: ContainerCreating}}}]}}
        ResourceSlice/a: {spec: {devices: [{name: gpu-1}]}}
    - name: that is in a stale ComputeDomain
      finds: [unstarted-pod Pod/first confirmed]
      says: [no ComputeDomain has that UID, computeDomain-]
      objects:
        Pod/first: *creating
        Node/a: {labels: {resource.nvidia.com/computeDomain: ComputeDomain/old}}
        ComputeDomain/ring: {}
        ResourceClaim/first: {spec: {devices: {config: [{opaque: {parameters: {domainID: ComputeDomain/ring}}}]}}}
    - name: that has lost its slice
      finds: [missing-slice Node/a suspected]
      says: [gpu.example.com, gpu-dra-kubelet-plugin-a]
      why: ResourceClaim/next stuck
      objects:
        ResourceSlice/a: {spec: {nodeName: b, pool: {name: b}}}
        Node/b: {labels: {nvidia.com/gpu.present: "true"}}
    - name: whose driver was removed under a terminating pod
      finds: [terminating-pod Pod/first confirmed]
      says: [gpu.example.com publishes nothing, given to another pod]
      never: [machine is off]
      objects:
        Node/a: {labels: null}
        Pod/gpu-dra-kubelet-plugin-a: null
        ResourceSlice/a: {spec: {nodeName: b, pool: {name: b}}}
        Pod/first: {deleted: 9h-ago, grace: 30}
    - name: whose pool is half published
      finds: [incomplete-pool ResourceSlice/a suspected]
      objects: {ResourceSlice/a: {created: 9h-ago, spec: {pool: {resourceSliceCount: 2}}}}

- name: a NodeClaim in use
  objects:
    NodeClaim/a:
      created: 9h-ago
      conditions: {Launched: True 9h-ago, Registered: True 9h-ago, Initialized: True 9h-ago}
      status: {nodeName: a, providerID: i-1}
    Node/a: {created: 9h-ago, labels: {karpenter.sh/nodepool: gpu}, conditions: {Ready: "True"}, spec: {providerID: i-1}}
    Node/system: {}
  variations:
    - name: that has lost its Node
      finds: [unusable-nodeclaim NodeClaim/a confirmed]
      says: [has lost its Node a, kubectl delete nodeclaims]
      objects: {Node/a: null}
    - name: whose Node is not in a partial dump
      partial: true
      objects: {Node/a: null}
    - name: or a Node that has lost its claim
      finds: [unclaimed-node Node/a suspected]
      objects: {NodeClaim/a: {status: {nodeName: system, providerID: i-2}}}
    - name: or one that never launched
      finds: [unusable-nodeclaim NodeClaim/a confirmed]
      says: [quota exceeded]
      objects: {Node/a: null, NodeClaim/a: {conditions: {Launched: Unknown 9h-ago LaunchFailed quota exceeded}, status: null}}
    - name: or one that is booting
      objects: {Node/a: null, NodeClaim/a: {conditions: {Launched: True 12m-ago, Registered: Unknown 12m-ago NodeNotFound}}}
    - name: or one that keeps a start-up taint
      finds: [unusable-nodeclaim NodeClaim/a confirmed]
      says: [StartupTaintsExist, cilium-a]
      objects:
        NodeClaim/a: {conditions: {Initialized: Unknown 9h-ago StartupTaintsExist}}
        Pod/cilium-a: {<<: *failing, owner: DaemonSet/cilium}

- name: a node that keeps its capacity from before MIG
  objects:
    Node/a:
      labels: {nvidia.com/mig.config: all-1g.10gb, nvidia.com/mig.config.state: success}
      conditions: {Ready: True 9h-ago}
      status:
        capacity: {nvidia.com/gpu: "8", nvidia.com/mig-3g.40gb: "16", nvidia.com/mig-1g.10gb: "56"}
        allocatable: {nvidia.com/gpu: "0", nvidia.com/mig-3g.40gb: "0", nvidia.com/mig-1g.10gb: "56"}
  variations:
    - name: and has lost the new devices too
      finds: [missing-devices Node/a suspected]
      objects: {Node/a: {status: {allocatable: {nvidia.com/mig-1g.10gb: "0"}}}}
    - name: under a layout that may leave some GPUs whole
      finds: [missing-devices Node/a suspected]
      objects: {Node/a: {labels: {nvidia.com/mig.config: half}}}

- name: an AMD node whose plugin offers nothing
  finds: [no-gpus Node/a suspected]
  says: [amd-smi]
  never: [nvidia-smi]
  objects:
    Node/a: {labels: {feature.node.kubernetes.io/amd-gpu: "true"}, conditions: {Ready: True 9h-ago}, status: {allocatable: {cpu: "8"}}}
    Pod/amdgpu-device-plugin-a: {owner: DaemonSet/amdgpu-device-plugin, conditions: {Ready: True 9h-ago}, spec: {nodeName: a}, status: {phase: Running}}

- name: a device plugin that gets no sandbox while the toolkit fails
  finds: [unstarted-pod Pod/nvidia-toolkit-a confirmed]
  objects:
    Pod/nvidia-device-plugin-a:
      owner: DaemonSet/nvidia-device-plugin
      created: 9h-ago
      spec: {nodeName: a}
      status: {phase: Pending, initContainerStatuses: [{name: validation, state: {waiting: {reason: PodInitializing}}}]}
    Pod/nvidia-toolkit-a:
      owner: DaemonSet/nvidia-toolkit
      created: 9h-ago
      spec: {nodeName: a}
      status: {phase: Pending, containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff}}}]}

- name: a claim for a device with a taint
  finds: [unallocated-claim ResourceClaim/gpu suspected]
  says: ["acme.io/overheated:NoSchedule"]
  objects:
    DeviceClass/gpu: {spec: {selectors: [{cel: {expression: device.driver == "acme.io"}}]}}
    ResourceSlice/a: {spec: {driver: acme.io, devices: [{name: gpu-0, taints: [{key: acme.io/overheated, effect: NoSchedule}]}]}}
    ResourceClaim/gpu: {created: 9h-ago, spec: {devices: {requests: [{exactly: {deviceClassName: gpu}}]}}}
    Pod/train:
      created: 9h-ago
      conditions: {PodScheduled: False 9h-ago Unschedulable cannot allocate all claims}
      spec: {resourceClaims: [{name: gpu, resourceClaimName: gpu}]}
      status: {phase: Pending}

- name: a pod that does not tolerate the only GPU node
  finds: [unscheduled-pod Pod/train suspected]
  says: ["the taint dedicated, which the pod does not tolerate"]
  objects:
    Node/cpu: {status: {allocatable: {cpu: "8"}}}
    Node/gpu: {spec: {taints: [{key: dedicated, effect: NoSchedule}]}, status: {allocatable: {nvidia.com/gpu: "8"}}}
    Pod/train:
      created: 9h-ago
      conditions: {PodScheduled: "False 9h-ago Unschedulable 0/2 nodes are available: 1 Insufficient nvidia.com/gpu, 1 node(s) had untolerated taint(s)."}
      spec: {containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]}
      status: {phase: Pending}
  variations:
    - name: or finds it cordoned
      finds: [unscheduled-pod Pod/train suspected]
      says: [Only if that reason has passed]
      objects: {Node/gpu: {spec: {taints: null, unschedulable: true}}}
    - name: or does, and waits for room
      objects: {Pod/train: {spec: {tolerations: [{key: dedicated, operator: Exists}]}}}
    - name: beside another that is full
      objects: {Node/cpu: {status: {allocatable: {nvidia.com/gpu: "8"}}}}

- name: a node that shares its GPUs
  objects:
    Node/a:
      labels: {nvidia.com/gpu.count: "2", nvidia.com/gpu.replicas: "4", nvidia.com/gpu.product: L4-SHARED}
      conditions: {Ready: True 9h-ago}
      status: {capacity: {nvidia.com/gpu: "8"}, allocatable: {nvidia.com/gpu: "8"}}
  variations:
    - name: and has lost one
      finds: [missing-devices Node/a suspected]
      says: [shared 4 ways]
      objects: {Node/a: {status: {capacity: {nvidia.com/gpu: "4"}, allocatable: {nvidia.com/gpu: "4"}}}}

- name: a running pod whose GPU has failed
  finds: [unhealthy-device Pod/train suspected]
  says: [GPU-3]
  objects:
    Pod/train:
      created: 9h-ago
      conditions: {Ready: "True"}
      spec: {nodeName: a}
      status: {phase: Running, containerStatuses: [{ready: true, allocatedResourcesStatus: [{resources: [{resourceID: GPU-3, health: Unhealthy}]}]}]}
  variations:
    - name: or is not known to work
      objects: {Pod/train: {status: {containerStatuses: [{ready: true, allocatedResourcesStatus: [{resources: [{resourceID: GPU-3, health: Unknown}]}]}]}}}

- name: a ready node with conditions of all sorts
  objects:
    Node/a: {conditions: {Ready: "True", DiskPressure: "False", AcceleratedHardwareReady: "True", SysctlChanged: "True"}}
  variations:
    - name: whose monitor reports a GPU
      finds: [unfit-node Node/a suspected]
      says: [fallen off the bus]
      objects: {Node/a: {conditions: {AcceleratedHardwareReady: False 9h-ago XID79 fallen off the bus}}}
    - name: whose disk stays full
      finds: [unfit-node Node/a suspected]
      says: [evicts pods]
      objects: {Node/a: {conditions: {DiskPressure: True 9h-ago}}}
    - name: that no cloud controller has initialised
      finds: [unfit-node Node/a confirmed]
      objects: {Node/a: {created: 9h-ago, spec: {taints: [{key: node.cloudprovider.kubernetes.io/uninitialized, effect: NoSchedule}]}}}
    - name: that Karpenter has tainted
      why: Node/a undecided
      objects: {Node/a: {spec: {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]}}}
