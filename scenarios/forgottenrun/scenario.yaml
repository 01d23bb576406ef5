# A CronJob starts a Job, and the write that lists the Job as active fails. The controller
# tries again, is told that the Job exists, and reads it in order to list it. But it looks in
# the namespace of the Job's template, which is empty, so that read always fails. The Job is
# never listed, and concurrencyPolicy: Forbid does not keep the next run from starting beside it.
#
# Fix: the Job is read from the CronJob's namespace (syncCronJob in pkg/controller/cronjob/cronjob_controllerv2.go).
version: 1
name: forgotten-run
summary: a CronJob loses track of a running Job after one failed write
victim: the CronJob to list its Job as active
links: https://github.com/kubernetes/kubernetes/pull/136920

subjects:
  - {use: kube-controller-manager, controllers: [cronjob-controller], unfixed: 1.34.3, fixed: 1.37.3}

observe:
  cronJob: {kind: CronJob, name: retrain}
  later: {kind: CronJob, name: "{{probe}}"}
  jobs: {kind: Job, owner: retrain}
  unlisted: jobs.filter(j, !cronJob.?status.?active.orValue([]).exists(a, a.uid == j.metadata.uid))

workload:
  - {create: cronjob, with: {name: retrain, period: 4s}}
  - {wait: size(jobs) > 0, for: the CronJob to start a Job}

oracle:
  stuck: {says: the CronJob has an unfinished Job that it does not list as active, when: size(unlisted) > 0}
  through: {says: the CronJob lists its one Job as active, when: size(jobs) == 1 && size(unlisted) == 0}
  settle: 1s # The controller's first retry comes after 5 ms.
  probe:
    - {create: cronjob, with: {name: "{{probe}}", period: 1s}}
    - {wait: has(later.status.active), for: a later CronJob to list its Job}
  whyFinal: >-
    Every retry fails in the same way until the next run is due, and later syncs only warn of a Job that is not listed.
    So it lasts as long as the Job runs, and a restart does not end it.

schedules:
  - name: failed-status
    description: The write that lists the new Job as active fails once.
    matchers:
      list: {says: the write that lists the Job, client: kube-controller-manager, verb: change, resource: cronjobs, subresource: status, name: retrain}
      exists: {says: the answer that the Job exists, client: kube-controller-manager, verb: create, resource: jobs, status: 409}
      read: {says: the read of that Job, client: kube-controller-manager, verb: get, resource: jobs, name: retrain-*, status: 200, after: exists}
    steps:
      - fail: list
      - await: exists
    witness: [read]
    fatal: list

objects:
  cronjob:
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: "{{name}}"}
    spec:
      schedule: "@every {{period}}"
      concurrencyPolicy: Forbid
      jobTemplate:
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: train, image: example.com/train}]
