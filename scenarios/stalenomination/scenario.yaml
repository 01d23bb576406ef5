# An urgent pod preempts another, and the scheduler keeps the whole node for it
# while the victim terminates. A small pod is turned away for that reason. Then the
# urgent pod is deleted. The scheduler retries nobody when a pod goes that was never
# bound, so the small pod waits beside four free GPUs.
#
# Fix: deleting a nominated pod retries those of its priority or lower
# (deletePodFromSchedulingQueue in pkg/scheduler/eventhandlers.go).
version: 1
name: stale-nomination
summary: a pod stays unschedulable after the preemptor that kept it out is deleted
victim: the small pod to be bound
links: https://github.com/kubernetes/kubernetes/pull/129058

subjects:
  - {use: kube-scheduler, unfixed: 1.32.3, fixed: 1.33.4}
fakes:
  kubelet:
    nodes: {name: "{{trial}}", capacity: {nvidia.com/gpu: 8}}
    pods: [{when: pod.metadata.name == "batch", linger: forever}] # It is saving a checkpoint.

observe:
  batch: {kind: Pod, name: batch}
  urgent: {kind: Pod, name: urgent}
  small: {kind: Pod, name: small}
  later: {kind: Pod, name: "{{probe}}"}
  unschedulable: small.status.?conditions.orValue([]).exists(c, c.type == "PodScheduled" && c.?reason.orValue("") == "Unschedulable")

workload:
  - create: priorities
  - {create: pod, with: {name: batch, priority: low, gpus: 4}, ifRefused: retry}
  - {wait: batch.status.phase == "Running", for: pod batch to run}
  - {create: pod, with: {name: urgent, priority: high, gpus: 8}, ifRefused: retry}
  - {wait: deleting(batch) && has(urgent.status.nominatedNodeName), for: pod urgent to preempt it}
  - {create: pod, with: {name: small, priority: low, gpus: 4}}
  - {wait: unschedulable, for: pod small to be turned away}
  - sleep: 1500ms # Any retry that an earlier event prompted comes after a back-off of a second.
  - delete: urgent

oracle:
  stuck:
    says: pod urgent is gone, four GPUs are free, and pod small is unschedulable
    when: urgent == null && unschedulable
  through: {says: pod small is bound, when: has(small.spec.nodeName)}
  settle: 2500ms # A pod's second back-off is 2 s.
  probe:
    - {create: pod, with: {name: "{{probe}}", priority: low, gpus: 0}}
    - {wait: has(later.spec.nodeName), for: a later pod that needs no GPU to be bound}
  whyFinal: >-
    It lasts until a bound pod goes or a node changes, and at most five and a half minutes,
    when the scheduler retries every pod that has long been unschedulable.

schedules:
  - name: workload-alone
    description: Nothing is held back or refused. The schedule only witnesses the order of the workload.
    matchers:
      urgent-gone: {says: the event of pod urgent's deletion, client: kube-scheduler, verb: watch, resource: pods, name: urgent, event: DELETED}
      bound: {says: the binding of pod small, client: kube-scheduler, verb: create, resource: pods, subresource: binding, name: small, after: urgent-gone}
    steps:
      - await: urgent-gone
    witness: [bound]
    fatal: urgent-gone

objects:
  priorities:
    - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: "{{trial}}-low"}, value: 10}
    - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: "{{trial}}-high"}, value: 1000}
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}"}
    spec:
      priorityClassName: "{{trial}}-{{priority}}"
      nodeSelector: {kubernetes.io/hostname: "{{trial}}"}
      terminationGracePeriodSeconds: 3600
      containers:
        - name: work
          image: example.com/work
          resources: {limits: {nvidia.com/gpu: "{{gpus}}"}}
