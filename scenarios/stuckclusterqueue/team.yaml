apiVersion: {{apiVersion "kueue.x-k8s.io" "LocalQueue"}}
kind: LocalQueue
metadata: {name: team}
spec: {clusterQueue: {{trial}}}
---
# A Job's Workload would do as well, but only a garbage collector deletes that.
apiVersion: {{apiVersion "kueue.x-k8s.io" "Workload"}}
kind: Workload
metadata: {name: train}
spec:
  queueName: team
  podSets:
    - name: main
      count: 1
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: train
              image: example.com/train
              resources:
                requests: {cpu: 4}
