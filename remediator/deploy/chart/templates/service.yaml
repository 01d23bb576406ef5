apiVersion: v1
kind: Service
metadata:
  name: {{ include "unwedge.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "unwedge.labels" . | nindent 4 }}
spec:
  selector: {{- include "unwedge.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
