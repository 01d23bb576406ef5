# A Karpenter from before v1 launched a machine, and its NodeClaim names the
# node class by name alone. Then Karpenter is upgraded, and v1 requires a group
# and a kind as well. When the claim is deleted, Karpenter removes its finalizer
# by writing the whole object, with both fields added empty. The spec is
# immutable, so the API server refuses, and the claim outlives its machine for ever.
version: 1
name: legacy-nodeclaim
summary: a NodeClaim from before Karpenter v1 outlives its machine
victim: the deleted NodeClaim to go
links: https://github.com/kubernetes-sigs/karpenter/issues/1578

subjects:
  - {use: karpenter, unfixed: v1.0.1, fixed: v1.0.2}
cluster:
  if: "!ratcheting"
  kubernetes: 1.32.3 # From 1.33 it cannot be turned off.
  featureGates: {CRDValidationRatcheting: false}
requires:
  api: karpenter.sh/v1beta1 NodeClaim
  otherwise: this Karpenter does not serve NodeClaims in v1beta1, so none can be left from before v1
parameters:
  delete:
    doc: "what the user deletes to be rid of the machine: nodeclaim or node"
    default: nodeclaim
    draw: [nodeclaim, node]
    check: value in ["nodeclaim", "node"]
    mustBe: nodeclaim or node
  ratcheting:
    doc: whether the API server accepts an invalid field that a write leaves unchanged; false runs on Kubernetes 1.32.3
    default: true
fakes:
  # Karpenter can miss a Node's only event, or sleep five seconds for want of one.
  kubelet: {heartbeat: 250ms}

observe:
  pool: {kind: NodePool, name: "{{trial}}"}
  claim: {kind: NodeClaim, name: "{{trial}}"}
  node: {kind: Node, name: "{{trial}}"}
  # An update removes the finalizer by leaving it out, and a patch by naming it.
  refusedRemovals:
    writes: {client: karpenter, resource: nodeclaims, status: 422}
    where: >-
      write.name == claim.metadata.name && write.subresource == "" &&
      has(write.object.metadata.finalizers) == (write.verb == "patch")

workload:
  - create: pool
  - {wait: 'condition(pool, "Ready")', for: the NodePool to be ready}
  # Before the upgrade the subject is not there, or it would launch the claim itself.
  - {stop: karpenter, as: operator}
  - {create: old-machine, as: old-karpenter}
  - {start: karpenter, as: operator, act: upgrade}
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
  - name: after-upgrade
    description: >-
      There is no race, so nothing is held. The schedule only checks that the new
      Karpenter was shown a claim without a kind in its nodeClassRef, and let it go itself.
    matchers:
      deleted: {says: the user's deletion of the machine, client: user, verb: delete}
      met:
        says: the event that shows Karpenter the deleted claim
        client: karpenter
        verb: watch
        resource: nodeclaims
        event: "*"
        when: has(object.metadata.deletionTimestamp) && !has(object.spec.nodeClassRef.kind)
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
      - await: deleted
      - await: met
    witness: [met, let-go]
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
  # What Karpenter v0.37 leaves of a machine that is up and running.
  old-machine:
    - apiVersion: karpenter.sh/v1beta1
      kind: NodeClaim
      metadata:
        name: "{{trial}}"
        labels: {karpenter.sh/nodepool: "{{trial}}"}
        finalizers: [karpenter.sh/termination]
      spec:
        nodeClassRef: {name: "{{trial}}"} # v1beta1 asks for no more than the name.
        requirements: [{key: kubernetes.io/os, operator: In, values: [linux]}]
      status:
        providerID: kwok://{{trial}}
        nodeName: "{{trial}}"
        conditions:
          - &launched {type: Launched, status: "True", reason: Launched, message: "", lastTransitionTime: "2024-06-01T00:00:00Z"}
          - {<<: *launched, type: Registered, reason: Registered}
          - {<<: *launched, type: Initialized, reason: Initialized}
          - {<<: *launched, type: Ready, reason: Ready}
    - apiVersion: v1
      kind: Node
      metadata:
        name: "{{trial}}"
        labels:
          karpenter.sh/nodepool: "{{trial}}"
          karpenter.sh/registered: "true"
          karpenter.sh/initialized: "true"
          kubernetes.io/os: linux
          node.kubernetes.io/instance-type: s-1x-amd64-linux
        finalizers: [karpenter.sh/termination]
      spec:
        providerID: kwok://{{trial}}
      status:
        conditions: [{type: Ready, status: "True", reason: KubeletReady}]
