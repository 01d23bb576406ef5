# A JobSet completes, and is deleted and submitted again under its old name. The
# controller finds its Jobs by that name, so while the garbage collector is behind
# it counts the old ones, and completes the new JobSet without running anything.
#
# Fix: Jobs are found by their JobSet's UID (getChildJobs in pkg/controllers/jobset_controller.go).
version: 1
name: recreated-jobset
summary: a JobSet that is submitted again is Completed by its predecessor's Jobs
victim: the second JobSet to run
links:
  - https://github.com/kubernetes-sigs/jobset/issues/1165
  - https://github.com/kubernetes-sigs/jobset/pull/1167

subjects:
  - name: jobset
    module: sigs.k8s.io/jobset
    install: [config/default]
    deployment: jobset-controller-manager
    unfixed: v0.10.1
    fixed: v0.12.0
  - {use: kube-controller-manager, controllers: [job-controller, garbage-collector-controller]}
fakes:
  scheduler: {delay: 0s..200ms}
  kubelet: {nodes: "{{trial}}", pods: [{phase: Succeeded}]}

observe:
  gang: {kind: JobSet, name: gang}
  ownJobs: {kind: Job, where: "object.metadata.ownerReferences[0].uid == gang.metadata.uid"}
workload:
  - create: gang
  - {wait: 'condition(gang, "Completed")', for: the first JobSet to complete}
  - delete: gang
  - create: gang
oracle:
  stuck:
    says: the second JobSet is Completed, and never had a Job
    when: condition(gang, "Completed") && size(ownJobs) == 0
  through:
    says: the second JobSet has run its own Job
    when: condition(gang, "Completed") && size(ownJobs) > 0
  settle: 1s
  whyFinal: The controller starts no Job for a JobSet that has finished.

schedules:
  - name: slow-collector
    description: The old Job is collected only after the controller has dealt with the new JobSet.
    matchers:
      collect: {says: the collection of the old Job, client: kube-controller-manager, verb: delete, resource: jobs}
      second: {says: the event of the second JobSet, client: jobset, verb: watch, resource: jobsets, event: ADDED, skip: 1}
      decided:
        {says: the write that completes the second JobSet or tries to create its Job, client: jobset, verb: write, after: second,
         when: 'condition(newObject, "Completed") || has(newObject.spec.parallelism)'}
      name-taken: {says: the refusal of the new Job, client: jobset, verb: create, resource: jobs, status: 409, after: second}
    steps:
      - hold: collect
      - await: second
      - await: decided
      - release: collect
    witness: [name-taken]
    fatal: collect

objects:
  gang:
    apiVersion: jobset.x-k8s.io
    kind: JobSet
    metadata: {name: gang}
    spec:
      replicatedJobs:
        - name: workers
          template:
            spec:
              parallelism: 2
              completions: 2
              template:
                spec:
                  containers: [{name: train, image: example.com/train}]
