{{- $part := dict "root" $ "part" "migration" "values" .Values.migration "args" (list "migrate") }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "va.metadata" $part | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  template:
    metadata:
      labels: {{- include "va.labels" $part | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- include "va.pod" $part | nindent 6 }}
