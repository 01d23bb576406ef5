stuck:
  - {apiVersion: v1, kind: Namespace, metadata: {name: $ID}}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: serve}
    spec:
      replicas: 2
      selector: {matchLabels: {app: serve}}
      template: {metadata: {labels: {app: serve}}, spec: {containers: [{name: c, image: none}]}}
    status: {replicas: 2, readyReplicas: 2}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: ghost
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: serve, uid: uid-serve-$ID, controller: true}]
    spec: &spec {nodeName: $ID, containers: [{name: c, image: none}]}
    status: {phase: Failed, reason: UnexpectedAdmissionError, message: no healthy devices}

cases:
  - {name: stuck, want: repair, says: 2 of 2 replicas ready}
  - name: its ReplicaSet is at 0 of 0
    want: repair
    with: [{kind: ReplicaSet, metadata: {name: serve}, spec: {replicas: 0}, status: {replicas: 0, readyReplicas: null}}]
  - {name: OutOfcpu, want: repair, with: [{kind: Pod, metadata: {name: ghost}, status: {reason: OutOfcpu}}]}
  - {name: NodeAffinity, want: repair, with: [{kind: Pod, metadata: {name: ghost}, status: {reason: NodeAffinity}}]}
  - {name: TopologyAffinityError, want: repair, with: [{kind: Pod, metadata: {name: ghost}, status: {reason: TopologyAffinityError}}]}
  - name: another node is refusing pods
    want: repair
    late: Pod/new
    with:
      - &new {apiVersion: v1, kind: Pod, metadata: {name: new}, spec: *spec, status: {phase: Failed, reason: OutOfpods, message: full}}
      - {kind: Pod, metadata: {name: new}, spec: {nodeName: other-$ID}}

  - name: the replacements are not ready
    want: withheld
    says: 1 of 2 replicas ready
    with: [{kind: ReplicaSet, metadata: {name: serve}, status: {readyReplicas: 1}}]
  - {name: the node is still refusing new pods, want: withheld, says: "with OutOfpods: full", late: Pod/new, with: [*new]}
  - {name: a bare pod, want: none, with: [{kind: Pod, metadata: {name: ghost, ownerReferences: null}}]}
  - name: a Job's pod
    want: none
    with: [{kind: Pod, metadata: {name: ghost, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: serve, uid: job, controller: true}]}}]
  - name: an operator's pod
    want: none
    with: [{kind: Pod, metadata: {name: ghost, ownerReferences: [{apiVersion: example.com/v1, kind: ReplicaSet, name: serve, uid: uid-serve-$ID, controller: true}]}}]
  - {name: an evicted pod, want: none, with: [{kind: Pod, metadata: {name: ghost}, status: {reason: Evicted}}]}
  - {name: a running pod, want: none, with: [{kind: Pod, metadata: {name: ghost}, status: {phase: Running}}]}
  - {name: only just refused, want: none, late: Pod/ghost}
  - {name: its ReplicaSet is gone, want: suspected, without: [ReplicaSet/serve]}
  - name: it opts out
    want: withheld
    with: [{kind: Pod, metadata: {name: ghost, annotations: {unwedge.wedge-k8s.github.io/skip: "true"}}}]
