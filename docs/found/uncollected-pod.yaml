# A Job is deleted and submitted again under its name while kube-controller-manager's watch
# of Jobs is broken. The new list shows one Job that has changed its UID. The garbage
# collector takes that for an update, and goes on believing in the old Job. The old pod
# keeps running, and keeps its GPUs, with an owner that is gone.
#
# Cause: processGraphChanges in pkg/controller/garbagecollector/graph_builder.go does not
# compare the UIDs of an update's two objects.
version: 1
name: uncollected-pod
summary: the pod of a Job that was replaced is never collected
victim: the first Job's pod to be gone

subjects:
  - {use: kube-controller-manager, controllers: [job-controller, garbage-collector-controller], unfixed: 1.37.3}
fakes:
  kubelet: {}

observe:
  job: {kind: Job, name: train}
  orphans: {kind: Pod, owner: train, where: "object.metadata.ownerReferences[0].uid != job.metadata.uid"}
  later: {kind: Job, name: "{{probe}}"}
  laterPods: {kind: Pod, owner: "{{probe}}"}

workload:
  - {create: job, with: {name: train}}
  - {wait: job.status.ready == 1, for: the first Job's pod to run}
  - delete: job
  - {create: job, with: {name: train}}

oracle:
  stuck: {says: the first Job is gone and its pod runs on, when: "orphans.exists(p, !deleting(p))"}
  through: {says: the first Job's pod is gone, when: size(orphans) == 0}
  probe:
    - {create: job, with: {name: "{{probe}}"}}
    - {wait: size(laterPods) == 1, for: a later Job to get its pod}
    - delete: later
    - {wait: size(laterPods) == 0, for: that pod to be collected}
  whyFinal: The collector never checks an owner that it has seen and not seen go. The pod stays until it is deleted by hand, or the controller restarts.

schedules:
  - name: broken-watch
    description: The watch of Jobs ends in place of the deletion, and the controller lists again once the second Job is there.
    matchers:
      gone: {says: the event of the Job's deletion, client: kube-controller-manager, verb: watch, resource: jobs, name: train, event: DELETED}
      second: {says: the second submission, client: user, verb: create, resource: jobs, name: train, status: 201, skip: 1}
      started: {says: the second Job's pod, client: kube-controller-manager, verb: create, resource: pods, status: 201, after: second}
    steps:
      - hold: gone
      - await: second
      - expire: gone
      - await: started
    witness: [started]
    fatal: gone

objects:
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: "{{name}}"}
    spec:
      template:
        spec:
          nodeName: "{{trial}}"
          restartPolicy: Never
          containers: [{name: train, image: example.com/train}]
