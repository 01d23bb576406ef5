# A Job and its pod are deleted together, as when their namespace is. The Job controller hears
# of the pod's end first, and leaves the pod's finalizer to the Job's next sync. Then it hears
# that the Job is gone, and tries once to take the finalizer off each of its pods. If that
# write fails, the error is only logged. The pod terminates for ever, and so does its namespace.
#
# Fix: a pod whose write failed is queued again (syncOrphanPodsBySelector in pkg/controller/job/job_controller.go).
version: 1
name: stranded-finalizer
summary: a deleted Job's pod keeps its finalizer after one failed write
victim: the pod to be gone
links:
  - https://github.com/kubernetes/kubernetes/issues/141346
  - https://github.com/kubernetes/kubernetes/pull/141329

subjects:
  - {use: kube-controller-manager, controllers: [job-controller], unfixed: 1.34.3, fixed: 1.37.3}
fakes:
  kubelet: {}

observe:
  job: {kind: Job, name: train}
  pods: {kind: Pod, owner: train}
  laterPods: {kind: Pod, owner: "{{probe}}"}

workload:
  - {create: job, with: {name: train}}
  - {wait: job.status.ready == 1, for: the Job's pod to run}
  - delete: job
  - delete: pods

oracle:
  stuck:
    says: the Job is gone, and its pod has ended and keeps the Job controller's finalizer
    when: pods.exists(p, p.status.phase == "Failed" && "batch.kubernetes.io/job-tracking" in p.metadata.?finalizers.orValue([]))
  through: {says: the pod is gone, when: size(pods) == 0}
  settle: 2500ms # The controller's first retry comes after a second.
  probe:
    - {create: job, with: {name: "{{probe}}"}}
    - {wait: size(laterPods) == 1, for: a later Job to get its pod}
  whyFinal: Nothing is queued for the pod, and nobody writes to it any more. It stays until it is changed or the controller restarts.

schedules:
  - name: failed-removal
    description: The controller's watch of Jobs lags behind its watch of pods, and its removal of the finalizer fails once.
    matchers:
      job-gone: {says: the event of the Job's deletion, client: kube-controller-manager, verb: watch, resource: jobs, name: train, event: DELETED}
      pod-ended:
        says: the pod's last event
        client: kube-controller-manager
        verb: watch
        resource: pods
        name: train-*
        event: MODIFIED
        when: object.status.phase == "Failed" && object.metadata.deletionGracePeriodSeconds == 0
      removal: {says: the removal of the finalizer, client: kube-controller-manager, verb: change, resource: pods, name: train-*}
      tried-again: {says: the second try at that removal, client: kube-controller-manager, verb: change, resource: pods, name: train-*, status: 200, after: removal}
    steps:
      - hold: job-gone
      - await: pod-ended
      - quiet: kube-controller-manager
      - release: job-gone
      - fail: removal
    witness: [tried-again]
    fatal: removal

objects:
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: "{{name}}"}
    spec:
      backoffLimit: 0
      template:
        spec:
          nodeName: "{{trial}}"
          restartPolicy: Never
          containers: [{name: train, image: example.com/train}]
