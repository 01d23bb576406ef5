# A pod fails its readiness probe once. The endpoints controller takes it out of
# the Service, and hears that it is ready again before it hears of its own write.
# Its cached Endpoints still list the pod as ready, so it writes nothing, and the
# pod gets no traffic from whatever reads Endpoints.
#
# Fix: the controller remembers which version it has replaced, and syncs again while its
# cache still has that one (syncService in pkg/controller/endpoint/endpoints_controller.go).
version: 1
name: missed-flap
summary: a ready pod stays out of its Service's Endpoints after a short failure
victim: the pod to be listed as ready again
links:
  - https://github.com/kubernetes/kubernetes/issues/125638
  - https://github.com/kubernetes/kubernetes/pull/125675

subjects:
  - {use: kube-controller-manager, controllers: [endpoints-controller], unfixed: 1.29.4, fixed: 1.30.3}

observe:
  endpoints: {kind: Endpoints, name: model}
  laterEndpoints: {kind: Endpoints, name: "{{probe}}"}
  listed: endpoints.?subsets.orValue([]).exists(s, has(s.addresses))

workload:
  - create: pod
  - {create: service, with: {name: model}}
  - {wait: listed, for: the pod to be listed as ready}
  - {patch: {kind: Pod, name: server}, merge: {status: {conditions: [{type: Ready, status: "False"}]}}, as: kubelet}
  - {wait: "!listed", for: the pod to be taken out}
  - {patch: {kind: Pod, name: server}, merge: {status: {conditions: [{type: Ready, status: "True"}]}}, as: kubelet}

oracle:
  stuck: {says: "the pod is ready, and the Endpoints say that it is not", when: "!listed"}
  through: {says: the pod is listed as ready, when: listed}
  settle: 2s
  probe:
    - {create: service, with: {name: "{{probe}}"}}
    - {wait: has(laterEndpoints.subsets), for: a later Service to get its Endpoints}
  whyFinal: >-
    The controller has nothing queued, and ignores changes of Endpoints. The pod stays out until it or the Service
    changes, the controller restarts, or its cache resyncs, which takes 12 to 24 hours.

schedules:
  - name: lagging-endpoints
    description: The controller's watch of Endpoints lags behind its watch of pods.
    matchers:
      fails: {says: the pod's failure, client: kubelet, verb: patch, resource: pods, when: '!condition(object, "Ready")'}
      taken-out: &taken-out
        says: the event of the controller's own write
        client: kube-controller-manager
        verb: watch
        resource: endpoints
        name: model
        event: MODIFIED
        when: has(object.subsets[0].notReadyAddresses)
      ready-again:
        says: the event that the pod is ready again
        client: kube-controller-manager
        verb: watch
        resource: pods
        event: MODIFIED
        when: condition(object, "Ready")
        after: fails
      too-late: {says: "the event of the controller's own write, after the pod's", <<: *taken-out, after: ready-again}
      put-back: {says: the write that lists the pod again, client: kube-controller-manager, verb: change, resource: endpoints, name: model, status: 200, after: too-late}
    steps:
      - hold: fails
      - quiet: kube-controller-manager # Its cache has the Endpoints that list the pod.
      - release: fails
      - hold: taken-out
      - await: ready-again
      - quiet: kube-controller-manager
      - release: taken-out
    witness: [too-late, put-back]
    fatal: too-late

objects:
  pod:
    apiVersion: v1
    kind: Pod
    metadata:
      name: server
      labels: {app: model}
    spec:
      nodeName: "{{trial}}"
      containers: [{name: serve, image: example.com/serve}]
    status:
      phase: Running
      podIP: 192.0.2.10
      podIPs: [{ip: 192.0.2.10}]
      conditions: [{type: Ready, status: "True"}]
  service:
    apiVersion: v1
    kind: Service
    metadata: {name: "{{name}}"}
    spec:
      selector: {app: model}
      ports: [{port: 8000}]
