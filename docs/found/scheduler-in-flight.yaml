version: 1
name: in-flight
description: >-
  The scheduler rejects pod b while the device is set aside for pod a, and
  then fails to write that allocation, since a's claim is gone.
matchers:
  allocate: {client: kube-scheduler, verb: update, resource: resourceclaims, name: a-*}
  collected: {client: kube-controller-manager, verb: delete, resource: resourceclaims, name: a-*}
  rejected: {client: kube-scheduler, verb: write, resource: pods, subresource: status, name: b}
steps:
  - hold: allocate
  - await: collected
  - await: rejected
  - release: allocate
witness: [rejected]
fatal: allocate
