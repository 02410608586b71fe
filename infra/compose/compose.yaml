# Every part and service on one machine. docs/deployment.md has the steps.
name: video-annotator

x-settings: &settings
  VA_SECRET_KEY: ${VA_SECRET_KEY:?set it in .env}
  VA_PUBLIC_URL: ${VA_PUBLIC_URL:-http://localhost:8000}
  DATABASE_URL: postgresql://va_app:${APP_PASSWORD:?set it in .env}@postgres:5432/va
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  S3_ENDPOINT_URL: http://s3:8333
  S3_PUBLIC_URL: ${S3_PUBLIC_URL:-http://localhost:8333}
  S3_ACCESS_KEY_ID: ${S3_ACCESS_KEY_ID:?set it in .env}
  S3_SECRET_ACCESS_KEY: ${S3_SECRET_ACCESS_KEY:?set it in .env}

x-logging: &logging
  driver: local

x-step: &step
  image: video-annotator:0.1.0
  pull_policy: never
  environment: *settings
  env_file: [{ path: settings.env, required: false }]
  init: true
  cap_drop: [ALL]
  logging: *logging

x-part: &part
  <<: *step
  restart: unless-stopped
  # Longer than VA_STOP_GRACE_SECONDS, after which a worker hands its jobs back.
  stop_grace_period: 40s
  depends_on:
    migrate: { condition: service_completed_successfully }
    bucket: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test: find "$$VA_HEARTBEAT_FILE" -mmin -2 | grep -q .
    start_period: 15m

x-worker: &worker
  <<: *part
  volumes: ["worker-files:/var/lib/va"]

services:
  postgres:
    image: pgvector/pgvector:pg18
    command: [postgres, --max_connections=300, --shared_buffers=1GB, --work_mem=16MB, --max_wal_size=4GB, --random_page_cost=1.1, --jit=off]
    environment:
      POSTGRES_DB: va
      POSTGRES_USER: va_maintenance
      POSTGRES_PASSWORD: ${MAINTENANCE_PASSWORD:?set it in .env}
      APP_PASSWORD: ${APP_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql", "./roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro"]
    shm_size: 1gb
    # Over TCP, which the server that the image runs for its first set-up does not answer.
    healthcheck: { test: pg_isready -h 127.0.0.1 -U va_maintenance -d va, interval: 3s, retries: 40 }
    restart: unless-stopped
    logging: *logging

  redis:
    image: redis:8
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment: { REDISCLI_AUTH: "${REDIS_PASSWORD:?set it in .env}" }
    healthcheck: { test: redis-cli ping | grep -q PONG, interval: 3s, retries: 40 }
    restart: unless-stopped
    logging: *logging

  s3:
    image: chrislusf/seaweedfs:4.18
    # Only the S3 port asks for a key, so the others stay on the container's loopback.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY_ID:?set it in .env}
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_ACCESS_KEY:?set it in .env}
    volumes: ["s3:/data"]
    ports: ["${LISTEN_ON:-127.0.0.1}:8333:8333"]
    healthcheck: { test: "wget -q -O /dev/null http://127.0.0.1:8333/healthz", interval: 3s, retries: 40 }
    restart: unless-stopped
    logging: *logging

  migrate:
    <<: *step
    # Built here for all, since builds that end in one tag collide.
    build: { context: ../.., dockerfile: infra/Dockerfile }
    command: [migrate]
    environment:
      <<: *settings
      DATABASE_MAINTENANCE_URL: postgresql://va_maintenance:${MAINTENANCE_PASSWORD:?set it in .env}@postgres:5432/va
    depends_on: { postgres: { condition: service_healthy } }

  bucket:
    <<: *step
    command: [prepare-bucket]
    depends_on: { postgres: { condition: service_healthy }, s3: { condition: service_healthy } }

  web:
    <<: *part
    command: [serve, web, --host=0.0.0.0]
    ports: ["${LISTEN_ON:-127.0.0.1}:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      start_period: 1m

  scheduler: { <<: *part, command: [serve, scheduler] }
  interactive: { <<: *worker, command: [serve, worker, interactive] }
  io: { <<: *worker, command: [serve, worker, io], cpu_shares: 512 }
  bulk: { <<: *worker, command: [serve, worker, bulk], cpu_shares: 128 }
  transcode: { <<: *worker, command: [serve, worker, transcode], cpu_shares: 16 }

volumes:
  postgres:
  s3:
  # Models and copies of the embeddings. Sharing them only spares downloads.
  worker-files:
