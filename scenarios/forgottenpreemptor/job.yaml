apiVersion: batch/v1
kind: Job
metadata:
  name: {{.Name}}
  labels:
    kueue.x-k8s.io/queue-name: team
    kueue.x-k8s.io/priority-class: {{trial}}-{{.Priority}}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: work
          image: example.com/work
          resources:
            {{- if .GPUs}}
            requests: {nvidia.com/gpu: {{.GPUs}}}
            limits: {nvidia.com/gpu: {{.GPUs}}}
            {{- else}}
            requests: {cpu: 1}
            {{- end}}
