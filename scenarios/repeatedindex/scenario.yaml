# One index of a Job succeeds while another still runs. The Job controller records that in the
# Job's status and takes the finalizer off the pod. If it hears of the pod's change before it
# hears of its own write to the Job, neither says that the index is done, and it runs the
# index again. The fix of double-run does not help, since it covers only a Job that has finished.
#
# Fix: the controller remembers the version of its last write to a Job, and does not sync
# that Job until its cache has it (syncJob and updateJobStatus in pkg/controller/job/job_controller.go).
version: 1
name: repeated-index
summary: an index of a running Job that has succeeded gets a second pod
victim: the index to be counted as done, with one pod
links: https://github.com/kubernetes/kubernetes/pull/137210

subjects:
  - {use: kube-controller-manager, controllers: [job-controller], unfixed: 1.34.3, fixed: 1.37.3}
fakes:
  kubelet:
    - when: ending != null && pod.metadata.labels["batch.kubernetes.io/job-completion-index"] == "0"
      phase: Succeeded

observe:
  job: {kind: Job, name: shards}
  firstIndex: {kind: Pod, owner: shards, labels: {batch.kubernetes.io/job-completion-index: "0"}}
  laterPods: {kind: Pod, owner: later}

workload:
  - {create: job, with: {name: shards}}
  - {wait: job.status.ready == 2, for: both indexes to run}
  - remember: {ending: "true"}
  - {wait: "firstIndex.exists(p, !has(p.metadata.finalizers))", for: the pod of index 0 to be counted}
  - sleep: 1s # The controller syncs a Job a second after an event.
  - {create: job, with: {name: later}}
  - {wait: size(laterPods) == 2, for: a later Job to get its pods}

oracle:
  never: {says: "index 0 has succeeded, and has a second pod", when: size(firstIndex) > 1}
  through: {says: "index 0 is done, and had one pod", when: 'job.status.?completedIndexes.orValue("") == "0" && size(firstIndex) == 1'}
  whyFinal: The harm is done once the second pod exists, since it does the index's work again.

schedules:
  - name: lagging-jobs
    description: The controller's watch of Jobs lags behind its watch of pods, until it has had time to sync the Job once more.
    matchers:
      counted: &counted
        says: the event that counts index 0
        client: kube-controller-manager
        verb: watch
        resource: jobs
        name: shards
        event: MODIFIED
        when: has(object.status.completedIndexes)
      finalizer-gone:
        says: the event that the pod has lost its finalizer
        client: kube-controller-manager
        verb: watch
        resource: pods
        name: shards-0-*
        event: MODIFIED
        when: "!has(object.metadata.finalizers)"
      counted-too-late: {says: "the event that counts index 0, after the pod's", <<: *counted, after: finalizer-gone}
      second-pod: {says: a second pod for index 0, client: kube-controller-manager, verb: create, resource: pods, status: 201, when: object.metadata.generateName == "shards-0-", after: finalizer-gone}
    steps:
      - hold: counted
      - await: finalizer-gone
      - {quiet: kube-controller-manager, for: 2s} # A fixed controller's sync sends nothing that could be awaited.
      - release: counted
    witness: [finalizer-gone, counted-too-late]
    fatal: second-pod

objects:
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: "{{name}}"}
    spec:
      completionMode: Indexed
      completions: 2
      parallelism: 2
      backoffLimit: 0
      template:
        spec:
          nodeName: "{{trial}}"
          restartPolicy: Never
          containers: [{name: shard, image: example.com/shard}]
