{{- $args := list "serve" "web" "--host=0.0.0.0" (printf "--processes=%v" .Values.web.processes) }}
{{- $part := dict "root" $ "part" "web" "values" .Values.web "args" $args }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "va.metadata" $part | nindent 2 }}
spec:
  replicas: {{ .Values.web.replicas }}
  selector:
    matchLabels: {{- include "va.labels" $part | nindent 6 }}
  template:
    metadata:
      labels: {{- include "va.labels" $part | nindent 8 }}
    spec:
      {{- include "va.pod" $part | nindent 6 }}
          ports: [{ name: http, containerPort: 8000 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
          # Patient: while a worker or a service is away, requests that wait for it can hold every thread.
          livenessProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 20, timeoutSeconds: 15, failureThreshold: 9 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, periodSeconds: 10, timeoutSeconds: 8 }
          # Requests keep coming until the proxies have heard that the pod is going.
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
---
apiVersion: v1
kind: Service
metadata: {{- include "va.metadata" $part | nindent 2 }}
spec:
  selector: {{- include "va.labels" $part | nindent 4 }}
  ports: [{ name: http, port: 80, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "va.metadata" $part | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "va.labels" $part | nindent 6 }}
{{- if .Values.ingress.enabled }}
{{- $host := (urlParse .Values.publicUrl).hostname | quote }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "va.metadata" $part | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls: [{ hosts: [{{ $host }}], secretName: {{ quote . }} }]
  {{- end }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ include "va.name" $part }}, port: { name: http } } }
{{- end }}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "va.metadata" $part | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "va.labels" $part | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      authorization: { credentials: { name: {{ .Values.secret | quote }}, key: VA_METRICS_TOKEN } }
{{- end }}
