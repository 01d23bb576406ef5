# A machine takes more than 15 minutes to register its node. Karpenter deletes the NodeClaim
# then, whatever the machine is doing, and launches another that is just as slow.
#
# Cause: registrationTimeout in pkg/controllers/nodeclaim/lifecycle/liveness.go, which upstream intends.
version: 1
name: slow-registration
summary: Karpenter replaces a machine that is slow to register
victim: the pod to get a node
links: https://github.com/kubernetes-sigs/karpenter/issues/2920

subjects:
  - {use: karpenter, unfixed: v1.15.2}
fakes:
  scheduler: {}
  kubelet: {}

observe:
  app: {kind: Pod, name: app}
  claims: {kind: NodeClaim.karpenter.sh}
workload:
  - create: [pool, app]
  - {wait: 'claims.exists(c, condition(c, "Launched"))', for: a machine}
  - remember: {first: "claims[0].metadata.name"}
oracle:
  stuck: {says: the first machine has been replaced and the pod still waits, when: "claims.exists(c, c.metadata.name != first) && !has(app.spec.nodeName)"}
  through: {says: the pod has a node, when: has(app.spec.nodeName)}
  deadline: 18m
  whyFinal: Every further machine is deleted at the same age.

objects:
  pool:
    - {apiVersion: karpenter.kwok.sh, kind: KWOKNodeClass, metadata: {name: "{{trial}}"}, spec: {nodeRegistrationDelay: 17m}}
    - apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: "{{trial}}"}
      spec:
        disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 0s}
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
