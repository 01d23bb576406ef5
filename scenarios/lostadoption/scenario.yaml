# A new release takes over a Job from the old release, which is deleted. The garbage
# collector has just read the Job and found its only owner gone. The change of owner
# is accepted, and then the collector's deletion arrives. It names only the Job's
# UID, so it deletes a Job whose owner is alive.
#
# Fix: the deletion names the version that the collector read, and after a conflict it is sent
# again only if the owners are the same (deleteObject in pkg/controller/garbagecollector/operations.go).
version: 1
name: lost-adoption
summary: the garbage collector deletes a Job that has just been given a new owner
victim: a Job that was adopted to be kept
links:
  - https://github.com/kubernetes/kubernetes/issues/114603
  - https://github.com/kubernetes/kubernetes/pull/132632

subjects:
  - {use: kube-controller-manager, controllers: [garbage-collector-controller], unfixed: 1.33.4, fixed: 1.34.3}

observe:
  oldRelease: {kind: ConfigMap, name: release-1}
  newRelease: {kind: ConfigMap, name: release-2}
  job: {kind: Job, name: train}
  adoptions: {writes: {client: user, verb: patch, resource: jobs, status: 200}}

parameters:
  pause:
    doc: how long after deleting the old release the user adopts its Job
    default: 0s
    draw: 0s..100ms

workload:
  - {create: release, with: {name: release-1}}
  - {create: release, with: {name: release-2}}
  - create: job
  - delete: oldRelease
  - sleep: "{{pause}}"
  - patch: {kind: Job, name: train}
    merge:
      metadata:
        ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: release-2, uid: "{{newRelease.metadata.uid}}"}]
    ifRefused: ignore # A user who comes too late is told so, and can create the Job anew.

oracle:
  stuck:
    says: the change of owner was accepted, the new owner exists, and the Job is gone
    when: size(adoptions) > 0 && newRelease != null && job == null
  through:
    says: the Job has its new owner, or the user was told that it was gone
    when: 'job == null ? size(adoptions) == 0 : job.metadata.ownerReferences[0].name == "release-2"'
  settle: 100ms # No probe and hardly any settling: being slow cannot delete a Job.
  whyFinal: The Job is deleted, and nothing creates it again.

schedules:
  - name: slow-deletion
    description: The collector's deletion of the Job is on its way while the Job gets its new owner.
    matchers:
      collect: {says: the collector's deletion of the Job, client: kube-controller-manager, verb: delete, resource: jobs, name: train}
      adopt: {says: the change of the Job's owner, client: user, verb: patch, resource: jobs, name: train}
      refused: {says: the refusal of the collector's deletion, client: kube-controller-manager, verb: delete, resource: jobs, name: train, status: 409}
    steps:
      - hold: collect
      - hold: adopt
      - release: adopt
      - release: collect
    witness: [refused]
    fatal: collect

objects:
  release: {apiVersion: v1, kind: ConfigMap, metadata: {name: "{{name}}"}}
  job:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: train
      ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: release-1, uid: "{{oldRelease.metadata.uid}}"}]
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: train, image: example.com/train}]
