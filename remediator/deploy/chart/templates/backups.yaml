{{- if and (include "unwedge.rules" (list . "repair")) (not .Values.backups.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "unwedge.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "unwedge.labels" . | nindent 4 }}
  annotations:
    # Backups are wanted most just after the tool that made them has been removed.
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ .Values.backups.accessMode }}]
  {{- with .Values.backups.storageClassName }}
  storageClassName: {{ . }}
  {{- end }}
  resources:
    requests: {storage: {{ .Values.backups.size }}}
{{- end }}
