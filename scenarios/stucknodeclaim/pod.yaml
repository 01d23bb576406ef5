apiVersion: v1
kind: Pod
metadata:
  name: app
spec:
  nodeSelector:
    karpenter.sh/nodepool: {{trial}}
  containers:
    {{- range $i, $memory := .}}
    - name: container-{{$i}}
      image: example.com/app
      resources:
        requests: {memory: "{{$memory}}"}
    {{- end}}
