{{- if lt (int .Values.workers.interactive.minReplicas) 1 }}
  {{- fail "workers.interactive.minReplicas must be at least 1: searches and the scheduler's sweep need it." }}
{{- end }}
{{- $database := dict "root" $ "part" "database" }}
{{- range $queue, $values := .Values.workers }}
{{- $args := list "serve" "worker" $queue (printf "--concurrency=%v" $values.concurrency) }}
{{- $part := dict "root" $ "part" $queue "values" $values "args" $args }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "va.metadata" $part | nindent 2 }}
spec:
  {{- if not $.Values.keda.enabled }}
  replicas: {{ max 1 $values.minReplicas }}
  {{- end }}
  {{- if $values.gpus }}
  # A new pod could wait for ever for the GPU that the old one holds.
  strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }
  {{- end }}
  selector:
    matchLabels: {{- include "va.labels" $part | nindent 6 }}
  template:
    metadata:
      labels: {{- include "va.labels" $part | nindent 8 }}
    spec:
      {{- include "va.pod" $part | nindent 6 }}
          {{- include "va.heartbeatProbes" $part | nindent 10 }}
{{- if $.Values.keda.enabled }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "va.metadata" $part | nindent 2 }}
spec:
  scaleTargetRef: { name: {{ include "va.name" $part }} }
  minReplicaCount: {{ $values.minReplicas }}
  maxReplicaCount: {{ $values.maxReplicas }}
  pollingInterval: 10
  cooldownPeriod: {{ $.Values.keda.cooldownSeconds }}
  triggers:
    # Redis holds only wake-up calls, whose number says nothing of the work. Running jobs count, so that
    # the last worker stays until it is done; delayed ones and a deleted organization's do not.
    - type: postgresql
      authenticationRef: { name: {{ include "va.name" $database }} }
      metadata:
        targetQueryValue: {{ $values.jobsPerReplica | quote }}
        query: >-
          SELECT count(*) FROM jobs_dispatch
          WHERE queue = '{{ $queue }}' AND (due_at <= now() OR lease IS NOT NULL) AND organization_id NOT IN (
          SELECT id FROM organizations_organization
          WHERE deleted_at > now() - interval '{{ $.Values.env.VA_UNDO_DAYS }} days')
    {{- with $values.cpuPercent }}
    - type: cpu
      metricType: Utilization
      metadata: { value: {{ quote . }} }
    {{- end }}
{{- end }}
{{- end }}
{{- if .Values.keda.enabled }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {{- include "va.metadata" $database | nindent 2 }}
spec:
  secretTargetRef: [{ parameter: connection, name: {{ .Values.secret | quote }}, key: DATABASE_URL }]
{{- end }}
