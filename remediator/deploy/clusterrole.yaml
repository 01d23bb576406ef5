# Generated from what the rules declare: go generate ./remediator
# Everything that "unwedge fix --apply" needs. Each block stands alone: delete
# those of the rules that you leave out of --rules.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: unwedge
rules:
  # stale-retry
  - {apiGroups: ["kueue.x-k8s.io"], resources: [clusterqueues], verbs: [get]}
  - {apiGroups: ["kueue.x-k8s.io"], resources: [localqueues], verbs: [get]}
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: ["autoscaling.x-k8s.io"], resources: [provisioningrequests], verbs: [list]}
  - {apiGroups: ["kueue.x-k8s.io"], resources: [workloads], verbs: [get, list]}
  - {apiGroups: ["kueue.x-k8s.io"], resources: [workloads/status], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # zombie-claim
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims], verbs: [get, list]}
  - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims], verbs: [patch]}
  - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims/status], verbs: [patch]}
  - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims/binding], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # stuck-nodeclaim
  - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
  - {apiGroups: ["karpenter.sh"], resources: [nodeclaims], verbs: [get, list]}
  - {apiGroups: ["karpenter.sh"], resources: [nodeclaims], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # empty-slice
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims], verbs: [get, list]}
  - {apiGroups: ["resource.k8s.io"], resources: [resourceslices], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods], verbs: [delete]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # ghost-pod
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: ["apps"], resources: [replicasets], verbs: [get]}
  - {apiGroups: [""], resources: [pods], verbs: [delete]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
