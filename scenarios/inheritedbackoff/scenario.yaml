# A Job's pods fail, and its owner deletes it and submits a mended one of the same
# name. The Job controller keeps its back-off by name, and forgets it only when a
# sync finds no Job. If the controller is busy until the new Job is there, the new
# Job inherits the back-off, and gets no pod for ten minutes.
#
# Fix: the event of a Job's deletion drops its back-off (deleteJob in pkg/controller/job/job_controller.go).
version: 1
name: inherited-backoff
summary: a Job that is submitted again waits out its predecessor's back-off
victim: the second Job to get a pod
links:
  - https://github.com/kubernetes/kubernetes/issues/132042
  - https://github.com/kubernetes/kubernetes/pull/132109

subjects:
  - {use: kube-controller-manager, controllers: [job-controller], unfixed: 1.32.3, fixed: 1.33.4}
fakes:
  kubelet: [{when: pod.metadata.labels.image == "broken", phase: Failed}]

observe:
  job: {kind: Job, name: train}
  mendedPods: {kind: Pod, owner: train, labels: {image: mended}}
  laterPods: {kind: Pod, owner: "{{probe}}"}

workload:
  - {create: job, with: {name: train, image: broken, size: 8}}
  - {wait: job.status.failed >= 8, for: all eight pods to be counted as failed}
  - {patch: job, merge: {spec: {suspend: true}}}
  - delete: job
  - {create: job, with: {name: train, image: mended, size: 8}}

oracle:
  stuck:
    says: the controller has started the second Job, which has had no failure and has no pod
    when: has(job.status.startTime) && size(mendedPods) == 0
  through: {says: the second Job has a pod, when: size(mendedPods) > 0}
  settle: 1500ms # The controller syncs a Job a second after an event.
  probe:
    - {create: job, with: {name: "{{probe}}", image: mended, size: 1}}
    - {wait: size(laterPods) == 1, for: a later Job to get its pod}
  whyFinal: >-
    It lasts ten minutes. The back-off starts at 10 s and doubles with each failed pod up to that limit,
    and nothing but a restart of the controller ends it sooner.

schedules:
  - name: busy-controller
    description: The controller's last write to the first Job is slow, so it does not sync that name while there is no Job.
    matchers:
      suspended:
        says: the write that marks the first Job as suspended
        client: kube-controller-manager
        verb: change
        resource: jobs
        name: train
        when: condition(newObject, "Suspended")
      delete: {says: the user's deletion of the first Job, client: user, verb: delete, resource: jobs, name: train}
      second: {says: the event of the second Job, client: kube-controller-manager, verb: watch, resource: jobs, name: train, event: ADDED, after: delete}
      pod: {says: a pod for the second Job, client: kube-controller-manager, verb: create, resource: pods, status: 201, after: suspended}
    steps:
      - hold: suspended
      - hold: delete
      - release: delete
      - await: second
      - quiet: kube-controller-manager
      - release: suspended
    witness: [second, pod]
    fatal: suspended

objects:
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: "{{name}}"}
    spec:
      completions: "{{size}}"
      parallelism: "{{size}}"
      backoffLimit: 100
      template:
        metadata:
          labels: {image: "{{image}}"}
        spec:
          nodeName: "{{trial}}"
          restartPolicy: Never
          containers: [{name: train, image: "example.com/{{image}}"}]
