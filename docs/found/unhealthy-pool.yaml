# A pool's first node registers, and Karpenter's write of the pool's NodeRegistrationHealthy
# condition fails once. The NodeClaim is saved as Registered all the same, so the retry skips
# registration, and that write with it. Whatever alerts on the condition keeps doing so.
#
# Cause: Reconcile in pkg/controllers/nodeclaim/lifecycle/registration.go sets Registered before it writes to the pool.
version: 1
name: unhealthy-pool
summary: a NodePool is not marked healthy though its node has registered, after one failed write
victim: the NodePool to be marked healthy

subjects:
  - {use: karpenter, unfixed: v1.15.2}
fakes:
  scheduler: {}
  kubelet: {heartbeat: 2s}

observe:
  pool: {kind: NodePool, name: "{{trial}}"}
  claims: {kind: NodeClaim.karpenter.sh}

workload:
  - create: [pool, app]

oracle:
  stuck:
    says: the node is initialized, and its pool is not marked healthy
    when: claims.exists(c, condition(c, "Initialized")) && !condition(pool, "NodeRegistrationHealthy")
  through: {says: the pool is marked healthy, when: 'condition(pool, "NodeRegistrationHealthy")'}
  whyFinal: Only the registration of a further node sets the condition.

schedules:
  - name: failed-write
    description: The write that marks the pool healthy fails once.
    matchers:
      healthy: &healthy
        says: the write that marks the pool healthy
        client: karpenter
        verb: change
        resource: nodepools
        when: condition(newObject, "NodeRegistrationHealthy")
      retried: {<<: *healthy, says: the second try at that write, status: 200}
    steps:
      - fail: healthy
    witness: [retried]
    fatal: healthy

objects:
  pool:
    - {apiVersion: karpenter.kwok.sh, kind: KWOKNodeClass, metadata: {name: "{{trial}}"}}
    - apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: "{{trial}}"}
      spec:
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
    metadata: {name: app}
    spec:
      nodeSelector: {karpenter.sh/nodepool: "{{trial}}"}
      containers: [{name: app, image: example.com/app}]
