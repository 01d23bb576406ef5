apiVersion: {{apiVersion "resource.k8s.io" "DeviceClass"}}
kind: DeviceClass
metadata:
  name: gpu-{{trial}}
spec:
  selectors:
    - cel: {expression: device.driver == "gpu.nvidia.com"}
---
apiVersion: {{apiVersion "resource.k8s.io" "ResourceClaim"}}
kind: ResourceClaim
metadata:
  name: gpus
spec:
  devices:
    requests:
      - name: gpus
{{- if eq (apiVersion "resource.k8s.io" "ResourceClaim") "resource.k8s.io/v1beta1"}}
        deviceClassName: gpu-{{trial}}
        count: {{.GPUs}}
{{- else}}
        exactly:
          deviceClassName: gpu-{{trial}}
          count: {{.GPUs}}
{{- end}}
---
apiVersion: v1
kind: Pod
metadata:
  name: victim
spec:
  nodeSelector:
    kubernetes.io/hostname: {{.Node}}
  resourceClaims:
    - {name: gpus, resourceClaimName: gpus}
  containers:
    - name: train
      image: {{.Image}}
      resources:
        claims: [{name: gpus}]
