{{- $part := dict "root" $ "part" "scheduler" "values" .Values.scheduler "args" (list "serve" "scheduler") }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "va.metadata" $part | nindent 2 }}
spec:
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: {{- include "va.labels" $part | nindent 6 }}
  template:
    metadata:
      labels: {{- include "va.labels" $part | nindent 8 }}
    spec:
      {{- include "va.pod" $part | nindent 6 }}
          {{- include "va.heartbeatProbes" $part | nindent 10 }}
