# After each update, the endpoints controller marks the version that it replaced as out of
# date. An update that changes nothing leaves the version as it was, so the controller takes
# its cache for stale from then on, and never writes those Endpoints again. A Service that
# carries the label service.kubernetes.io/headless gets such an update whenever it is synced.
# So does one with over 1,000 pods. The fix of missed-flap brought this in.
#
# Fix: a version is marked only if the update made a new one
# (syncService in pkg/controller/endpoint/endpoints_controller.go).
version: 1
name: frozen-endpoints
summary: a Service's Endpoints never change again after a write that changed nothing
victim: a new pod to be listed in the Endpoints
links:
  - https://github.com/kubernetes/kubernetes/issues/126578
  - https://github.com/kubernetes/kubernetes/pull/127417

subjects:
  - {use: kube-controller-manager, controllers: [endpoints-controller], unfixed: 1.30.3, fixed: 1.31.4}

observe:
  service: {kind: Service, name: workers}
  endpoints: {kind: Endpoints, name: workers}
  laterEndpoints: {kind: Endpoints, name: "{{probe}}"}
  listed: endpoints.?subsets.orValue([]).exists(s, s.?addresses.orValue([]).exists(a, a.targetRef.name == "worker"))
  updates: {writes: {client: kube-controller-manager, verb: update, resource: endpoints, status: 200}}

workload:
  - {create: service, with: {name: workers}}
  - {wait: endpoints != null, for: the Service to get its Endpoints}
  - {patch: service, merge: {metadata: {annotations: {example.com/revision: "2"}}}}
  - {wait: size(updates) >= 1, for: the controller to sync the Service}
  - {patch: service, merge: {metadata: {annotations: {example.com/revision: "3"}}}}
  - {wait: size(updates) >= 2, for: the controller to sync the Service again}
  - create: pod

oracle:
  stuck: {says: "the pod is ready, and the Endpoints do not list it", when: "!listed"}
  through: {says: the pod is listed, when: listed}
  settle: 1500ms
  probe:
    - {create: service, with: {name: "{{probe}}"}}
    - {wait: has(laterEndpoints.subsets), for: a later Service to list the pod}
  whyFinal: >-
    Every retry finds the same version in the cache, and gives up. It lasts until somebody else
    changes the Endpoints, or the controller restarts.

schedules:
  - name: workload-alone
    description: Nothing is held back or refused. The schedule only witnesses the order of the workload.
    matchers:
      no-change:
        says: the update that changes nothing
        client: kube-controller-manager
        verb: update
        resource: endpoints
        name: workers
        status: 200
        when: response.metadata.resourceVersion == object.metadata.resourceVersion
      listed: {says: the update that lists the pod, client: kube-controller-manager, verb: update, resource: endpoints, name: workers, when: has(object.subsets), after: no-change}
    steps:
      - await: no-change
    witness: [listed]
    fatal: no-change

objects:
  service:
    apiVersion: v1
    kind: Service
    metadata:
      name: "{{name}}"
      labels: {service.kubernetes.io/headless: ""}
    spec:
      clusterIP: None
      selector: {app: worker}
      ports: [{port: 29500}]
  pod:
    apiVersion: v1
    kind: Pod
    metadata:
      name: worker
      labels: {app: worker}
    spec:
      nodeName: "{{trial}}"
      containers: [{name: train, image: example.com/train}]
    status:
      phase: Running
      podIP: 192.0.2.10
      podIPs: [{ip: 192.0.2.10}]
      conditions: [{type: Ready, status: "True"}]
