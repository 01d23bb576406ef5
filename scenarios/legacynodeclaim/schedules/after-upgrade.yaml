version: 1
name: after-upgrade
description: >-
  There is no race, so nothing is held. The schedule only checks that the new
  Karpenter was shown a claim without a kind in its nodeClassRef, and let it go itself.
matchers:
  deleted: {client: user, verb: delete}
  met:
    client: karpenter
    verb: watch
    resource: nodeclaims
    event: "*"
    when: has(object.metadata.deletionTimestamp) && !has(object.spec.nodeClassRef.kind)
  let-go:
    client: karpenter
    verb: write
    resource: nodeclaims
    status: 200
    when: "!has(response.metadata.finalizers)"
    after: deleted
  refused: {client: karpenter, verb: write, resource: nodeclaims, status: 422, after: deleted}
steps:
  - await: deleted
  - await: met
witness: [met, let-go]
fatal: refused
