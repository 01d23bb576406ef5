# A JobSet finishes, and its time to live runs out just as its owner deletes it and submits
# the next run under the same name. The controller's delete names no UID, so it removes the
# new JobSet, which is still running. Nothing brings that back.
#
# Cause: deleteJobSet in pkg/controllers/ttl_after_finished.go sets no precondition.
# Kubernetes' own controller for Jobs sets the UID.
version: 1
name: expired-successor
summary: a JobSet that is submitted again is deleted by its predecessor's time to live
victim: the second JobSet to run

subjects:
  - {name: jobset, module: sigs.k8s.io/jobset, install: [config/default], deployment: jobset-controller-manager, unfixed: v0.13.0}
  - {use: kube-controller-manager, controllers: [job-controller, garbage-collector-controller]}
fakes:
  kubelet: [{when: 'pod.metadata.labels.run == "first"', phase: Succeeded}]

observe:
  gang: {kind: JobSet, name: gang}

workload:
  - {create: gang, with: {run: first}}
  - {wait: 'gang == null || condition(gang, "Completed")', for: the first JobSet to complete}
  - {delete: gang, ifRefused: ignore}
  - {wait: gang == null, for: the first JobSet to go}
  - {create: gang, with: {run: second}}

oracle:
  stuck: {says: the second JobSet has been deleted before it finished, when: gang == null || deleting(gang)}
  through: {says: the second JobSet runs, when: "gang.?status.?replicatedJobsStatus.orValue([]).exists(s, s.ready == 1)"}
  settle: 1s
  whyFinal: A deleted JobSet does not come back.

schedules:
  - name: late-delete
    description: The controller's delete of the first JobSet arrives after the second has been created.
    matchers:
      expire: {says: the controller's delete of the JobSet, client: jobset, verb: delete, resource: jobsets}
      clear: {says: the owner's delete, client: user, verb: delete, resource: jobsets}
      second: {says: the second submission, client: user, verb: create, resource: jobsets, status: 201, skip: 1}
    steps:
      - hold: clear
      - hold: expire
      - release: clear
      - await: second
      - release: expire
    witness: [second]
    fatal: expire

objects:
  gang:
    apiVersion: jobset.x-k8s.io
    kind: JobSet
    metadata: {name: gang}
    spec:
      ttlSecondsAfterFinished: 0
      replicatedJobs:
        - name: workers
          template:
            spec:
              template:
                metadata: {labels: {run: "{{run}}"}}
                spec:
                  nodeName: "{{trial}}"
                  containers: [{name: train, image: example.com/train}]
