# A Job is deleted while its first pod is being created, and is submitted again under the
# same name, as JobSet does in a restart. The Job controller keeps by name how many pods it
# expects to hear of. The pod that arrives belongs to the first Job, so it is not counted
# against that number. The second Job waits for it, and gets no pod.
#
# Fix: the event of a Job's deletion drops its expectations (deleteJob in pkg/controller/job/job_controller.go).
version: 1
name: podless-job
summary: a Job that is submitted again waits for its predecessor's pod
victim: the second Job to get a pod
links:
  - https://github.com/kubernetes/kubernetes/issues/131917
  - https://github.com/kubernetes/kubernetes/pull/142142

subjects:
  - {use: kube-controller-manager, controllers: [job-controller], unfixed: 1.34.3, fixed: 1.37.3}

observe:
  job: {kind: Job, name: train}
  secondPods: {kind: Pod, owner: train, labels: {attempt: second}}
  laterPods: {kind: Pod, owner: "{{probe}}"}

parameters:
  patience:
    doc: how long after creating the first Job the user deletes it
    default: 0s
    draw: 0s..1500ms

workload:
  - {create: job, with: {name: train, attempt: first}}
  - sleep: "{{patience}}"
  - delete: job
  - {create: job, with: {name: train, attempt: second}}

oracle:
  stuck:
    says: the controller has started the second Job, which has no pod
    when: job.?status.?startTime.hasValue() && size(secondPods) == 0
  through: {says: the second Job has a pod, when: size(secondPods) > 0}
  settle: 1500ms # The controller syncs a Job a second after an event.
  probe:
    - {create: job, with: {name: "{{probe}}", attempt: first}}
    - {wait: size(laterPods) == 1, for: a later Job to get its pod}
  whyFinal: >-
    It lasts at least five minutes, when expectations expire. No sync is queued for that time,
    so it goes on until the Job changes or the controller restarts.

schedules:
  - name: slow-pod
    description: The creation of the first Job's pod is slow, and ends after the controller has heard of the second Job.
    matchers:
      first-pod: {says: the first Job's pod, client: kube-controller-manager, verb: create, resource: pods, when: object.metadata.labels.attempt == "first" && object.metadata.generateName == "train-"}
      delete: {says: the user's deletion of the first Job, client: user, verb: delete, resource: jobs, name: train}
      second-job: {says: the event of the second Job, client: kube-controller-manager, verb: watch, resource: jobs, name: train, event: ADDED, after: delete}
      second-pod: {says: a pod for the second Job, client: kube-controller-manager, verb: create, resource: pods, status: 201, when: object.metadata.labels.attempt == "second", after: first-pod}
    steps:
      - hold: first-pod
      - hold: delete
      - release: delete
      - await: second-job
      - quiet: kube-controller-manager
      - release: first-pod
    witness: [second-job, second-pod]
    fatal: first-pod

objects:
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: "{{name}}"}
    spec:
      template:
        metadata:
          labels: {attempt: "{{attempt}}"}
        spec:
          restartPolicy: Never
          containers: [{name: train, image: example.com/train}]
