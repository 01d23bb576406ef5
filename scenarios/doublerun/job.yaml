# Everything here says that the work must run once.
apiVersion: batch/v1
kind: Job
metadata:
  name: {{.}}
spec:
  completions: 1
  parallelism: 1
  backoffLimit: 0
  template:
    spec:
      nodeName: {{trial}}
      restartPolicy: Never
      containers:
        - name: step
          image: example.com/step
