{{/* Each takes a dictionary: "root" is the chart, "part" a name such as web or bulk, "values" that part's values. */}}

{{- define "va.name" -}}
{{ .root.Release.Name | trunc 40 | trimSuffix "-" }}-{{ .part }}
{{- end }}

{{- define "va.labels" -}}
app.kubernetes.io/name: {{ .root.Chart.Name }}
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .part }}
{{- end }}

{{- define "va.metadata" -}}
name: {{ include "va.name" . }}
labels: {{- include "va.labels" . | nindent 2 }}
{{- end }}

{{/* A pod's spec, which ends inside its one container so that the caller can add to that. */}}
{{- define "va.pod" -}}
{{- $all := .root.Values }}
{{- $tag := $all.image.tag | default .root.Chart.AppVersion | toString }}
{{- $resources := deepCopy (.values.resources | default dict) }}
{{- if .values.gpus }}
  {{- $tag = $all.image.cudaTag | default (printf "%s-cuda" $tag) }}
  {{- $gpus := dict "nvidia.com/gpu" .values.gpus }}
  {{- $resources = merge $resources (dict "requests" $gpus "limits" $gpus) }}
{{- end }}
{{- $env := dict "VA_PUBLIC_URL" $all.publicUrl }}
{{- if hasKey .values "graceSeconds" }}
  {{- $_ := set $env "VA_STOP_GRACE_SECONDS" .values.graceSeconds }}
{{- end }}
{{- $models := and $all.modelsClaim (hasKey $all.workers .part) -}}
automountServiceAccountToken: false
enableServiceLinks: false
terminationGracePeriodSeconds: {{ add 40 (.values.graceSeconds | default 0) }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }
imagePullSecrets: {{ toJson $all.image.pullSecrets }}
{{- range $key, $value := pick .values "nodeSelector" "tolerations" "affinity" }}
{{ $key }}: {{ toJson $value }}
{{- end }}
volumes:
  - { name: home, emptyDir: {} }
  - { name: tmp, emptyDir: {} }
  {{- if $models }}
  - { name: models, persistentVolumeClaim: { claimName: {{ $all.modelsClaim | quote }} } }
  {{- end }}
containers:
  - name: {{ .part }}
    image: {{ printf "%s:%v" $all.image.repository $tag | quote }}
    args: {{ toJson .args }}
    envFrom:
      - secretRef: { name: {{ $all.secret | quote }} }
      {{- if eq .part "migration" }}
      - secretRef: { name: {{ $all.maintenanceSecret | quote }} }
      {{- end }}
    env:
      {{- range $name, $value := mergeOverwrite (deepCopy $all.env) $env }}
      - name: {{ $name }}
        {{- /* As JSON, since a large number would otherwise be written as 1e+09. */}}
        value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
      {{- end }}
    resources: {{ toJson $resources }}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: { drop: [ALL] }
    volumeMounts:
      - { name: home, mountPath: /var/lib/va }
      - { name: tmp, mountPath: /tmp }
      {{- if $models }}
      - { name: models, mountPath: /var/lib/va/models }
      {{- end }}
{{- end }}

{{/* A worker's first heartbeat follows the download of its models. */}}
{{- define "va.heartbeatProbes" -}}
{{- $fresh := list "sh" "-c" `find "$VA_HEARTBEAT_FILE" -mmin -2 | grep -q .` | toJson -}}
startupProbe: { exec: { command: {{ $fresh }} }, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 360 }
livenessProbe: { exec: { command: {{ $fresh }} }, periodSeconds: 30, timeoutSeconds: 10, failureThreshold: 6 }
{{- end }}
