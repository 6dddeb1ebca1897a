{{- /* On a first install the ConfigMap does not exist yet, and whichever pod starts first migrates. */}}
{{- $migrate := dict "root" $ "part" "migrate" "script" "steward state migrate" }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "steward.metadata" $migrate | nindent 2 }}
  annotations:
    helm.sh/hook: post-install,pre-upgrade
    helm.sh/hook-weight: "0"
    helm.sh/hook-delete-policy: before-hook-creation
spec: {{- include "steward.job" $migrate | nindent 2 }}
---
{{- /* A policy is checked against the catalog, so the catalog comes first. */}}
{{- $script := include "steward.ingest" $ }}
{{- if .Values.policy }}
{{- $script = printf "%s\nsteward policy import policy.yaml --reason 'Helm revision %d'" $script .Release.Revision }}
{{- end }}
{{- $publish := dict "root" $ "part" "publish" "script" $script }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "steward.metadata" $publish | nindent 2 }}
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-weight: "1"
    helm.sh/hook-delete-policy: before-hook-creation
spec: {{- include "steward.job" $publish | nindent 2 }}
