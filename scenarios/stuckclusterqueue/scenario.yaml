# A team's queues and its Workload are deleted while Kueue's scheduler is writing
# that Workload's admission. The scheduler already counts it in the ClusterQueue,
# so the queue keeps its finalizer. Then the write fails and the scheduler
# forgets the Workload, but tells nobody, and the empty queue stays Terminating.
version: 1
name: stuck-clusterqueue
summary: an empty Kueue ClusterQueue keeps its finalizer after an admission fails
victim: the deleted ClusterQueue to go
links:
  - https://github.com/kubernetes-sigs/kueue/issues/10759
  - https://github.com/kubernetes-sigs/kueue/pull/10821

subjects:
  - {use: kueue, unfixed: v0.12.3, fixed: v0.17.8}
parameters:
  teardown-after:
    doc: how long after submitting the Workload the user begins to delete everything
    default: 0s
    draw: 0s..50ms

observe:
  queue: {kind: ClusterQueue, name: "{{trial}}"}
  otherQueue: {kind: ClusterQueue, name: "{{trial}}-{{probe}}"}
  workloads: {kind: Workload}

workload:
  - {create: cluster-queue, with: {name: "{{trial}}"}}
  - {wait: 'condition(queue, "Active")', for: the ClusterQueue to be active}
  - create: team
  - sleep: "{{teardownAfter}}"
  # In the order in which they were made, as `kubectl delete -f` goes.
  - delete: queue
  - delete: {kind: LocalQueue, name: team}
  - delete: {kind: Workload, name: train}

oracle:
  stuck:
    says: the deleted ClusterQueue has no Workload, and keeps Kueue's finalizer
    when: deleting(queue) && "kueue.x-k8s.io/resource-in-use" in queue.metadata.finalizers && size(workloads) == 0
  through: {says: the ClusterQueue is gone, when: queue == null}
  waiting:
    - says: the ClusterQueue's Workload is still there
      when: size(workloads) > 0
    - says: the ClusterQueue is held by {{queue.metadata.finalizers.join(" and ")}}, not by Kueue
      when: deleting(queue)
  settle: 1500ms # Kueue lets a Workload's event wait for a second before it looks at the ClusterQueue.
  # Another ClusterQueue goes through its whole life, in the same controller. That life
  # spans such a second, so a Kueue that was merely behind has got to the first queue by its end.
  probe:
    - {create: cluster-queue, with: {name: "{{trial}}-{{probe}}"}}
    - {wait: 'condition(otherQueue, "Active")', for: another ClusterQueue to be active}
    - sleep: 1s
    - delete: otherQueue
    - {wait: otherQueue == null, for: another ClusterQueue to go}
  whyFinal: >-
    Kueue looks at a ClusterQueue a second after an event of one of its Workloads, and none is left.
    The queue stays until someone changes it, Kueue restarts, or Kueue's cache resyncs, which it does about every ten hours.
repair: stuck-clusterqueue

schedules:
  - name: late-admission
    description: >-
      The Workload's admission is slow to reach the API server. Kueue deals with the deletion
      of both queues and of the Workload first, and only then learns that the admission has failed.
    matchers:
      admit: &admit
        says: Kueue's admission of the Workload
        client: kueue
        verb: write
        resource: workloads
        name: train
        when: has(object.status.admission)
      delete-queue: {says: the user's deletion of the ClusterQueue, client: user, verb: delete, resource: clusterqueues}
      delete-workload: {says: the user's deletion of the Workload, client: user, verb: delete, resource: workloads}
      queue-deleted: {says: the event of the ClusterQueue's deletion, client: kueue, verb: watch, resource: clusterqueues, event: MODIFIED, when: has(object.metadata.deletionTimestamp)}
      local-queue-gone: {says: the event of the LocalQueue's deletion, client: kueue, verb: watch, resource: localqueues, event: DELETED}
      workload-gone: {says: the event of the Workload's deletion, client: kueue, verb: watch, resource: workloads, event: DELETED}
      refused: {says: the refusal of the late admission, <<: *admit, status: 404, after: queue-deleted}
      # No watch event can have prompted this write: there was none left to come.
      let-go:
        says: Kueue's removal of its finalizer
        client: kueue
        verb: write
        resource: clusterqueues
        status: 200
        when: "!has(object.metadata.finalizers) && has(object.metadata.deletionTimestamp)"
        after: refused
    steps:
      - hold: admit
      - hold: delete-queue
      - release: delete-queue
      - await: queue-deleted
      - hold: delete-workload
      # Without its LocalQueue, the events of a pending Workload lead Kueue to no ClusterQueue.
      - await: local-queue-gone
      # Each earlier event has it look at the ClusterQueue a second later.
      - {quiet: kueue, for: 2s}
      - release: delete-workload
      - await: workload-gone
      - quiet: kueue
      - release: admit
    witness: [refused, let-go]
    fatal: refused

objects:
  cluster-queue:
    - apiVersion: kueue.x-k8s.io
      kind: ResourceFlavor
      metadata: {name: "{{name}}"}
    - apiVersion: kueue.x-k8s.io
      kind: ClusterQueue
      metadata: {name: "{{name}}"}
      spec:
        namespaceSelector: {}
        resourceGroups:
          - coveredResources: [cpu]
            flavors:
              - name: "{{name}}"
                resources: [{name: cpu, nominalQuota: 8}]
  team:
    - apiVersion: kueue.x-k8s.io
      kind: LocalQueue
      metadata: {name: team}
      spec: {clusterQueue: "{{trial}}"}
    # A Job's Workload would do as well, but only a garbage collector deletes that.
    - apiVersion: kueue.x-k8s.io
      kind: Workload
      metadata: {name: train}
      spec:
        queueName: team
        podSets:
          - name: main
            count: 1
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: train
                    image: example.com/train
                    resources: {requests: {cpu: 4}}
