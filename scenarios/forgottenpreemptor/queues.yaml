# A queue with eight GPUs, in which a higher priority preempts a lower one.
apiVersion: {{apiVersion "kueue.x-k8s.io" "WorkloadPriorityClass"}}
kind: WorkloadPriorityClass
metadata: {name: {{trial}}-low}
value: 10
---
apiVersion: {{apiVersion "kueue.x-k8s.io" "WorkloadPriorityClass"}}
kind: WorkloadPriorityClass
metadata: {name: {{trial}}-high}
value: 1000
---
apiVersion: {{apiVersion "kueue.x-k8s.io" "ResourceFlavor"}}
kind: ResourceFlavor
metadata: {name: {{trial}}}
---
apiVersion: {{apiVersion "kueue.x-k8s.io" "ClusterQueue"}}
kind: ClusterQueue
metadata: {name: {{trial}}}
spec:
  namespaceSelector: {}
  queueingStrategy: BestEffortFIFO
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu, cpu]
      flavors:
        - name: {{trial}}
          resources:
            - {name: nvidia.com/gpu, nominalQuota: 8}
            - {name: cpu, nominalQuota: 1000}
---
apiVersion: {{apiVersion "kueue.x-k8s.io" "LocalQueue"}}
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: {{trial}}}
