# The Workload of a serving pod group is deactivated, and Kueue deletes its pod. Kueue takes
# its finalizer off such a pod only once there is a replacement. A StatefulSet's replacement
# needs the same name, so it cannot come.
#
# Cause: isPodRunnableOrSucceeded and finalizeablePodsCount in pkg/controller/jobs/pod/pod_controller.go.
version: 1
name: evicted-server
summary: an evicted pod of a serving group keeps Kueue's finalizer
victim: the evicted pod to be gone
links: https://github.com/kubernetes-sigs/kueue/issues/13830

subjects:
  - {use: kueue, integrations: [pod], unfixed: v0.17.8}
fakes:
  scheduler: {}
  kubelet: {nodes: {name: "{{trial}}", capacity: {nvidia.com/gpu: 8}}}

observe:
  server: {kind: Pod, name: server-0}
  workload: {kind: Workload.kueue.x-k8s.io, name: server}

workload:
  - create: [queues, pod]
  - {wait: server.status.phase == "Running", for: the pod to run}
  - {patch: workload, merge: {spec: {active: false}}, as: admin}

oracle:
  stuck: {says: the pod has ended and keeps Kueue's finalizer, when: 'deleting(server) && server.status.phase == "Failed"'}
  through: {says: the pod is gone, when: server == null}
  settle: 3s
  whyFinal: The finalizer stays until a replacement joins the group, or the Workload is deleted.

objects:
  queues:
    - apiVersion: kueue.x-k8s.io
      kind: ResourceFlavor
      metadata: {name: "{{trial}}"}
    - apiVersion: kueue.x-k8s.io
      kind: ClusterQueue
      metadata: {name: "{{trial}}"}
      spec:
        namespaceSelector: {}
        resourceGroups:
          - coveredResources: [nvidia.com/gpu]
            flavors:
              - name: "{{trial}}"
                resources: [{name: nvidia.com/gpu, nominalQuota: 8}]
    - apiVersion: kueue.x-k8s.io
      kind: LocalQueue
      metadata: {name: team}
      spec: {clusterQueue: "{{trial}}"}
  pod:
    apiVersion: v1
    kind: Pod
    metadata:
      name: server-0
      labels: {kueue.x-k8s.io/queue-name: team, kueue.x-k8s.io/pod-group-name: server}
      annotations: {kueue.x-k8s.io/pod-group-total-count: "1", kueue.x-k8s.io/pod-group-serving: "true"}
    spec:
      containers: [{name: serve, image: example.com/serve, resources: {limits: {nvidia.com/gpu: 8}}}]
