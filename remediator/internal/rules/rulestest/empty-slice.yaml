stuck:
  - {apiVersion: v1, kind: Namespace, metadata: {name: $ID}}
  - apiVersion: v1
    kind: Node
    metadata: {name: $ID, labels: {nvidia.com/gpu.count: "2"}}
    status: {conditions: [{type: Ready, status: "True"}]}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: $ID}
    spec: &empty
      driver: gpu.nvidia.com
      nodeName: $ID
      pool: {name: $ID, generation: 1, resourceSliceCount: 1}
  - &plugin
    apiVersion: v1
    kind: Pod
    metadata: &daemon
      name: plugin
      labels: {nvidia-dra-driver-gpu-component: kubelet-plugin}
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: plugin, uid: daemon, controller: true}]
    spec: {nodeName: $ID, containers: [{name: c, image: none}]}
    status: {phase: Running}
  - {<<: *plugin, metadata: {<<: *daemon, name: driver, labels: {app: nvidia-driver-daemonset}}}

cases:
  - {name: stuck, want: repair, says: publishes 0 devices}
  - {name: an empty list, want: repair, with: [{kind: ResourceSlice, metadata: {name: $ID}, spec: {devices: []}}]}
  - name: a cloud's label
    want: repair
    with:
      - &unlabelled {kind: Node, metadata: {name: $ID, labels: null}}
      - {kind: Node, metadata: {name: $ID, labels: {cloud.google.com/gke-accelerator: nvidia-l4}}}
  - name: the GPU Operator's plugin
    want: repair
    with: [{kind: Pod, metadata: {name: plugin, labels: {nvidia-dra-driver-gpu-component: null, app: nvidia-dra-driver-kubelet-plugin}}}]
  - name: a node feature
    want: repair
    with: [*unlabelled, {kind: Node, metadata: {name: $ID, labels: {feature.node.kubernetes.io/pci-10de.present: "true"}}}]
  - name: GPU capacity
    want: repair
    with: [*unlabelled, {kind: Node, metadata: {name: $ID}, status: {capacity: {nvidia.com/gpu: "4"}}}]
  - name: MIG instances are configured
    want: repair
    with: [{kind: Node, metadata: {name: $ID, labels: {nvidia.com/mig.config: all-1g.6gb, nvidia.com/mig.config.state: success}}}]
  - name: only an older generation has devices
    want: repair
    with:
      - &second {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: $ID-2}, spec: *empty}
      - {kind: ResourceSlice, metadata: {name: $ID-2}, spec: {devices: &two [{name: gpu-0}, {name: gpu-1}], pool: {generation: 0}}}

  - {name: healthy, want: none, with: [{kind: ResourceSlice, metadata: {name: $ID}, spec: {devices: *two}}]}
  - name: fewer devices than GPUs
    want: suspected
    with: [{kind: ResourceSlice, metadata: {name: $ID}, spec: {devices: [{name: gpu-0}]}}]
  - name: only shared counters
    want: none
    with: [{kind: ResourceSlice, metadata: {name: $ID}, spec: {sharedCounters: [{name: card, counters: {memory: {value: 24Gi}}}]}}]
  - name: the pool's other slice has the devices
    want: none
    with:
      - &halfway {kind: ResourceSlice, metadata: {name: $ID}, spec: {pool: {resourceSliceCount: 2}}}
      - *second
      - {kind: ResourceSlice, metadata: {name: $ID-2}, spec: {devices: *two, pool: {resourceSliceCount: 2}}}
  - {name: the pool is midway through an update, want: none, with: [*halfway]}
  - name: a newer generation has devices
    want: none
    with: [*second, {kind: ResourceSlice, metadata: {name: $ID-2}, spec: {devices: *two, pool: {generation: 2}}}]
  - {name: another driver, want: none, with: [{kind: ResourceSlice, metadata: {name: $ID}, spec: {driver: compute-domain.nvidia.com}}]}
  - {name: a node with no GPU, want: none, with: [*unlabelled]}
  - name: a node with no GPU left in its capacity
    want: none
    with: [*unlabelled, {kind: Node, metadata: {name: $ID}, status: {capacity: {nvidia.com/gpu: "0"}}}]
  - {name: the node is gone, want: none, without: [Node/$ID]}
  - name: MIG mode with no instances
    want: none
    with: [{kind: Node, metadata: {name: $ID, labels: {nvidia.com/mig.config: all-enabled}}}]
  - name: MIG is being set up
    want: none
    with: [{kind: Node, metadata: {name: $ID, labels: {nvidia.com/mig.config: all-1g.6gb, nvidia.com/mig.config.state: pending}}}]
  - name: a MIG layout of the user's own
    want: suspected
    with: [{kind: Node, metadata: {name: $ID, labels: {nvidia.com/mig.config: ours}}}]
  - {name: the plugin has only just started, want: none, late: Pod/plugin}
  - {name: no plugin, want: withheld, says: 0 pods, without: [Pod/plugin]}
  - {name: two plugins, want: withheld, says: 2 pods, with: [{<<: *plugin, metadata: {<<: *daemon, name: twin}}]}
  - {name: the plugin is on another node, want: withheld, with: [{kind: Pod, metadata: {name: plugin}, spec: {nodeName: other-$ID}}]}
  - {name: no DaemonSet owns the plugin, want: withheld, says: No DaemonSet, with: [{kind: Pod, metadata: {name: plugin, ownerReferences: null}}]}
  - {name: the plugin is waiting for the driver, want: withheld, with: [{kind: Pod, metadata: {name: plugin}, status: {phase: Pending}}]}
  - name: the node is not ready
    want: withheld
    with: [{kind: Node, metadata: {name: $ID}, status: {conditions: [{type: Ready, status: Unknown}]}}]
  - name: the node opts out
    want: withheld
    with: [{kind: Node, metadata: {name: $ID, annotations: &skip {unwedge.wedge-k8s.github.io/skip: "true"}}}]
  - {name: the plugin's namespace opts out, want: withheld, with: [{kind: Namespace, metadata: {name: $ID, annotations: *skip}}]}
