# A Service without a selector points at a server outside the cluster. Its Endpoints are
# replaced with equal ones while kube-controller-manager is down. The mirroring controller
# then finds the old EndpointSlice correct, and does not record it as its own. The garbage
# collector deletes that slice, since its owner is gone. The controller ignores the
# deletion of a slice that it has not recorded, so the Service has no backend.
#
# Fix: a slice that belongs to earlier Endpoints is rewritten, and an unchanged one is recorded
# (reconcileByPortMapping in pkg/controller/endpointslicemirroring/reconciler.go).
version: 1
name: vanished-mirror
summary: a Service loses its EndpointSlice after its Endpoints are replaced across a restart
victim: the Service to have a slice of its new Endpoints
links: https://github.com/kubernetes/kubernetes/pull/125359

subjects:
  - use: kube-controller-manager
    controllers: [endpointslice-mirroring-controller, garbage-collector-controller]
    unfixed: 1.30.3
    fixed: 1.31.4

observe:
  endpoints: {kind: Endpoints, name: storage}
  slices: {kind: EndpointSlice.discovery.k8s.io, labels: {kubernetes.io/service-name: storage}}
  laterSlices: {kind: EndpointSlice.discovery.k8s.io, labels: {kubernetes.io/service-name: "{{probe}}"}}

workload:
  - {create: [service, endpoints], with: {name: storage}}
  - {wait: size(slices) == 1, for: the Endpoints to be mirrored}
  - delete: endpoints
  - {create: endpoints, with: {name: storage}}
  - {create: [service, endpoints], with: {name: tracking}}

oracle:
  stuck: {says: the Service has Endpoints and no EndpointSlice, when: size(slices) == 0}
  through:
    says: the Service has a slice of its new Endpoints
    when: slices.exists(s, s.metadata.ownerReferences[0].uid == endpoints.metadata.uid)
  settle: 1500ms # The controller's first retry comes after a second.
  probe:
    - {create: [service, endpoints], with: {name: "{{probe}}"}}
    - {wait: size(laterSlices) == 1, for: a later Service to get its slice}
  whyFinal: >-
    The controller has nothing queued. The slice comes back only when the Service or its Endpoints change,
    the controller restarts, or its cache resyncs, which takes 12 to 24 hours.

schedules:
  - name: replaced-while-down
    description: The Endpoints are replaced while the controller is down, and the garbage collector starts after the mirroring.
    matchers:
      delete: {says: the deletion of the old Endpoints, client: user, verb: delete, resource: endpoints, name: storage}
      last-write: {says: the user's last write, client: user, verb: create, resource: endpoints, name: tracking}
      collector-list: {says: a list that only the garbage collector waits for, client: kube-controller-manager, verb: list, resource: secrets, after: last-write}
      mirroring: # It shows that the mirroring controller is at work.
        says: the slice of another Service
        client: kube-controller-manager
        verb: create
        resource: endpointslices
        when: object.metadata.generateName == "tracking-"
      taken-over: {says: the write that gives the old slice its new owner, client: kube-controller-manager, verb: change, resource: endpointslices, name: storage-*, status: 200, after: last-write}
    steps:
      - hold: delete
      - stop: subject
      - release: delete
      - await: last-write
      - start: subject
      - hold: collector-list
      - await: mirroring
      - quiet: kube-controller-manager
      - release: collector-list
    witness: [taken-over]
    fatal: collector-list

objects:
  service:
    apiVersion: v1
    kind: Service
    metadata: {name: "{{name}}"}
    spec:
      clusterIP: None
      ports: [{port: 9000}]
  endpoints:
    apiVersion: v1
    kind: Endpoints
    metadata: {name: "{{name}}"}
    subsets: [{addresses: [{ip: 192.0.2.10}], ports: [{port: 9000}]}]
