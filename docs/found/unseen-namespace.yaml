# A pipeline makes a namespace, and submits a Job in it at once. Kueue watches Jobs and
# namespaces apart, and may hear of the Job first. It then finds no such namespace in its
# cache, and drops the Job without an error. The Job stays suspended, with no Workload.
#
# Cause: ReconcileGenericJob in pkg/controller/jobframework/reconciler.go returns no error
# for a namespace that is not found, and the Job controller does not watch namespaces.
version: 1
name: unseen-namespace
summary: a Job in a new namespace never gets a Workload from Kueue
victim: the Job to be unsuspended

subjects:
  - {use: kueue, unfixed: v0.17.8}

observe:
  quota: {kind: ClusterQueue, name: "{{trial}}"}
  train: {kind: Job, namespace: "{{trial}}-run", name: train}
  workloads: {kind: Workload.kueue.x-k8s.io, namespace: "{{trial}}-run", owner: train}
  laterWorkloads: {kind: Workload.kueue.x-k8s.io, namespace: "{{trial}}-run", owner: "{{probe}}"}

workload:
  - create: quota
  - {wait: 'condition(quota, "Active")', for: the ClusterQueue to be active}
  - create: namespace
  - {create: job, with: {name: train}}

oracle:
  stuck: {says: the Job is suspended and has no Workload, when: train.spec.suspend && size(workloads) == 0}
  through: {says: the Job is unsuspended, when: "!train.spec.suspend"}
  probe:
    - {create: job, with: {name: "{{probe}}"}}
    - {wait: size(laterWorkloads) == 1, for: a later Job to get its Workload}
  whyFinal: Nothing is queued for the Job. It waits until somebody changes it, Kueue restarts, or its cache resyncs after ten hours.

schedules:
  - name: late-namespace
    description: Kueue hears of the namespace only after it has looked at the Job.
    matchers:
      namespace: {says: the event of the new namespace, client: kueue, verb: watch, resource: namespaces, name: "{{trial}}-run", event: ADDED}
      submitted: {says: the event of the Job, client: kueue, verb: watch, resource: jobs, name: train, event: ADDED}
    steps:
      - hold: namespace
      - await: submitted
      - quiet: kueue
      - release: namespace
    witness: [submitted]
    fatal: namespace

objects:
  quota:
    - apiVersion: kueue.x-k8s.io
      kind: ResourceFlavor
      metadata: {name: "{{trial}}"}
    - apiVersion: kueue.x-k8s.io
      kind: ClusterQueue
      metadata: {name: "{{trial}}"}
      spec:
        namespaceSelector: {}
        resourceGroups:
          - coveredResources: [nvidia.com/gpu]
            flavors:
              - name: "{{trial}}"
                resources: [{name: nvidia.com/gpu, nominalQuota: 8}]
  namespace:
    - {apiVersion: v1, kind: Namespace, metadata: {name: "{{trial}}-run"}}
    - apiVersion: kueue.x-k8s.io
      kind: LocalQueue
      metadata: {namespace: "{{trial}}-run", name: team}
      spec: {clusterQueue: "{{trial}}"}
  job:
    apiVersion: batch/v1
    kind: Job
    metadata:
      namespace: "{{trial}}-run"
      name: "{{name}}"
      labels: {kueue.x-k8s.io/queue-name: team}
    spec:
      suspend: true
      template:
        spec:
          restartPolicy: Never
          containers: [{name: train, image: example.com/train, resources: {limits: {nvidia.com/gpu: 8}}}]
