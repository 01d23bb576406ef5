# A soak with one shard in each pod. See docs/kind.md.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: wedge-soak
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: wedge-soak
spec:
  completionMode: Indexed
  # These two and the N of --shard must be the same.
  completions: 2
  parallelism: 2
  backoffLimitPerIndex: 3
  template:
    spec:
      restartPolicy: Never
      # wedge makes its own control planes, and asks nothing of this cluster's.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: wedge
          # Build it from deploy/Dockerfile, and push it where the cluster can pull it.
          image: wedge:latest
          command:
            - /usr/local/bin/wedge
            - run
            - --shard=$(JOB_COMPLETION_INDEX)/2
            - --out=/data/records/shard-$(JOB_COMPLETION_INDEX)
            # A pod that takes another's place goes on where that one stopped.
            - --resume
          args: [--seed=1, --for=4h, --parallel=4, stale-retry, second-retry, zombie-claim, stuck-nodeclaim, legacy-nodeclaim, empty-slice]
          env:
            # Shards merge only if they ran the very same binaries.
            - {name: WEDGE_CACHE, value: /data/cache}
          resources:
            requests: {cpu: "2", memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: wedge-soak}
        - name: tmp
          emptyDir: {}
