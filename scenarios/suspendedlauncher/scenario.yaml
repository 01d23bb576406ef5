# A queued MPIJob is resumed, as Kueue does when it admits one. The operator starts the
# workers, and resumes the launcher's Job by changing the very object in its cache. If
# that write fails, the cache already says that the launcher is resumed, so the retry
# finds nothing to do. The workers keep their GPUs, and no launcher ever starts.
#
# Fix: the Job is copied before it is changed (syncHandler in pkg/controller/mpi_job_controller.go).
version: 1
name: suspended-launcher
summary: a resumed MPIJob's workers hold their GPUs, and its launcher stays suspended
victim: the launcher to run
links: https://github.com/kubeflow/mpi-operator/pull/819

subjects:
  - name: mpi-operator
    module: github.com/kubeflow/mpi-operator
    package: ./cmd/mpi-operator
    install: [manifests/overlays/standalone]
    deployment: mpi-operator
    unfixed: v0.6.0
    fixed: v0.8.2
  - {use: kube-controller-manager, controllers: [job-controller]}
fakes:
  kubelet: {}

observe:
  train: {kind: MPIJob, name: train}
  launcher: {kind: Job, name: train-launcher}
  workers: {kind: Pod, owner: train, where: object.status.phase == "Running"}
  launcherPods: {kind: Pod, owner: train-launcher, where: object.status.phase == "Running"}
  laterLauncher: {kind: Job, name: "{{probe}}-launcher"}

workload:
  - {create: mpiJob, with: {name: train}}
  - {wait: 'condition(train, "Suspended") && condition(launcher, "Suspended")', for: the MPIJob and its launcher to be suspended}
  - {patch: train, merge: {spec: {runPolicy: {suspend: false}}}, as: queue}

oracle:
  stuck:
    says: the operator calls the MPIJob resumed, its worker runs, and its launcher is suspended
    when: '!condition(train, "Suspended") && size(workers) == 1 && launcher.spec.suspend'
  through: {says: the launcher runs, when: size(launcherPods) == 1}
  settle: 1s
  probe:
    - {create: mpiJob, with: {name: "{{probe}}"}}
    - {wait: laterLauncher != null, for: a later MPIJob to get its launcher}
  whyFinal: >-
    The cache is put right only by a change to the launcher's Job, which nobody makes to a suspended one,
    or by a restart of the operator.

schedules:
  - name: failed-write
    description: The write that resumes the launcher fails once, when the operator has no other news of it to come.
    matchers:
      admit: {says: the queue's write that resumes the MPIJob, client: queue, verb: change, resource: mpijobs}
      suspended: {says: the last event of the suspended launcher, client: mpi-operator, verb: watch, resource: jobs, when: 'condition(object, "Suspended")'}
      resume: {says: the write that resumes the launcher, client: mpi-operator, verb: change, resource: jobs, when: '!newObject.spec.suspend'}
      retried: {says: its retry, client: mpi-operator, verb: change, resource: jobs, when: '!newObject.spec.suspend', status: 200, after: resume}
    steps:
      - hold: admit
      - await: suspended
      - quiet: mpi-operator
      - release: admit
      - fail: resume
    witness: [retried]
    fatal: resume

objects:
  mpiJob:
    apiVersion: kubeflow.org
    kind: MPIJob
    metadata: {name: "{{name}}"}
    spec:
      runPolicy: {suspend: true}
      mpiReplicaSpecs:
        Launcher:
          template:
            spec:
              nodeName: "{{trial}}"
              containers: [{name: mpirun, image: example.com/train}]
        Worker:
          replicas: 1
          template:
            spec:
              nodeName: "{{trial}}"
              containers:
                - name: train
                  image: example.com/train
                  resources: {limits: {nvidia.com/gpu: 8}}
