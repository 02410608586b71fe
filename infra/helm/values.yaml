image:
  # Where you have pushed the images of infra/Dockerfile.
  repository: video-annotator
  # Defaults: the chart's appVersion, and for workers with a GPU that tag with "-cuda".
  tag: ""
  cudaTag: ""
  pullSecrets: []

# The address that people use. Its host is the ingress's.
publicUrl: https://va.example.com

# Secrets that you make. Every key becomes a variable.
# VA_SECRET_KEY, DATABASE_URL, REDIS_URL, S3_ACCESS_KEY_ID, S3_SECRET_ACCESS_KEY; for metrics, VA_METRICS_TOKEN.
secret: video-annotator
# DATABASE_MAINTENANCE_URL. Only the migration job is given it.
maintenanceSecret: video-annotator-maintenance

# Any other variable of docs/operations.md, such as S3_ENDPOINT_URL, S3_BUCKET and S3_REGION.
env:
  VA_PROXY_COUNT: 1
  VA_UNDO_DAYS: 7

# A ReadWriteMany claim that spares each new worker the download of its models. Optional.
modelsClaim: ""

# Each part below also takes nodeSelector, tolerations and affinity.
migration:
  resources:
    requests: { cpu: 250m, memory: 512Mi }

web:
  replicas: 2
  processes: 2
  resources:
    requests: { cpu: 1, memory: 1Gi }

scheduler:
  resources:
    requests: { cpu: 50m, memory: 512Mi }

# Off, each queue keeps its minReplicas, and at least one.
keda:
  enabled: true
  # How long a queue must have been empty before its last worker goes.
  cooldownSeconds: 600

# jobsPerReplica: the jobs, due or running, for which one more worker is started.
# graceSeconds: how long a worker that is scaled away goes on with its jobs before it hands them back.
workers:
  interactive:
    # It answers searches, watches cameras and runs the scheduler's sweep, so it cannot scale to zero.
    minReplicas: 1
    maxReplicas: 4
    concurrency: 8
    jobsPerReplica: 6
    # Calls and cameras make no backlog, so this also scales on the share of its CPU request that it uses.
    cpuPercent: 70
    graceSeconds: 60
    gpus: 0
    resources:
      requests: { cpu: 2, memory: 4Gi, ephemeral-storage: 10Gi }
  io:
    minReplicas: 1
    maxReplicas: 8
    concurrency: 4
    jobsPerReplica: 20
    graceSeconds: 120
    gpus: 0
    resources:
      requests: { cpu: 1, memory: 2Gi, ephemeral-storage: 25Gi }
  bulk:
    minReplicas: 0
    maxReplicas: 8
    concurrency: 1
    jobsPerReplica: 50
    graceSeconds: 600
    # 0 on a cluster without GPUs.
    gpus: 1
    resources:
      requests: { cpu: 4, memory: 6Gi, ephemeral-storage: 10Gi }
  transcode:
    minReplicas: 0
    maxReplicas: 8
    concurrency: 1
    jobsPerReplica: 2
    graceSeconds: 3600
    gpus: 0
    resources:
      requests: { cpu: 2, memory: 1Gi, ephemeral-storage: 50Gi }

ingress:
  enabled: true
  className: ""
  # Cameras' frames and pictures to search by pass through it: allow bodies of 50 MB, and replies that take 70 s.
  annotations: {}
  tlsSecret: ""

# For the Prometheus Operator.
serviceMonitor:
  enabled: false
