# The scheduler has chosen a node for a pod, and waits for the pod's volume, which nobody
# provisions. The user replaces the pod with one of the same name that needs no volume. The
# wait ends only if a look, once a second, finds no pod of that name. So it goes on, and the
# deleted pod keeps the node's GPUs in the scheduler's memory.
#
# Fix: the event of a pod's deletion frees what was set aside for it
# (handleAssumedPodDeletion in pkg/scheduler/eventhandlers.go).
version: 1
name: phantom-binding
summary: a deleted pod that waited for its volume keeps a node's GPUs
victim: the second pod to be bound
links:
  - https://github.com/kubernetes/kubernetes/issues/134217
  - https://github.com/kubernetes/kubernetes/pull/134157

subjects:
  - {use: kube-scheduler, unfixed: 1.34.3, fixed: 1.37.3}
fakes:
  kubelet:
    nodes: {name: "{{trial}}", capacity: {nvidia.com/gpu: 8}}

observe:
  pod: {kind: Pod, name: train}
  later: {kind: Pod, name: "{{probe}}"}
  volumeClaim: {kind: PersistentVolumeClaim, name: data}
  unschedulable: pod.status.?conditions.orValue([]).exists(c, c.type == "PodScheduled" && c.?reason.orValue("") == "Unschedulable")

parameters:
  pause:
    doc: how long after deleting the first pod the user creates the second
    default: 0s
    draw: 0s..3s

workload:
  - create: storage
  - {create: pod, with: {name: train, gpus: 8, volume: {name: data, persistentVolumeClaim: {claimName: data}}}}
  - {wait: '"volume.kubernetes.io/selected-node" in volumeClaim.metadata.annotations', for: the scheduler to ask for the volume}
  - delete: pod
  - sleep: "{{pause}}"
  - {create: pod, with: {name: train, gpus: 8, volume: {name: data, emptyDir: {}}}}

oracle:
  stuck: {says: "no pod is on the node, and the second pod is unschedulable", when: unschedulable}
  through: {says: the second pod is bound, when: has(pod.spec.nodeName)}
  settle: 3s # The scheduler looks for the first pod once a second, and a pod's first back-off is a second.
  probe:
    - {create: pod, with: {name: "{{probe}}", gpus: 0, volume: {name: data, emptyDir: {}}}}
    - {wait: has(later.spec.nodeName), for: a later pod that needs no GPU to be bound}
  whyFinal: It lasts ten minutes, which is how long the scheduler waits for a volume.

schedules:
  - name: replaced-at-once
    description: The scheduler's watch of pods lags, so it hears of the deletion and of the second pod together.
    matchers:
      first-gone: {says: the event of the first pod's deletion, client: kube-scheduler, verb: watch, resource: pods, name: train, event: DELETED}
      second: {says: the creation of the second pod, client: user, verb: create, resource: pods, name: train, when: "has(object.spec.volumes[0].emptyDir)"}
      bound: {says: the binding of the second pod, client: kube-scheduler, verb: create, resource: pods, subresource: binding, name: train, after: first-gone}
    steps:
      - hold: first-gone
      - await: second
      - quiet: kube-scheduler # The second pod's event is now right behind the one that is held.
      - release: first-gone
    witness: [first-gone, bound]
    fatal: first-gone

objects:
  storage:
    - apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: "{{trial}}"}
      provisioner: disks.example.com
      volumeBindingMode: WaitForFirstConsumer
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        storageClassName: "{{trial}}"
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Ti}}
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}"}
    spec:
      nodeSelector: {kubernetes.io/hostname: "{{trial}}"}
      volumes: ["{{volume}}"]
      containers:
        - name: train
          image: example.com/train
          resources: {limits: {nvidia.com/gpu: "{{gpus}}"}}
