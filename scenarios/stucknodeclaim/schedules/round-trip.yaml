version: 1
name: round-trip
description: >-
  There is no race, so nothing is held. The schedule only checks that Karpenter
  itself wrote a quantity that it will spell otherwise when it writes it again.
matchers:
  # Digits that end in 000 are read as a decimal quantity, and printed with a k.
  misspelt:
    client: karpenter
    verb: create
    resource: nodeclaims
    status: 201
    when: string(object.spec.resources.requests.memory).endsWith("000")
  deleted: {client: karpenter, verb: watch, resource: nodeclaims, event: "*", when: has(object.metadata.deletionTimestamp)}
  let-go:
    client: karpenter
    verb: write
    resource: nodeclaims
    status: 200
    when: "!has(response.metadata.finalizers)"
    after: deleted
  refused: {client: karpenter, verb: write, resource: nodeclaims, status: 422, after: deleted}
steps:
  - await: misspelt
  - await: deleted
witness: [misspelt, let-go]
fatal: refused
