apiVersion: {{apiVersion "kueue.x-k8s.io" "ResourceFlavor"}}
kind: ResourceFlavor
metadata: {name: {{trial}}}
---
apiVersion: {{apiVersion "kueue.x-k8s.io" "ProvisioningRequestConfig"}}
kind: ProvisioningRequestConfig
metadata: {name: {{trial}}}
spec:
  provisioningClassName: queued-provisioning.example.com
  managedResources: [nvidia.com/gpu]
  retryStrategy: {backoffLimitCount: 15, backoffBaseSeconds: 2, backoffMaxSeconds: 60}
---
apiVersion: {{apiVersion "kueue.x-k8s.io" "AdmissionCheck"}}
kind: AdmissionCheck
metadata: {name: {{trial}}}
spec:
  controllerName: kueue.x-k8s.io/provisioning-request
  parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: {{trial}}}
---
apiVersion: {{apiVersion "kueue.x-k8s.io" "ClusterQueue"}}
kind: ClusterQueue
metadata: {name: {{trial}}}
spec:
  namespaceSelector: {}
  admissionChecksStrategy:
    admissionChecks: [{name: {{trial}}}]
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - name: {{trial}}
          resources: [{name: nvidia.com/gpu, nominalQuota: 8}]
---
apiVersion: {{apiVersion "kueue.x-k8s.io" "LocalQueue"}}
kind: LocalQueue
metadata: {name: gpus}
spec: {clusterQueue: {{trial}}}
