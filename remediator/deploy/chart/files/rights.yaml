# What each rule needs to report, and what more it needs to repair.
# A test keeps this equal to what the code declares.
stale-retry:
  report:
    - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [get, list]}
    - {apiGroups: [kueue.x-k8s.io], resources: [localqueues, clusterqueues], verbs: [get]}
    - {apiGroups: [autoscaling.x-k8s.io], resources: [provisioningrequests], verbs: [list]}
    - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  repair:
    - {apiGroups: [kueue.x-k8s.io], resources: [workloads/status], verbs: [patch]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
zombie-claim:
  report:
    - {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get, list]}
    - {apiGroups: [""], resources: [pods, nodes], verbs: [get, list]}
    - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  repair:
    - {apiGroups: [resource.k8s.io], resources: [resourceclaims, resourceclaims/status, resourceclaims/binding], verbs: [patch]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
stuck-nodeclaim:
  report:
    - {apiGroups: [karpenter.sh], resources: [nodeclaims], verbs: [get, list]}
    - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
  repair:
    - {apiGroups: [karpenter.sh], resources: [nodeclaims], verbs: [patch]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
empty-slice:
  report:
    - {apiGroups: [resource.k8s.io], resources: [resourceslices, resourceclaims], verbs: [get, list]}
    - {apiGroups: [""], resources: [pods, nodes], verbs: [get, list]}
    - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  repair:
    - {apiGroups: [""], resources: [pods], verbs: [delete]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
ghost-pod:
  report:
    - {apiGroups: [""], resources: [pods], verbs: [get, list]}
    - {apiGroups: [apps], resources: [replicasets], verbs: [get]}
    - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  repair:
    - {apiGroups: [""], resources: [pods], verbs: [delete]}
    - {apiGroups: [""], resources: [events], verbs: [create]}
