# Everything that `unwedge fix --apply` needs. Each block stands alone: delete
# those of the rules that you leave out of --rules.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: unwedge
rules:
  # stale-retry
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [get, list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [localqueues, clusterqueues], verbs: [get]}
  - {apiGroups: [autoscaling.x-k8s.io], resources: [provisioningrequests], verbs: [list]}
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads/status], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # zombie-claim
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods, nodes], verbs: [get, list]}
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims, resourceclaims/status, resourceclaims/binding], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # stuck-nodeclaim
  - {apiGroups: [karpenter.sh], resources: [nodeclaims], verbs: [get, list]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
  - {apiGroups: [karpenter.sh], resources: [nodeclaims], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # empty-slice
  - {apiGroups: [resource.k8s.io], resources: [resourceslices, resourceclaims], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods, nodes], verbs: [get, list]}
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: [""], resources: [pods], verbs: [delete]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # ghost-pod
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: [apps], resources: [replicasets], verbs: [get]}
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: [""], resources: [pods], verbs: [delete]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
