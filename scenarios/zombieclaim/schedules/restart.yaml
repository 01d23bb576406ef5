version: 1
name: restart
description: >-
  The pod is deleted while kube-controller-manager is down, as in an upgrade or
  a change of leader, so the controller never sees the pod at all.
matchers:
  delete-a: {client: user, verb: delete, resource: pods, name: a}
  # The controller that makes this write has had no event of the pod.
  freed:
    client: kube-controller-manager
    verb: write
    resource: resourceclaims
    subresource: status
    name: a-*
    status: 200
    after: delete-a
steps:
  - hold: delete-a
  - stop: subject
  - release: delete-a
  - start: subject
witness: [freed]
fatal: delete-a
