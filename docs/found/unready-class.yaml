# A NodeClass stops being ready after Karpenter has planned a NodeClaim, and before it creates
# that. The claim is created. But the provider looks at the class again before it launches
# (Create in kwok/cloudprovider/cloudprovider.go), and Karpenter then deletes the claim.
version: 1
name: unready-class
summary: Karpenter launches a machine from a NodeClass that is not ready
victim: no machine to be launched
links: https://github.com/kubernetes-sigs/karpenter/issues/2918

subjects:
  - {use: karpenter, unfixed: v1.15.2}
fakes:
  scheduler: {}
  kubelet: {heartbeat: 2s}

observe:
  pool: {kind: NodePool, name: "{{trial}}"}
  class: {kind: KWOKNodeClass, name: "{{trial}}"}
  claims: {kind: NodeClaim.karpenter.sh}
  made: {writes: {client: karpenter, verb: create, resource: nodeclaims, status: 201}}
workload:
  - create: pool
  - {wait: 'condition(pool, "Ready")', for: the NodePool to be ready}
  - {create: app, with: {name: a}}
  - {patch: class, as: cloud, merge: {status: {conditions: [{type: Ready, status: "False", reason: Broken, message: broken, lastTransitionTime: "2026-01-01T00:00:00Z"}]}}}
oracle:
  stuck: {says: a machine was launched, when: 'claims.exists(c, condition(c, "Launched"))'}
  through: {says: the NodeClaim was made and is gone, when: size(made) > 0 && size(claims) == 0}
schedules:
  - name: late-claim
    description: The NodeClaim is created after Karpenter has seen its class break.
    matchers:
      claim: {says: the creation of the NodeClaim, client: karpenter, verb: create, resource: nodeclaims}
      break: {says: the write that breaks the NodeClass, client: cloud, verb: change}
      seen: {says: Karpenter's next write to the NodePool, client: karpenter, verb: change, resource: nodepools, after: break, status: 200}
    steps:
      - hold: break
      - hold: claim
      - release: break
      - await: seen
      - release: claim
    witness: [seen]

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
    metadata: {name: "{{name}}"}
    spec:
      nodeSelector: {karpenter.sh/nodepool: "{{trial}}"}
      containers: [{name: app, image: example.com/app}]
