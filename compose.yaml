# One machine: Steward's web process and workers over Postgres and Redis. See docs/deploy.md.
name: steward

x-steward: &steward
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  user: ${STEWARD_USER:?Set it to the uid:gid that owns the project folder}
  env_file: [.env]
  environment:
    STEWARD_DATABASE_URL: postgresql://steward:${POSTGRES_PASSWORD:?Set it in .env}@postgres/steward
    STEWARD_REDIS_URL: redis://redis
    STEWARD_MASK_KEY: ${STEWARD_MASK_KEY:?Set it in .env}
    STEWARD_AUDIT_KEY: ${STEWARD_AUDIT_KEY:?Set it in .env}
    STEWARD_METRICS_ADDRESS: 0.0.0.0:9100

x-process: &process
  <<: *steward
  volumes: ["${STEWARD_PROJECT:?Set it to the project folder}:/project:ro"]
  restart: unless-stopped
  stop_grace_period: 40s
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9100/readyz')"]
    start_period: 60s
  depends_on:
    publish: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  publish:
    <<: *steward
    volumes: ["${STEWARD_PROJECT}:/project"]
    entrypoint: [sh, -ec]
    command: [steward ingest && steward policy import policy.yaml]
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *process
    command: [serve, --no-worker, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *process
    command: [worker]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: steward
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["state:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, steward]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # nothing in it needs to last

volumes:
  state:
