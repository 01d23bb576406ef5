version: 1
name: hold-the-watch
description: >-
  The controller's watch of claims lags behind its watch of pods, so it learns
  that the claim is reserved only after it has dealt with the pod's deletion.
matchers:
  reserved:
    client: kube-controller-manager
    verb: watch
    resource: resourceclaims
    name: a-*
    event: MODIFIED
    when: has(object.status) && has(object.status.reservedFor)
  pod-gone: {client: kube-controller-manager, verb: watch, resource: pods, name: a, event: DELETED}
  collected: {client: kube-controller-manager, verb: delete, resource: resourceclaims, name: a-*}
  # The same event as `reserved`, seen to be delivered too late.
  reserved-too-late:
    client: kube-controller-manager
    verb: watch
    resource: resourceclaims
    name: a-*
    event: MODIFIED
    when: has(object.status) && has(object.status.reservedFor)
    after: pod-gone
  # No event of the pod can have prompted this write: there was none left to come.
  freed:
    client: kube-controller-manager
    verb: write
    resource: resourceclaims
    subresource: status
    name: a-*
    status: 200
    after: reserved-too-late
steps:
  - hold: reserved
  - await: pod-gone
  # The garbage collector shares the controller's cache of pods, so this shows that the deletion has reached it.
  - await: collected
  - quiet: kube-controller-manager
  - release: reserved
witness: [reserved-too-late, freed]
fatal: reserved-too-late
