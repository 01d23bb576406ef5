# A LeaderWorkerSet of two groups is updated one group at a time. The controller calls a
# group ready once its leader is ready and its workers merely exist. If the first group's
# worker is slower to start than its leader, the second group is taken down too, and
# nothing serves.
#
# Fix: workers count when they are available (StatefulsetReady in pkg/utils/statefulset/statefulset_utils.go).
version: 1
name: rollout-outage
summary: a LeaderWorkerSet's update takes its last group down while the other's worker is not ready
victim: the update to end with a group serving throughout
links: https://github.com/kubernetes-sigs/lws/pull/705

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
  serve: {kind: LeaderWorkerSet, name: serve}
  ready: {kind: Pod, where: 'condition(object, "Ready") && !deleting(object)'}
  updated: ready.filter(pod, pod.spec.containers[0].image.endsWith(":v2"))
  serving: '["0", "1"].filter(group, size(ready.filter(pod, pod.metadata.labels["leaderworkerset.sigs.k8s.io/group-index"] == group)) == 2)'

workload:
  - create: serve
  - {wait: 'condition(serve, "Available") && size(serving) == 2', for: both groups to be ready}
  - patch: serve
    json: [{op: replace, path: /spec/leaderWorkerTemplate/workerTemplate/spec/containers/0/image, value: "example.com/model:v2"}]

oracle:
  never:
    says: neither group is whole, though only one may be unavailable
    when: serve != null && serve.metadata.generation > 1 && size(serving) == 0
  through: {says: both groups are ready and have the new image, when: size(updated) == 4}
  whyFinal: The harm is done once neither group serves. It lasts until the slow worker is ready.

schedules:
  - name: slow-worker
    description: The first new worker is reported ready only after the controller has looked at its group.
    matchers:
      worker-ready:
        says: the kubelet's report that the new worker is ready
        client: kubelet
        verb: change
        resource: pods
        name: serve-1-1
        when: newObject.spec.containers[0].image.endsWith(":v2")
      leader-ready:
        says: the event of its leader being ready
        client: lws
        verb: watch
        resource: pods
        name: serve-1
        when: object.spec.containers[0].image.endsWith(":v2") && condition(object, "Ready")
      worker-exists:
        says: the event that counts the new worker
        client: lws
        verb: watch
        resource: statefulsets
        name: serve-1
        when: object.spec.template.spec.containers[0].image.endsWith(":v2") && object.status.replicas == 1
    steps:
      - hold: worker-ready
      - await: leader-ready
      - await: worker-exists
      - {quiet: lws, for: 500ms}
      - quiet: kube-controller-manager
      - release: worker-ready
    witness: [leader-ready, worker-exists]
    fatal: worker-exists

objects:
  serve:
    apiVersion: leaderworkerset.x-k8s.io
    kind: LeaderWorkerSet
    metadata: {name: serve}
    spec:
      replicas: 2
      rolloutStrategy:
        type: RollingUpdate
        rollingUpdateConfiguration: {maxSurge: 0, maxUnavailable: 1}
      leaderWorkerTemplate:
        size: 2
        workerTemplate:
          spec:
            nodeName: "{{trial}}"
            containers:
              - name: model
                image: example.com/model:v1
                resources: {limits: {nvidia.com/gpu: 8}}
