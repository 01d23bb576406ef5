# A pod waits for a GPU, and its generated ResourceClaim is deleted, as when an admin has
# mended the template and wants a new claim. The resource claim controller should make
# another. But it keeps a copy of each claim that it has created for an hour, and asks that
# copy whether the claim exists. The pod names a claim that is gone, and is never scheduled.
#
# Cause: claimExists in pkg/controller/resourceclaim/controller.go trusts the mutation cache,
# and enqueueResourceClaim does not tell that cache of a deletion.
version: 1
name: phantom-claim
summary: a pod gets no new ResourceClaim after its generated one is deleted
victim: the pod to get a new claim

subjects:
  - {use: kube-controller-manager, controllers: [resourceclaim-controller], unfixed: 1.37.3}
cluster: {dra: true}

observe:
  pod: {kind: Pod, name: train}
  claims: {kind: ResourceClaim, owner: train}
  laterClaims: {kind: ResourceClaim, owner: "{{probe}}"}

workload:
  - create: template
  - {create: pod, with: {name: train}}
  - {wait: size(pod.status.resourceClaimStatuses) == 1, for: the pod to name its claim}
  - sleep: 1s # The pod waits for a while.
  - {delete: claims, as: admin}

oracle:
  stuck: {says: the pod names a claim that is gone, when: size(claims) == 0}
  through: {says: the pod names a new claim, when: "claims.exists(c, c.metadata.name == pod.status.resourceClaimStatuses[0].resourceClaimName)"}
  probe:
    - {create: pod, with: {name: "{{probe}}"}}
    - {wait: size(laterClaims) == 1, for: the controller to make a later pod's claim}
  whyFinal: The copy expires after an hour, and nothing is queued for then. It lasts until the pod changes after that, or the controller restarts.

objects:
  template:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaimTemplate
    metadata: {name: gpu}
    spec:
      spec:
        devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}
  pod:
    apiVersion: v1
    kind: Pod
    metadata: {name: "{{name}}"}
    spec:
      resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
      containers: [{name: train, image: example.com/train, resources: {claims: [{name: gpu}]}}]
