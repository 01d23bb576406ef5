apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels: {kueue.x-k8s.io/queue-name: gpus}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: train
          image: example.com/train
          resources:
            requests: {nvidia.com/gpu: 4}
            limits: {nvidia.com/gpu: 4}
