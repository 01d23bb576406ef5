# The leader pod of a LeaderWorkerSet's group is deleted, as in a drain. Its replacement
# appears at once, under the same name, while the garbage collector deletes the old
# workers. The controller takes a terminating old worker for a failure in the new group,
# and kills the new leader too. The model is loaded twice, and the outage is twice as long.
#
# Fix: a worker counts only if its owners lead to this very leader
# (workerPodBelongsToLeader in pkg/controllers/pod_controller.go).
version: 1
name: double-restart
summary: a LeaderWorkerSet's group is restarted twice for one deleted leader
victim: the group to serve again after one restart
links:
  - https://github.com/kubernetes-sigs/lws/issues/804
  - https://github.com/kubernetes-sigs/lws/pull/805

subjects:
  - name: lws
    module: sigs.k8s.io/lws
    package: ./cmd
    install: [config/default]
    deployment: lws-controller-manager
    unfixed: v0.7.0
    fixed: v0.10.0
  - {use: kube-controller-manager, controllers: [statefulset-controller, garbage-collector-controller]}
fakes:
  kubelet: {}

observe:
  worker: {kind: Pod, name: serve-0-1}
  ready: {kind: Pod, where: 'condition(object, "Ready") && !deleting(object)'}
  leaders: {writes: {verb: create, resource: pods, status: 201}, where: write.name == "serve-0"}

workload:
  - create: serve
  - {wait: size(ready) == 2, for: the leader and its worker to be ready}
  - remember: {firstWorker: worker.metadata.uid}
  - delete: {kind: Pod, name: serve-0}

oracle:
  stuck: {says: the group is on its third leader after one was deleted, when: size(leaders) > 2}
  through:
    says: the second leader and a new worker are ready
    when: size(ready) == 2 && ready.all(pod, pod.metadata.uid != firstWorker)
  settle: 200ms
  whyFinal: The harm is done once the second leader is killed. The group does come back, with a third.

schedules:
  - name: slow-collector
    description: The old worker is deleted once the new leader is there, and terminates until the controller has looked at it.
    matchers:
      collect: {says: the collection of the old worker, client: kube-controller-manager, verb: delete, resource: pods, name: serve-0-1}
      new-leader: {says: the event of the second leader, client: lws, verb: watch, resource: pods, name: serve-0, event: ADDED, skip: 1}
      terminating: {says: the event of the old worker's termination, client: lws, verb: watch, resource: pods, name: serve-0-1, when: deleting(object), after: new-leader}
      remove: {says: the kubelet's removal of the old worker, client: kubelet, verb: delete, resource: pods, name: serve-0-1}
    steps:
      - hold: collect
      - await: new-leader
      - release: collect
      - hold: remove
      - await: terminating
      - {quiet: lws, for: 500ms}
      - release: remove
    witness: [terminating]
    fatal: terminating

objects:
  serve:
    apiVersion: leaderworkerset.x-k8s.io
    kind: LeaderWorkerSet
    metadata: {name: serve}
    spec:
      leaderWorkerTemplate:
        size: 2
        restartPolicy: RecreateGroupOnPodRestart
        workerTemplate:
          spec:
            nodeName: "{{trial}}"
            containers:
              - name: model
                image: example.com/model:v1
                resources: {limits: {nvidia.com/gpu: 8}}
