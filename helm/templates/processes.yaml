{{- $port := int .Values.web.port }}
{{- $commands := dict
  "web" (list "steward" "serve" "--no-worker" "--host" "0.0.0.0" "--port" (toString $port))
  "worker" (list "steward" "worker") }}
{{- range $part, $command := $commands }}
{{- $values := get $.Values $part }}
{{- $this := dict "root" $ "part" $part "command" $command "resources" $values.resources }}
{{- $probed := ternary "http" "metrics" (eq $part "web") }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "steward.metadata" $this | nindent 2 }}
spec:
  {{- if not $values.autoscaling.enabled }}
  replicas: {{ $values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "steward.partSelector" $this | nindent 6 }}
  template:
    metadata:
      labels: {{- include "steward.partSelector" $this | nindent 8 }}
      annotations:
        # A process reads its settings once, so a change must replace it.
        checksum/settings: {{ toYaml $.Values.settings | sha256sum | quote }}
        prometheus.io/scrape: "true"
        prometheus.io/port: {{ quote $.Values.metrics.port }}
        {{- range $name, $value := $.Values.podAnnotations }}
        {{ quote $name }}: {{ quote $value }}
        {{- end }}
    spec:
      {{- include "steward.pod" $this | nindent 6 }}
      terminationGracePeriodSeconds: 40 # running answers get 20 seconds to end
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "steward.partSelector" $this | nindent 14 }}
      containers:
        - {{- include "steward.container" $this | nindent 10 }}
          ports:
            - {name: metrics, containerPort: {{ $.Values.metrics.port }}}
            {{- if eq $part "web" }}
            - {name: http, containerPort: {{ $port }}}
          lifecycle:
            preStop: # until the Service has stopped sending requests
              exec: {command: [sleep, "5"]}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: {{ $probed }}}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: {{ $probed }}}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: {{ $probed }}}
            timeoutSeconds: 5
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "steward.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: {{ $values.maxUnavailable }}
  selector:
    matchLabels: {{- include "steward.partSelector" $this | nindent 6 }}
{{- with $values.autoscaling }}
{{- if .enabled }}
{{- if gt (int .min) (int .max) }}
{{- fail (printf "%s.autoscaling.min is above its max." $part) }}
{{- end }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "steward.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "steward.name" $ }}-{{ $part }}}
  minReplicas: {{ .min }}
  maxReplicas: {{ .max }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .cpuPercent }}}
    {{- with .pendingPerPod }}
    - type: External
      external:
        metric: {name: steward_events_pending}
        target: {type: AverageValue, averageValue: {{ quote . }}}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
