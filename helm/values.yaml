image:
  repository: steward # build it from the Dockerfile, and push it to your registry
  tag: "" # default: the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret that you make. Each key becomes an environment variable. It needs STEWARD_DATABASE_URL,
# STEWARD_MASK_KEY, STEWARD_AUDIT_KEY and every ${NAME} in `settings`.
existingSecret: steward
# Variables that are not secret, such as STEWARD_MODEL or OTEL_EXPORTER_OTLP_ENDPOINT.
env: {}

# steward.yaml. It goes into a ConfigMap, so write secrets as ${NAME}.
settings:
  warehouse:
    url: ${WAREHOUSE_URL}
# The files of catalog/, by name: --set-file 'catalog.metrics\.yaml=catalog/metrics.yaml'
catalog: {}
# policy.yaml. If set, every install and upgrade makes it the active policy.
policy: ""

web:
  port: 8000
  replicas: 2 # unless autoscaling is on
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}
  autoscaling: {enabled: true, min: 2, max: 4, cpuPercent: 70}
  maxUnavailable: 1

worker:
  replicas: 2
  resources:
    requests: {cpu: "1", memory: 1Gi}
    limits: {memory: 2Gi}
  # pendingPerPod also scales on steward_events_pending, which needs an external metrics adapter.
  autoscaling: {enabled: true, min: 2, max: 8, cpuPercent: 70, pendingPerPod: 0}
  maxUnavailable: 1

jobs:
  # Cron schedules in UTC. An empty one turns that job off.
  ingest: "17 3 * * *"
  checkpoint: "7 * * * *"
  prune: "47 4 * * 0" # only if settings.audit.retention_days is set
  # Checkpoints go to the job's log. With a path in extraVolumeMounts, they are appended there too.
  checkpointFile: ""
  deadlineSeconds: 14400
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 4Gi}

metrics:
  port: 9100 # of every web and worker pod; the Service and the Ingress leave it out

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: true
  # NetworkPolicy peers. Empty means any.
  webFrom: []
  metricsFrom: []
  egressTo: []
  # Besides DNS: HTTPS, Postgres, Redis and OTLP.
  egressPorts: [443, 5432, 6379, 4318]

serviceAccountAnnotations: {}
podAnnotations: {}
scratchSize: 4Gi # of /tmp, the only place that a pod can write to
# For key files, sources to ingest or a DuckDB file. Every pod gets them.
extraVolumes: []
extraVolumeMounts: []
nodeSelector: {}
tolerations: []
