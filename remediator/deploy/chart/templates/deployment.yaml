{{- $name := include "unwedge.name" . }}
{{- $enabled := include "unwedge.rules" (list . "report" "repair") | required "every rule is off" }}
{{- $repairing := include "unwedge.rules" (list . "repair") }}
{{- if and $repairing (gt (int .Values.replicas) 1) (ne .Values.backups.accessMode "ReadWriteMany") }}
{{- fail "replicas that repair must share their backups: set backups.accessMode to ReadWriteMany, or replicas to 1" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "unwedge.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  # A new pod on another node could not mount the volume while the old one has it.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "unwedge.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "unwedge.labels" . | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      imagePullSecrets: {{- toYaml .Values.imagePullSecrets | nindent 8 }}
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      affinity: {{- toYaml .Values.affinity | nindent 8 }}
      priorityClassName: {{ .Values.priorityClassName | quote }}
      containers:
        - name: unwedge
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - run
            - --rules={{ $enabled }}
            - --min-age={{ .Values.minAge }}
            - --interval={{ .Values.interval }}
            - --leader-election-namespace={{ .Release.Namespace }}
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
            - --backup=/var/lib/unwedge
            {{- range .Values.pluginSelectors }}
            - {{ printf "--plugin-selector=%s" . | quote }}
            {{- end }}
            {{- if $repairing }}
            - --apply
            - --repair-rules={{ $repairing }}
            - --max={{ int .Values.max }}
            - --rate={{ int .Values.rate }}
            - --keep-backups={{ .Values.backups.keep }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- if $repairing }}
          volumeMounts:
            - {name: backups, mountPath: /var/lib/unwedge}
      volumes:
        - name: backups
          persistentVolumeClaim: {claimName: {{ .Values.backups.existingClaim | default $name }}}
          {{- end }}
