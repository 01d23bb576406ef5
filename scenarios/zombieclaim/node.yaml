# A node with one GPU, and a template that claims one.
# {{$api := apiVersion "resource.k8s.io" "ResourceClaim"}}{{$v1beta1 := eq $api "resource.k8s.io/v1beta1"}}
apiVersion: v1
kind: Node
metadata:
  name: {{trial}}
  labels:
    kubernetes.io/hostname: {{trial}}
status:
  capacity: {cpu: "8", memory: 32Gi, pods: "16"}
  allocatable: {cpu: "8", memory: 32Gi, pods: "16"}
  conditions:
    - {type: Ready, status: "True"}
---
apiVersion: {{$api}}
kind: DeviceClass
metadata:
  name: {{trial}}
spec: {}
---
apiVersion: {{$api}}
kind: ResourceSlice
metadata:
  name: {{trial}}
spec:
  driver: gpu.example.com
  nodeName: {{trial}}
  pool: {name: {{trial}}, generation: 1, resourceSliceCount: 1}
  devices:
    - name: gpu-0
      {{- if $v1beta1}}
      basic: {}
      {{- end}}
---
apiVersion: {{$api}}
kind: ResourceClaimTemplate
metadata:
  name: one-gpu
spec:
  spec:
    devices:
      requests:
        - name: gpu
          {{- if $v1beta1}}
          deviceClassName: {{trial}}
          {{- else}}
          exactly: {deviceClassName: {{trial}}}
          {{- end}}
