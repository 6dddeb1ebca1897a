{{- $web := dict "root" $ "part" "web" }}
apiVersion: v1
kind: Service
metadata: {{- include "steward.metadata" $web | nindent 2 }}
spec:
  selector: {{- include "steward.partSelector" $web | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "steward.metadata" $web | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }}}
  {{- end }}
  rules:
    - host: {{ required "ingress.host is needed with ingress.enabled." .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "steward.name" $ }}-web, port: {name: http}}
{{- end }}
{{- end }}
{{- with .Values.networkPolicy }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "steward.metadata" (dict "root" $ "part" "pods") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "steward.selector" $ | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: {{ toJson .webFrom }}
      ports: [{port: {{ $.Values.web.port }}}]
    - from: {{ toJson .metricsFrom }}
      ports: [{port: {{ $.Values.metrics.port }}}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to: {{ toJson .egressTo }}
      ports:
        {{- range .egressPorts }}
        - {port: {{ . }}}
        {{- end }}
{{- end }}
{{- end }}
