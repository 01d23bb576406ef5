version: 1
name: lagging-jobs
description: >-
  The controller's watch of Jobs lags behind its watch of pods. It syncs Job a once more
  after the pod has lost its finalizer, and before it has heard that it counted that pod.
matchers:
  counted: &counted
    client: kube-controller-manager
    verb: watch
    resource: jobs
    name: a
    event: MODIFIED
    when: has(object.status.uncountedTerminatedPods.succeeded)
  finalizer-gone:
    client: kube-controller-manager
    verb: watch
    resource: pods
    name: a-*
    event: MODIFIED
    when: "!has(object.metadata.finalizers)"
  b-succeeds: {client: kubelet, verb: patch, resource: pods, name: b-*}
  # A fixed controller's sync of a sends nothing. But the sync of b that its pod
  # prompts waits as long, in the same queue, behind it, and that one can be seen.
  b-synced:
    client: kube-controller-manager
    verb: write
    resource: jobs
    name: b
    when: has(object.status.uncountedTerminatedPods.succeeded)
    after: finalizer-gone
  counted-too-late: {<<: *counted, after: b-synced}
  second-pod: {client: kube-controller-manager, verb: create, resource: pods, status: 201, when: object.metadata.generateName == "a-", after: finalizer-gone}
steps:
  - hold: b-succeeds
  - hold: counted
  - await: finalizer-gone
  - wait: 1s # The controller syncs a Job a second after an event, so any earlier sync of b is over by now.
  - release: b-succeeds
  - await: b-synced
  - quiet: kube-controller-manager
  - release: counted
witness: [finalizer-gone, b-synced, counted-too-late]
fatal: second-pod
