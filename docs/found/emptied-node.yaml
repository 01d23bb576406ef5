# Karpenter has checked that a node is empty, and taints it in order to delete it. Just
# before the taint lands, the scheduler binds a pod there that must not be disrupted.
# Karpenter does not look again (StartCommand in pkg/controllers/disruption/queue.go),
# and deletes the NodeClaim under the running pod.
version: 1
name: emptied-node
summary: Karpenter deletes a node as empty while a do-not-disrupt pod runs on it
victim: the pod to run on a node that stays
links: https://github.com/kubernetes-sigs/karpenter/issues/2916

subjects:
  - {use: karpenter, unfixed: v1.15.2}
fakes:
  scheduler: {}
  kubelet: {heartbeat: 2s}

observe:
  first: {kind: Pod, name: first}
  second: {kind: Pod, name: second}
  claims: {kind: NodeClaim.karpenter.sh}
  home: {kind: NodeClaim, where: 'second != null && object.?status.?nodeName.orValue("-") == second.spec.?nodeName.orValue("")', one: true}
workload:
  - create: pool
  - {create: app, with: {name: first}}
  - {wait: 'has(first.spec.nodeName) && claims.exists(c, condition(c, "Initialized"))', for: a machine for the first pod}
  - {delete: first, grace: 0s}
  - {create: app, with: {name: second}}
oracle:
  stuck: {says: the NodeClaim under the running pod is being deleted, when: 'deleting(home) && second.status.phase == "Running"'}
  through: {says: the second pod runs on a node that stays, when: 'home != null && !deleting(home) && second.status.phase == "Running"'}
  deadline: 2m
  whyFinal: A deletion cannot be taken back.

schedules:
  - name: late-taint
    description: The pod is bound after Karpenter's last check, and before its taint.
    timeout: 2m
    matchers:
      submit: {says: the submission of the second pod, client: user, verb: create, resource: pods, name: second}
      taint:
        says: Karpenter's taint on the empty node
        client: karpenter
        verb: change
        resource: nodes
        when: newObject.spec.taints.exists(t, t.key == "karpenter.sh/disrupted")
      running: {says: the event of the running pod, client: karpenter, verb: watch, resource: pods, name: second, when: object.status.phase == "Running"}
    steps:
      - hold: submit
      - hold: taint
      - release: submit
      - await: running
      - release: taint
      - {quiet: karpenter, for: 1500ms}
    witness: [taint, running]
    fatal: taint

objects:
  pool:
    - {apiVersion: karpenter.kwok.sh, kind: KWOKNodeClass, metadata: {name: "{{trial}}"}}
    - apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: "{{trial}}"}
      spec:
        disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 0s, budgets: [{nodes: "1"}]}
        template:
          spec:
            nodeClassRef: {group: karpenter.kwok.sh, kind: KWOKNodeClass, name: "{{trial}}"}
            requirements:
              - {key: kubernetes.io/os, operator: In, values: [linux]}
              - {key: kubernetes.io/arch, operator: In, values: [amd64]}
  app:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}", annotations: {karpenter.sh/do-not-disrupt: "true"}}
    spec:
      nodeSelector: {karpenter.sh/nodepool: "{{trial}}"}
      containers: [{name: app, image: example.com/app}]
