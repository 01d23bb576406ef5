# A healthy node renews its Lease on time, but kube-controller-manager's watch of Leases
# stalls. The node lifecycle controller sees no renewal in its cache for the grace period,
# and declares the node unreachable. It marks the node's pods as not ready, which takes them
# out of their Services. The stall affects every node at once.
#
# Fix: the controller reads a Lease from the API server before it takes it for expired
# (tryUpdateNodeHealth in pkg/controller/nodelifecycle/node_lifecycle_controller.go).
version: 1
name: false-outage
summary: a healthy node is declared unreachable from a stale cache of Leases
victim: a pod on a healthy node to stay ready
links: https://github.com/kubernetes/kubernetes/pull/138698

subjects:
  - use: kube-controller-manager
    controllers: [node-lifecycle-controller]
    args: [--node-monitor-grace-period=4s, --node-monitor-period=250ms] # The defaults are 50 s and 5 s.
    unfixed: 1.34.3
    fixed: 1.37.3
fakes:
  kubelet:
    nodes: "{{trial}}"
    heartbeat: 5m # As with a real kubelet, it is the Lease that shows the node to be alive.
    lease: 500ms

observe:
  pod: {kind: Pod, name: server}

workload:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: server}
      spec:
        nodeName: "{{trial}}"
        containers: [{name: serve, image: example.com/serve}]
  - {wait: 'condition(pod, "Ready")', for: the pod to be ready}
  - sleep: 5s # Longer than the grace period.

oracle:
  never:
    says: the pod runs on a node that renews its Lease, and is marked as not ready
    when: pod != null && pod.status.phase == "Running" && !condition(pod, "Ready")
  through: {says: the pod has stayed ready, when: 'condition(pod, "Ready")'}
  whyFinal: The harm is done once the pod is marked, since its Services then drop it. It lasts until the kubelet next writes the pod's status.

schedules:
  - name: stalled-leases
    description: The controller's watch of Leases stalls for longer than the grace period.
    matchers:
      ready: {says: the event that the pod is ready, client: kube-controller-manager, verb: watch, resource: pods, name: server, when: 'condition(object, "Ready")'}
      renewal: {says: the event of a renewal, client: kube-controller-manager, verb: watch, resource: leases, name: "{{trial}}", event: MODIFIED, after: ready}
      read: {says: the controller's own read of the Lease, client: kube-controller-manager, verb: get, resource: leases, name: "{{trial}}", status: 200}
      unreachable: {says: the write that declares the node unreachable, client: kube-controller-manager, verb: change, resource: nodes, subresource: status}
    steps:
      - hold: renewal
      - wait: 6s
      - release: renewal
    witness: [read]
    fatal: unreachable
