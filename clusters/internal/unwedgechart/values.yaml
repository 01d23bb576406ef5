# What the chart needs to know of a kind cluster. Only the control plane's node
# has the image and the volume, and no trial reboots it.
image: {repository: wedge.invalid/unwedge, tag: local, pullPolicy: Never}
backups: {existingClaim: backups}
nodeSelector: {node-role.kubernetes.io/control-plane: ""}
tolerations:
  - {key: node-role.kubernetes.io/control-plane, operator: Exists}
minAge: 0s
