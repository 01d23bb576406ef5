apiVersion: v1
kind: Pod
metadata:
  name: {{.Name}}
spec:
  nodeSelector:
    kubernetes.io/hostname: {{trial}}
  {{- if .Gated}}
  schedulingGates:
    - name: example.com/never
  {{- end}}
  resourceClaims:
    - {name: gpu, resourceClaimTemplateName: one-gpu}
  containers:
    - name: train
      image: example.com/train
      resources:
        claims:
          - name: gpu
