apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/cri/cri.sock
volumePluginDir: /var/lib/kubelet/volumeplugins
resolvConf: ""

# The kubelet may read the host's cgroups and sysctls, and change none.
featureGates: {KubeletInUserNamespace: true}
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
makeIPTablesUtilChains: false

# Nothing about the host, such as a full disk, is a reason to fail or to evict.
failSwapOn: false
failCgroupV1: false
localStorageCapacityIsolation: false
evictionHard: {memory.available: "0%"}
imageGCHighThresholdPercent: 100

# It serves nobody.
enableServer: false
readOnlyPort: 0
healthzPort: 0
authentication: {anonymous: {enabled: false}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}

# New devices reach the Node soon, and an unchanged status is not written again.
# The first period is also the timeout of those writes, so on a busy machine a
# shorter one is slower.
nodeStatusUpdateFrequency: 2s
nodeStatusReportFrequency: 5m

# Nothing reads Events, and two boots' worth would be a fifth of a trial's requests.
eventRecordQPS: 1
eventBurst: 1

# The containers write no logs, which the kubelet would complain of every 10 s.
containerLogMonitorInterval: 1h
