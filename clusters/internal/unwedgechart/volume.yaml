apiVersion: v1
kind: Namespace
metadata:
  name: unwedge
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: unwedge-backups
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  hostPath: {path: /var/lib/unwedge}
  claimRef: {namespace: unwedge, name: backups}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: backups
  namespace: unwedge
spec:
  accessModes: [ReadWriteMany]
  storageClassName: ""
  volumeName: unwedge-backups
  resources:
    requests: {storage: 1Gi}
