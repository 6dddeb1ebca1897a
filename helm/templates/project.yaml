apiVersion: v1
kind: ConfigMap
metadata: {{- include "steward.metadata" (dict "root" $ "part" "project") | nindent 2 }}
data:
  steward.yaml: {{ toYaml .Values.settings | toJson }}
  {{- with .Values.policy }}
  policy.yaml: {{ toJson . }}
  {{- end }}
  {{- range $name, $text := .Values.catalog }}
  catalog.{{ $name }}: {{ toJson $text }}
  {{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "steward.metadata" (dict "root" $ "part" "pods") | nindent 2 }}
  annotations: {{ toJson .Values.serviceAccountAnnotations }}
automountServiceAccountToken: false
