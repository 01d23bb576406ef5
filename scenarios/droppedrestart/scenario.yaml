# One Job of a JobSet fails, and the controller decides to restart them all. That
# decision is a write to the JobSet's status. If the write fails with anything but a
# conflict, the error is dropped and nothing is retried. The failed Job stays failed,
# and the others keep their GPUs while they wait for it.
#
# Fix: the status write's error is returned (Reconcile in pkg/controllers/jobset_controller.go).
version: 1
name: dropped-restart
summary: a JobSet is never restarted after one failed write, and its other Jobs keep their GPUs
victim: the JobSet to be restarted
links: https://github.com/kubernetes-sigs/jobset/pull/1194

subjects:
  - name: jobset
    module: sigs.k8s.io/jobset
    install: [config/default]
    deployment: jobset-controller-manager
    unfixed: v0.10.1
    fixed: v0.12.0
  - {use: kube-controller-manager, controllers: [job-controller, garbage-collector-controller]}
fakes:
  kubelet: [{when: pod.metadata.name == crashed, phase: Failed}]

observe:
  gang: {kind: JobSet, name: gang}
  firstJob: {kind: Job, name: gang-workers-0}
  running:
    kind: Pod
    labels: {jobset.sigs.k8s.io/jobset-name: gang}
    where: object.status.phase == "Running"
  restarted: running.filter(pod, pod.metadata.labels["jobset.sigs.k8s.io/restart-attempt"] == "1")
  laterJobs: {kind: Job, owner: "{{probe}}"}

workload:
  - {create: jobSet, with: {name: gang}}
  - {wait: "gang.status.replicatedJobsStatus[0].ready == 2", for: both Jobs to be ready}
  - remember: {crashed: "running[0].metadata.name"} # The kubelet then fails that pod.

oracle:
  stuck:
    says: one Job has failed, the other still runs, and the JobSet has not been restarted
    when: condition(firstJob, "Failed") && size(running) == 1 && gang.status.?restarts.orValue(0) == 0
  through: {says: both Jobs run again, when: size(restarted) == 2}
  settle: 1s
  probe:
    - {create: jobSet, with: {name: "{{probe}}"}}
    - {wait: size(laterJobs) == 2, for: a later JobSet to get its Jobs}
  whyFinal: >-
    Only a change to the JobSet or to one of its Jobs has it looked at again,
    or the controller's resync after ten hours.

schedules:
  - name: failed-write
    description: The write that restarts the JobSet fails once, when the controller has no other news of it to act on.
    matchers:
      job-failed: {says: the event of the Job's failure, client: jobset, verb: watch, resource: jobs, when: 'condition(object, "Failed")'}
      restart: {says: the write that restarts the JobSet, client: jobset, verb: change, resource: jobsets, when: newObject.status.restarts == 1}
      retried: {says: its retry, client: jobset, verb: change, resource: jobsets, when: newObject.status.restarts == 1, status: 200, after: restart}
    steps:
      - hold: job-failed
      - quiet: jobset
      - release: job-failed
      - fail: restart
    witness: [retried]
    fatal: restart

objects:
  jobSet:
    apiVersion: jobset.x-k8s.io
    kind: JobSet
    metadata: {name: "{{name}}"}
    spec:
      failurePolicy: {maxRestarts: 3}
      replicatedJobs:
        - name: workers
          replicas: 2
          template:
            spec:
              backoffLimit: 0
              template:
                spec:
                  nodeName: "{{trial}}"
                  restartPolicy: Never
                  containers:
                    - name: train
                      image: example.com/train
                      resources: {limits: {nvidia.com/gpu: 8}}
