{{- $checkpoint := "steward audit checkpoint" }}
{{- with .Values.jobs.checkpointFile }}
{{- $checkpoint = printf "line=$(%s)\necho \"$line\" | tee -a '%s'" $checkpoint . }}
{{- end }}
{{- $scripts := dict "ingest" (include "steward.ingest" $) "checkpoint" $checkpoint }}
{{- if dig "audit" "retention_days" 0 .Values.settings }}
{{- $_ := set $scripts "prune" "steward audit prune" }}
{{- end }}
{{- range $part, $script := $scripts }}
{{- $this := dict "root" $ "part" $part "script" $script }}
{{- with get $.Values.jobs $part }}
---
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "steward.metadata" $this | nindent 2 }}
spec:
  schedule: {{ quote . }}
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec: {{- include "steward.job" $this | nindent 6 }}
{{- end }}
{{- end }}
