# A Job's only pod succeeds. The Job controller counts it in the Job's status
# and removes the pod's finalizer, which is how it knows a pod that it has
# counted. If it hears of the finalizer a second before it hears of the status,
# it finds a Job with no success and no pod, and runs the finished Job again.
version: 1
name: double-run
summary: a Job that is complete gets a second pod, which nothing stops
victim: two Jobs to end with one pod each
links:
  - https://github.com/kubernetes/kubernetes/issues/130103
  - https://github.com/kubernetes/kubernetes/pull/130333

subjects:
  - {use: kube-controller-manager, controllers: [job-controller], unfixed: 1.33.4, fixed: 1.34.3}
parameters:
  run-time:
    doc: how long each Job's pod takes to succeed
    default: 0s
    draw: 0s..1500ms
fakes:
  kubelet:
    - {when: nth == 1, start: "{{runTime}}", phase: Succeeded}
    # A second pod neither starts nor goes, so one that the controller made and took back is still counted.
    - {phase: Pending, linger: forever}

observe:
  complete: {kind: Job, where: 'condition(object, "Complete")'}
  podsOfA: {kind: Pod, owner: a}
  podsOfB: {kind: Pod, owner: b}

# A pipeline: two Jobs side by side, and then a third. The controller hears of the
# third after the others' completion, on the same watch, so by the end it can no
# longer take them for unfinished.
workload:
  - {create: job, with: {name: a}}
  - {create: job, with: {name: b}}
  - {wait: size(complete) == 2, for: Jobs a and b to be complete}
  - {create: job, with: {name: last}}
  - {wait: size(complete) == 3, for: Job last to be complete}

oracle:
  stuck:
    - says: Job a is complete, and has {{size(podsOfA)}} pods for its one completion
      when: size(podsOfA) > 1
    - says: Job b is complete, and has {{size(podsOfB)}} pods for its one completion
      when: size(podsOfB) > 1
  through:
    says: the pipeline has ended, and Jobs a and b had one pod each
    when: size(podsOfA) == 1 && size(podsOfB) == 1
  settle: 100ms # No probe and hardly any settling: being slow cannot make a pod.
  deadline: 1m
  whyFinal: >-
    The second pod exists and is bound to a node, so the work starts again. The controller
    does not sync a finished Job, and neither counts nor deletes that pod.

schedules:
  - name: lagging-jobs
    description: >-
      The controller's watch of Jobs lags behind its watch of pods. It syncs Job a once more
      after the pod has lost its finalizer, and before it has heard that it counted that pod.
    matchers:
      counted: &counted
        says: the event that counts Job a's pod
        client: kube-controller-manager
        verb: watch
        resource: jobs
        name: a
        event: MODIFIED
        when: has(object.status.uncountedTerminatedPods.succeeded)
      finalizer-gone:
        says: the event that Job a's pod has lost its finalizer
        client: kube-controller-manager
        verb: watch
        resource: pods
        name: a-*
        event: MODIFIED
        when: "!has(object.metadata.finalizers)"
      b-succeeds: {says: the success of Job b's pod, client: kubelet, verb: patch, resource: pods, name: b-*}
      # A fixed controller's sync of a sends nothing. But the sync of b that its pod
      # prompts waits as long, in the same queue, behind it, and that one can be seen.
      b-synced:
        says: the controller's count of Job b's pod
        client: kube-controller-manager
        verb: write
        resource: jobs
        name: b
        when: has(object.status.uncountedTerminatedPods.succeeded)
        after: finalizer-gone
      counted-too-late: {says: "the event that counts Job a's pod, after Job b's sync", <<: *counted, after: b-synced}
      second-pod: {says: a second pod for Job a, client: kube-controller-manager, verb: create, resource: pods, status: 201, when: object.metadata.generateName == "a-", after: finalizer-gone}
    steps:
      - hold: b-succeeds
      - hold: counted
      - await: finalizer-gone
      - wait: 1s # The controller syncs a Job a second after an event, so any earlier sync of b is over by now.
      - release: b-succeeds
      - await: b-synced
      - quiet: kube-controller-manager
      - release: counted
    witness: [finalizer-gone, b-synced, counted-too-late]
    fatal: second-pod

objects:
  # Everything here says that the work must run once.
  job:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: "{{name}}"}
    spec:
      completions: 1
      parallelism: 1
      backoffLimit: 0
      template:
        spec:
          nodeName: "{{trial}}"
          restartPolicy: Never
          containers: [{name: step, image: example.com/step}]
