{{- /* After helm upgrade --reuse-values from an older chart, the key is missing. */}}
{{- $monitor := .Values.serviceMonitor | default dict }}
{{- if $monitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "unwedge.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (dict) ($monitor.labels | default dict) (include "unwedge.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "unwedge.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ $monitor.interval | default "1m" }}
{{- end }}
