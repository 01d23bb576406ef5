# With exclusive placement, JobSet's webhook sends each follower pod to the node pool
# of its leader. A new node joins, and a leader is bound to it before the webhook's
# cache has that node. The webhook takes the missing node for one whose pool is "", and
# pins the follower to that. The follower fits nowhere, and the leader keeps its GPUs.
# Upstream's report came to the same lookup by a node that had been deleted.
#
# Fix: the webhook refuses the follower, so that it is created again later
# (topologyFromPod in pkg/webhooks/pod_mutating_webhook.go).
version: 1
name: stranded-follower
summary: a JobSet's follower pod is pinned to a node pool with no name
victim: the follower to be bound beside its leader
links:
  - https://github.com/kubernetes-sigs/jobset/issues/1088
  - https://github.com/kubernetes-sigs/jobset/pull/1089

subjects:
  - name: jobset
    module: sigs.k8s.io/jobset
    install: [config/default]
    deployment: jobset-controller-manager
    unfixed: v0.10.1
    fixed: v0.12.0
  - {use: kube-controller-manager, controllers: [job-controller]}
fakes:
  scheduler: {}
  kubelet: {}

observe:
  earlierPods: {kind: Pod, owner: earlier-workers-0, where: has(object.spec.nodeName)}
  boundPods: {kind: Pod, owner: gang-workers-0, where: has(object.spec.nodeName)}
  follower: {kind: Pod, owner: gang-workers-0, labels: {batch.kubernetes.io/job-completion-index: "1"}, one: true}

workload:
  # The webhook begins to watch nodes when it first needs one.
  - {create: [node, jobSet], with: {pool: old, name: earlier}}
  - {wait: size(earlierPods) == 2, for: an earlier JobSet to fill the old pool}
  - {create: [node, jobSet], with: {pool: new, name: gang}}

oracle:
  stuck:
    says: the leader is bound, and the follower selects a pool with no name
    when: size(boundPods) == 1 && follower != null && follower.spec.nodeSelector["example.com/pool"] == ""
  through: {says: the leader and the follower are bound, when: size(boundPods) == 2}
  settle: 1s
  whyFinal: >-
    A pod's node selector cannot change, and a pending pod is never replaced.
    The controller that should delete misplaced followers only logs the mismatch.

schedules:
  - name: late-node
    description: JobSet hears of the new node only after it has been asked about the follower.
    matchers:
      node: {says: the event of the new node, client: jobset, verb: watch, resource: nodes, name: "{{trial}}-new", event: ADDED}
      looked-up:
        says: the creation of a follower for which the webhook looks up that node
        client: kube-controller-manager
        verb: create
        resource: pods
        when: object.metadata.generateName == "gang-workers-0-1-" && (has(response.spec) || response.code == 404)
      refused: {says: its refusal for want of the node, client: kube-controller-manager, verb: create, resource: pods, status: 404}
    steps:
      - hold: node
      - await: looked-up
      - release: node
    witness: [refused]
    fatal: node

objects:
  node:
    apiVersion: v1
    kind: Node
    metadata:
      name: "{{trial}}-{{pool}}"
      labels: {example.com/pool: "{{pool}}"}
    status:
      capacity: {nvidia.com/gpu: 8, pods: 110}
      allocatable: {nvidia.com/gpu: 8, pods: 110}
  jobSet:
    apiVersion: jobset.x-k8s.io
    kind: JobSet
    metadata:
      name: "{{name}}"
      annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: example.com/pool}
    spec:
      replicatedJobs:
        - name: workers
          template:
            spec:
              parallelism: 2
              completions: 2
              template:
                spec:
                  containers:
                    - name: train
                      image: example.com/train
                      resources: {limits: {nvidia.com/gpu: 4}}
