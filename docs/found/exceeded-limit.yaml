# A NodePool is limited to one node, and two pods that cannot share one are pending.
# Karpenter plans for both in one batch. After each new NodeClaim it subtracts an
# instance type's capacity from what the pool has left, and no capacity lists "nodes"
# (subtractMax in pkg/controllers/provisioning/scheduling/scheduler.go). So it launches two.
version: 1
name: exceeded-limit
summary: Karpenter launches more nodes than its NodePool's limit
victim: one pod to get a node, and the other to be refused one
links: https://github.com/kubernetes-sigs/karpenter/issues/2915

subjects:
  - {use: karpenter, unfixed: v1.15.2}
fakes:
  scheduler: {}
  kubelet: {heartbeat: 2s}

observe:
  claims: {kind: NodeClaim.karpenter.sh}
workload:
  - {create: app, with: {name: a}}
  - {create: app, with: {name: b}}
  - create: pool
oracle:
  stuck: {says: the pool has two machines and a limit of one, when: 'size(claims.filter(c, condition(c, "Registered") && !deleting(c))) > 1'}
  through: {says: the pool has one machine, when: 'size(claims) == 1 && condition(claims[0], "Initialized")'}
  whyFinal: A limit only stops launches, and Karpenter removes no node for being over it.

objects:
  pool:
    - {apiVersion: karpenter.kwok.sh, kind: KWOKNodeClass, metadata: {name: "{{trial}}"}}
    - apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: "{{trial}}"}
      spec:
        limits: {nodes: 1}
        disruption: {consolidateAfter: Never}
        template:
          spec:
            nodeClassRef: {group: karpenter.kwok.sh, kind: KWOKNodeClass, name: "{{trial}}"}
            requirements:
              - {key: kubernetes.io/os, operator: In, values: [linux]}
              - {key: kubernetes.io/arch, operator: In, values: [amd64]}
  app:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}"}
    spec:
      nodeSelector: {karpenter.sh/nodepool: "{{trial}}"}
      # The host port keeps two pods off one node.
      containers: [{name: app, image: example.com/app, ports: [{containerPort: 80, hostPort: 80}]}]
