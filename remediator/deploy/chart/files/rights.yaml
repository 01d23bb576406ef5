# Generated from what the rules declare: go generate ./remediator
# What each rule needs to report, and what more it needs to repair.
stuck-clusterqueue:
  report:
    - {apiGroups: ["kueue.x-k8s.io"], resources: [clusterqueues], verbs: [get, list]}
    - {apiGroups: ["kueue.x-k8s.io"], resources: [workloads], verbs: [get, list]}
  repair:
    - {apiGroups: ["kueue.x-k8s.io"], resources: [clusterqueues], verbs: [patch]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
stale-retry:
  report:
    - {apiGroups: ["kueue.x-k8s.io"], resources: [clusterqueues], verbs: [get]}
    - {apiGroups: ["kueue.x-k8s.io"], resources: [localqueues], verbs: [get]}
    - {apiGroups: [""], resources: [namespaces], verbs: [get]}
    - {apiGroups: ["autoscaling.x-k8s.io"], resources: [provisioningrequests], verbs: [list]}
    - {apiGroups: ["kueue.x-k8s.io"], resources: [workloads], verbs: [get, list]}
  repair:
    - {apiGroups: ["kueue.x-k8s.io"], resources: [workloads/status], verbs: [patch]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
zombie-claim:
  report:
    - {apiGroups: [""], resources: [namespaces], verbs: [get]}
    - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
    - {apiGroups: [""], resources: [pods], verbs: [get, list]}
    - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims], verbs: [get, list]}
  repair:
    - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims], verbs: [patch]}
    - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims/status], verbs: [patch]}
    - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims/binding], verbs: [patch]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
stuck-nodeclaim:
  report:
    - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
    - {apiGroups: ["karpenter.sh"], resources: [nodeclaims], verbs: [get, list]}
  repair:
    - {apiGroups: ["karpenter.sh"], resources: [nodeclaims], verbs: [patch]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
empty-slice:
  report:
    - {apiGroups: [""], resources: [namespaces], verbs: [get]}
    - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
    - {apiGroups: [""], resources: [pods], verbs: [get, list]}
    - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims], verbs: [get, list]}
    - {apiGroups: ["resource.k8s.io"], resources: [resourceslices], verbs: [get, list]}
  repair:
    - {apiGroups: [""], resources: [pods], verbs: [delete]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
ghost-pod:
  report:
    - {apiGroups: [""], resources: [namespaces], verbs: [get]}
    - {apiGroups: [""], resources: [pods], verbs: [get, list]}
    - {apiGroups: ["apps"], resources: [replicasets], verbs: [get]}
  repair:
    - {apiGroups: [""], resources: [pods], verbs: [delete]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
