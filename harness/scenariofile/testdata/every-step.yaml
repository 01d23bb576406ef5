# Uses every step and every fake. Each wait holds only if the step before it worked.
version: 1
name: every-step
subjects:
  - {use: kube-controller-manager, controllers: [job-controller], unfixed: 1.34.3}
manifests:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: tickets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Ticket, plural: tickets}
      versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
parameters:
  ending: {default: through, check: 'value in ["through", "harm", "failure"]'}
  tickets: 3
fakes:
  scheduler: {delay: 10ms..20ms}
  kubelet:
    nodes: {name: "{{trial}}-gpu", capacity: {nvidia.com/gpu: 1}}
    pods:
      - {when: pod.metadata.name == "slow", linger: forever}
      - {when: pod.metadata.name.startsWith("job-") && finish == true, phase: Succeeded}
  reactors:
    clerk:
      kind: Ticket
      rules: {when: "!has(object.status)", merge: {status: {number: "{{nth}}"}}}
observe:
  numbered: {kind: Ticket, labels: {batch: one}, where: has(object.status)}
  old: {kind: Ticket, name: old}
  nodes: {kind: Node}
  slow: {kind: Pod, name: slow}
  quiet: {kind: Pod, name: quiet}
  job: {kind: Job, name: job}
  jobPod: {kind: Pod, owner: job, one: true}
  harmful: {kind: ConfigMap, name: harmful}
  refusals: {writes: {client: admin, verb: create, status: 409}}
workload:
  - create: {apiVersion: example.com, kind: Ticket, metadata: {name: "t{{index}}", labels: {batch: one}}}
    copies: tickets
  - wait: numbered.map(t, t.status.number).sort() == [1, 2, 3]
  - create: {apiVersion: example.com/v1, kind: Ticket, metadata: {name: old}, status: {state: given}}
  - {patch: old, merge: {spec: {was: "{{object.status.state}}", gone: 1}}}
  - {patch: old, json: [{op: remove, path: /spec/gone}]}
  - {patch: {kind: Ticket, name: old}, merge: {status: {state: changed}}}
  - wait: 'old.spec == {"was": "given"} && old.status.state == "changed"'
  - as: admin
    together:
      - {create: {apiVersion: example.com, kind: Ticket, metadata: {name: old}}, ifRefused: ignore}
      - {patch: {kind: Ticket, name: late}, merge: {spec: {patched: true}}, ifRefused: retry}
      - steps:
          - wait: size(refusals) == 1 && refusals[0].response.reason == "AlreadyExists"
          - create: {apiVersion: example.com, kind: Ticket, metadata: {name: late}}

  - {create: pod, with: {name: slow}}
  - wait: slow.status.phase == "Running" && slow.spec.nodeName == nodes[0].metadata.name
  - {delete: slow, grace: 30s}
  - silence: "{{trial}}-gpu"
  - {create: pod, with: {name: quiet}}
  - {wait: quiet.status.phase == "Running", atMost: 300ms}
  - remember: {whileSilent: quiet.status.phase}
  - revive: "{{trial}}-gpu"
  - wait: whileSilent == "Pending" && quiet.status.phase == "Running" && deleting(slow)

  - stop: kube-controller-manager
  - create:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: job}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: example.com/main}]}}}
  - sleep: 200ms
  - remember: {whileStopped: jobPod}
  - start: kube-controller-manager
  - wait: whileStopped == null && jobPod.status.phase == "Running"
  - remember: {finish: true}

  - if: ending == "harm"
    steps:
      - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: harmful}}
      - {delete: harmful, ifRefused: ignore}
oracle:
  never: {says: "{{harmful.metadata.name}} existed", when: harmful != null}
  stuck: ending == "failure" && job.status.noSuchField
  through: {says: the Job is complete, when: 'condition(job, "Complete")'}
  deadline: 1m
objects:
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}"}
    spec: {containers: [{name: main, image: example.com/main}]}
