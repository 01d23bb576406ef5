# A pod's containers ask for 250Mi and 3512M of memory. Karpenter adds them up
# and writes a NodeClaim for 3774144000, which it reads back and prints as
# 3774144k. When the claim is deleted, Karpenter removes its finalizer by
# writing the whole object, new spelling and all. The spec is immutable, so the
# API server refuses, and the claim outlives its machine for ever.
version: 1
name: stuck-nodeclaim
summary: a Karpenter NodeClaim outlives its machine, over how a quantity is spelt
victim: the deleted NodeClaim to go
links: https://github.com/kubernetes-sigs/karpenter/issues/1578

subjects:
  - {use: karpenter, unfixed: v1.0.1, fixed: v1.0.2}
parameters:
  delete:
    doc: "what the user deletes to be rid of the machine: nodeclaim or node"
    default: nodeclaim
    draw: [nodeclaim, node]
    check: value in ["nodeclaim", "node"]
    mustBe: nodeclaim or node
  requests:
    doc: the memory that the pod's containers ask for, in order, joined by +
    default: 250Mi+3512M
    # An application and up to two sidecars, with sizes as people write them.
    draw: >-
      {{ random.shuffle(
        [random.pick(["256Mi", "512Mi", "750Mi", "1Gi", "1500Mi", "2Gi", "4Gi", "500M", "1500M", "2G"])] +
        lists.range(random.pick([0, 1, 2])).map(i, random.pick(["32Mi", "50Mi", "64Mi", "100Mi", "128Mi", "250Mi", "50M", "100M"]))
      ).join("+") }}
    check: value.split("+").all(request, quantity(request) > 0)
    mustBe: amounts of memory, as in 250Mi+3512M
fakes:
  scheduler: {}
  # Karpenter can miss a Node's only event, or sleep five seconds for want of one.
  kubelet: {heartbeat: 250ms}

observe:
  pool: {kind: NodePool, name: "{{trial}}"}
  app: {kind: Pod, name: app}
  launched:
    kind: NodeClaim.karpenter.sh
    where: condition(object, "Registered") && object.status.nodeName == app.spec.nodeName
    one: true
  claim: {kind: NodeClaim, name: "{{machine.metadata.name}}"}
  node: {kind: Node, name: "{{machine.status.nodeName}}"}
  # An update removes the finalizer by leaving it out, and a patch by naming it.
  refusedRemovals:
    writes: {client: karpenter, resource: nodeclaims, status: 422}
    where: >-
      write.name == claim.metadata.name && write.subresource == "" &&
      has(write.object.metadata.finalizers) == (write.verb == "patch")

workload:
  - create: pool
  - {wait: 'condition(pool, "Ready")', for: the NodePool to be ready}
  - create: app
  - {wait: has(app.spec.nodeName) && launched != null, for: Karpenter to launch a machine for the pod}
  - remember: {machine: launched}
  # The work is done, and the machine is no longer needed.
  - {delete: app, grace: 0s}
  - {delete: claim, if: delete == "nodeclaim"}
  - {delete: node, if: delete == "node"}

oracle:
  stuck:
    says: the machine and its Node are gone, and the API server refuses Karpenter the removal of its finalizer
    # But for the refusal, this is also a healthy Karpenter that waits for a slow machine.
    when: >-
      deleting(claim) && condition(claim, "InstanceTerminating") && node == null &&
      "karpenter.sh/termination" in claim.metadata.finalizers && size(refusedRemovals) > 0
  through: {says: the NodeClaim is gone, when: claim == null}
  waiting:
    - says: the NodeClaim's deletion has not begun
      when: "!deleting(claim)"
    - says: the NodeClaim's Node is still there
      when: node != null
    - says: the NodeClaim's machine is not terminating
      when: '!condition(claim, "InstanceTerminating")'
    - says: the NodeClaim is held by {{claim.metadata.finalizers.join(" and ")}}, and Karpenter has not been refused the removal of its finalizer
      when: deleting(claim)
  settle: 1500ms # Karpenter's first retry comes after a second.
  deadline: 1m
  whyFinal: >-
    Karpenter has tried to remove its finalizer and was refused. It retries for ever, but always
    with the same write, and the spec that makes that write invalid is immutable.
repair: stuck-nodeclaim

schedules:
  - name: round-trip
    description: >-
      There is no race, so nothing is held. The schedule only checks that Karpenter
      itself wrote a quantity that it will spell otherwise when it writes it again.
    matchers:
      # Digits that end in 000 are read as a decimal quantity, and printed with a k.
      misspelt:
        says: Karpenter's creation of a NodeClaim whose memory ends in 000
        client: karpenter
        verb: create
        resource: nodeclaims
        status: 201
        when: string(object.spec.resources.requests.memory).endsWith("000")
      deleted: {says: the event of the NodeClaim's deletion, client: karpenter, verb: watch, resource: nodeclaims, event: "*", when: has(object.metadata.deletionTimestamp)}
      let-go:
        says: Karpenter's removal of its finalizer
        client: karpenter
        verb: write
        resource: nodeclaims
        status: 200
        when: "!has(response.metadata.finalizers)"
        after: deleted
      refused: {says: the refusal of Karpenter's write, client: karpenter, verb: write, resource: nodeclaims, status: 422, after: deleted}
    steps:
      - await: misspelt
      - await: deleted
    witness: [misspelt, let-go]
    fatal: refused

objects:
  pool:
    - apiVersion: karpenter.kwok.sh
      kind: KWOKNodeClass
      metadata: {name: "{{trial}}"}
    - apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: "{{trial}}"}
      spec:
        disruption: {consolidateAfter: Never} # Only the user removes machines.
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
      containers: >-
        {{ requests.split("+").transformList(i, memory,
          {"name": "container-" + string(i), "image": "example.com/app", "resources": {"requests": {"memory": memory}}}) }}
