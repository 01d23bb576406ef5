{{- define "unwedge.name" -}}
{{- if contains "unwedge" .Release.Name }}{{ .Release.Name }}{{ else }}{{ .Release.Name }}-unwedge{{ end }}
{{- end }}

{{- define "unwedge.selector" -}}
app.kubernetes.io/name: unwedge
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "unwedge.labels" -}}
{{ include "unwedge.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Given the root and some modes, the rules in those modes, joined by commas. */}}
{{- define "unwedge.rules" -}}
{{- $root := first . }}
{{- $modes := rest . }}
{{- $known := $root.Files.Get "files/rights.yaml" | fromYaml }}
{{- $names := list }}
{{- range $name, $mode := $root.Values.rules }}
{{- if not (hasKey $known $name) }}
{{- fail (printf "rules.%s: unknown rule; the rules are %s" $name (keys $known | sortAlpha | join ", ")) }}
{{- end }}
{{- /* YAML reads a bare off as false. */}}
{{- if not (has (toString $mode) (list "off" "false" "report" "repair")) }}
{{- fail (printf "rules.%s is %v; it must be off, report or repair" $name $mode) }}
{{- end }}
{{- if has $mode $modes }}{{ $names = append $names $name }}{{ end }}
{{- end }}
{{- join "," $names }}
{{- end }}
