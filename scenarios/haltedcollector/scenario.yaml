# An operator is removed, and its CRD is left with a conversion webhook that nobody serves,
# so its objects cannot be listed. Every 30 seconds the garbage collector looks for new kinds.
# When it finds one, it pauses all its workers until it has listed that kind. From then on
# it collects nothing in the whole cluster, and the pods of deleted Jobs keep their GPUs.
#
# Fix: the workers go on while a new kind is listed (Sync in pkg/controller/garbagecollector/garbagecollector.go).
version: 1
name: halted-collector
summary: one kind that cannot be listed halts all garbage collection
victim: the pod of a deleted Job to be deleted
links: https://github.com/kubernetes/kubernetes/pull/125796

subjects:
  - {use: kube-controller-manager, controllers: [garbage-collector-controller, job-controller], unfixed: 1.31.4, fixed: 1.32.3}
fakes:
  kubelet: {}

observe:
  job: {kind: Job, name: train}
  pods: {kind: Pod, owner: train}
  laterPods: {kind: Pod, owner: "{{probe}}"}
  crd: {kind: CustomResourceDefinition.apiextensions.k8s.io, name: "datasets.{{trial}}.example.com"}

workload:
  - {create: job, with: {name: train}}
  - {wait: size(pods) == 1, for: the Job to get its pod}
  - create: crd
  - {wait: 'condition(crd, "Established")', for: the CRD to be served}
  - {create: dataset, ifRefused: retry}
  - patch: crd # The operator's next version prefers v2, and converts by a webhook. It is never started.
    json:
      - {op: replace, path: /spec/versions/1/served, value: true}
      - op: replace
        path: /spec/conversion
        value:
          strategy: Webhook
          webhook:
            conversionReviewVersions: [v1]
            clientConfig: {service: {namespace: "{{trial}}", name: no-such-service}}
  - delete: job

oracle:
  stuck: {says: "the Job is gone, and nobody has deleted its pod", when: "job == null && pods.exists(p, !deleting(p))"}
  through: {says: the Job's pod is gone, when: size(pods) == 0}
  settle: 2s
  deadline: 90s
  probe:
    - {create: job, with: {name: "{{probe}}"}}
    - {wait: size(laterPods) == 1, for: the same process to give a later Job its pod}
  whyFinal: The workers stay paused until the kind can be listed or is removed. A restart waits for the same list.

schedules:
  - name: deleted-after-discovery
    description: The Job is deleted only after the collector has found the new kind, which takes up to a minute.
    timeout: 80s
    matchers:
      delete: {says: the user's deletion of the Job, client: user, verb: delete, resource: jobs, name: train}
      list: {says: the collector's list of the new kind, client: kube-controller-manager, verb: list, group: "{{trial}}.example.com"}
      collected: {says: the collection of the pod, client: kube-controller-manager, verb: delete, resource: pods, name: train-*, after: list}
    steps:
      - hold: delete
      - await: list
      - release: delete
    witness: [collected]
    fatal: list

objects:
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: "{{name}}"}
    spec:
      template:
        spec:
          nodeName: "{{trial}}"
          restartPolicy: Never
          containers: [{name: train, image: example.com/train, resources: {limits: {nvidia.com/gpu: 8}}}]
  crd:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: "datasets.{{trial}}.example.com"}
    spec:
      group: "{{trial}}.example.com"
      scope: Namespaced
      names: {kind: Dataset, plural: datasets}
      versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        - {name: v2, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
  dataset: {apiVersion: "{{trial}}.example.com/v1", kind: Dataset, metadata: {name: images}}
