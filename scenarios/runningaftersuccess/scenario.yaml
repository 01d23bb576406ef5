# An MPIJob's launcher ends. The operator watches Jobs and pods apart, and may hear that
# the launcher's Job is complete while its pod still seems to run. It then marks the
# MPIJob as Succeeded and as Running in one write, and never looks at its conditions
# again. Whatever waits for it to stop running waits for ever.
#
# Fix: a finished MPIJob is not marked Running (updateMPIJobStatus in pkg/controller/mpi_job_controller.go).
version: 1
name: running-after-success
summary: an MPIJob that has succeeded says for ever that it is Running
victim: the MPIJob to stop running
links: https://github.com/kubeflow/mpi-operator/pull/787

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
  kubelet:
    - when: trained == true && pod.metadata.labels["training.kubeflow.org/job-role"] == "launcher"
      phase: Succeeded

observe:
  train: {kind: MPIJob, name: train}

workload:
  - create: train
  - {wait: 'condition(train, "Running")', for: the MPIJob to run}
  - remember: {trained: "true"} # The kubelet then ends the launcher.

oracle:
  stuck:
    says: the MPIJob is both Succeeded and Running
    when: condition(train, "Succeeded") && condition(train, "Running")
  through:
    says: the MPIJob has succeeded, and is no longer Running
    when: condition(train, "Succeeded") && !condition(train, "Running")
  settle: 1s
  whyFinal: The operator changes no condition of an MPIJob that has a completion time.

schedules:
  - name: late-pod-event
    description: The operator hears of the launcher pod's end only after it has acted on that of the launcher's Job.
    matchers:
      pod-ended: {says: the event of the launcher pod's end, client: mpi-operator, verb: watch, resource: pods, when: object.status.phase == "Succeeded"}
      succeeded:
        says: the write that marks the MPIJob as Succeeded
        client: mpi-operator
        verb: change
        resource: mpijobs
        status: 200
        when: condition(newObject, "Succeeded")
    steps:
      - hold: pod-ended
      - await: succeeded
      - release: pod-ended
    witness: [succeeded]
    fatal: succeeded

objects:
  train:
    apiVersion: kubeflow.org
    kind: MPIJob
    metadata: {name: train}
    spec:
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
