image:
  # Build it from remediator/deploy/Dockerfile, and push it where the cluster can pull it.
  repository: unwedge
  tag: "" # default: the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Each rule is "off", "report" or "repair". The role grants only what that needs:
# nothing, reads, or reads and the rule's own writes.
rules:
  stale-retry: report
  zombie-claim: report
  stuck-nodeclaim: report
  empty-slice: report
  ghost-pod: report
  # Its repair needs the right to patch ClusterQueues, which also covers their quotas.
  stuck-clusterqueue: "off"

minAge: 5m
interval: 1m
# The most repairs in one pass, and in a minute for each rule.
max: 50
rate: 10
# Label selectors of the GPU DRA plugin's pods. Empty means those of NVIDIA's charts.
pluginSelectors: []

# Backups, and with them the breaker's counts, are kept on a volume once any rule repairs.
backups:
  keep: 720h
  existingClaim: ""
  size: 1Gi
  storageClassName: "" # default: the cluster's
  # More than one replica needs ReadWriteMany, so that all see the same counts.
  accessMode: ReadWriteOnce

# A ServiceMonitor has the Prometheus operator scrape the metrics. Unless something
# scrapes them, the alert UnwedgeBlind fires. It needs the operator's CRDs.
serviceMonitor:
  enabled: false
  # Labels that your Prometheus selects ServiceMonitors by, such as release: kube-prometheus-stack.
  labels: {}
  interval: 1m

replicas: 1
resources:
  requests: {cpu: 50m, memory: 128Mi}
  limits: {memory: 512Mi}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
