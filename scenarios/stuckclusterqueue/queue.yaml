apiVersion: {{apiVersion "kueue.x-k8s.io" "ResourceFlavor"}}
kind: ResourceFlavor
metadata: {name: {{.}}}
---
apiVersion: {{apiVersion "kueue.x-k8s.io" "ClusterQueue"}}
kind: ClusterQueue
metadata: {name: {{.}}}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu]
      flavors:
        - name: {{.}}
          resources: [{name: cpu, nominalQuota: 8}]
