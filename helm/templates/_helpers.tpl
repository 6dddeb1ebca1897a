{{/* Short enough for a CronJob's name, which holds 52 characters with its suffix. */}}
{{- define "steward.name" -}}
{{- $name := ternary .Release.Name (printf "%s-steward" .Release.Name) (contains "steward" .Release.Name) -}}
{{- $name | trunc 41 | trimSuffix "-" -}}
{{- end -}}

{{- define "steward.selector" -}}
app.kubernetes.io/name: steward
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* The rest take a dict with `root` and `part`, the component's name. */}}
{{- define "steward.partSelector" -}}
{{ include "steward.selector" .root }}
app.kubernetes.io/component: {{ .part }}
{{- end -}}

{{- define "steward.metadata" -}}
name: {{ include "steward.name" .root }}-{{ .part }}
labels:
  {{- include "steward.partSelector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end -}}

{{- define "steward.pod" -}}
{{- $values := .root.Values -}}
serviceAccountName: {{ include "steward.name" .root }}-pods
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson $values.image.pullSecrets }}
nodeSelector: {{ toJson $values.nodeSelector }}
tolerations: {{ toJson $values.tolerations }}
volumes:
  - name: project
    configMap: {name: {{ include "steward.name" .root }}-project}
  - name: scratch
    emptyDir: {sizeLimit: {{ $values.scratchSize }}}
  {{- range $values.extraVolumes }}
  - {{ toJson . }}
  {{- end }}
{{- end -}}

{{/* Also takes `command` and `resources`. */}}
{{- define "steward.container" -}}
{{- $values := .root.Values -}}
name: {{ .part }}
image: {{ printf "%s:%s" $values.image.repository ($values.image.tag | default .root.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $values.image.pullPolicy }}
command: {{ toJson .command }}
workingDir: /project
envFrom:
  - secretRef: {name: {{ $values.existingSecret | quote }}}
env:
  - {name: HOME, value: /tmp}
  - {name: TMPDIR, value: /tmp}
  - {name: USER, value: steward}
  - {name: STEWARD_METRICS_ADDRESS, value: "0.0.0.0:{{ $values.metrics.port }}"}
  {{- /* Named again, so that a pod cannot start on a private SQLite file or its own keys. */}}
  {{- range list "STEWARD_DATABASE_URL" "STEWARD_MASK_KEY" "STEWARD_AUDIT_KEY" }}
  - name: {{ . }}
    valueFrom: {secretKeyRef: {name: {{ $values.existingSecret | quote }}, key: {{ . }}}}
  {{- end }}
  {{- range $name, $value := $values.env }}
  - {name: {{ quote $name }}, value: {{ quote $value }}}
  {{- end }}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
resources: {{ toJson .resources }}
volumeMounts:
  - {name: project, mountPath: /project, readOnly: true}
  - {name: scratch, mountPath: /tmp}
  {{- range $values.extraVolumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end -}}

{{/* Also takes `script`, for sh. */}}
{{- define "steward.job" -}}
{{- $jobs := .root.Values.jobs -}}
{{- $run := dict "command" (list "sh" "-ec" .script) "resources" $jobs.resources -}}
backoffLimit: 2
activeDeadlineSeconds: {{ int $jobs.deadlineSeconds }}
template:
  metadata:
    labels: {{- include "steward.partSelector" . | nindent 6 }}
    annotations: {{ toJson .root.Values.podAnnotations }}
  spec:
    restartPolicy: Never
    {{- include "steward.pod" . | nindent 4 }}
    containers:
      - {{- include "steward.container" (merge $run .) | nindent 8 }}
{{- end -}}

{{/* Ingest writes into its project, so it gets a copy. */}}
{{- define "steward.ingest" -}}
mkdir -p /tmp/copy/catalog
cp /project/steward.yaml /tmp/copy
{{- range $name, $_ := .Values.catalog }}
cp /project/catalog.{{ $name }} /tmp/copy/catalog/{{ $name }}
{{- end }}
steward ingest --project /tmp/copy
{{- end -}}
