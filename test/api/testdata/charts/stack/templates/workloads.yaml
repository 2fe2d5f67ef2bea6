{{- define "stack.pod" -}}
metadata:
  labels: {app: {{ .Release.Name }}}
spec:
  containers:
    - name: main
      image: "demo:{{ .Values.tag }}"
{{- end }}
{{- range $kind := list "Deployment" "DaemonSet" }}
---
apiVersion: apps/v1
kind: {{ $kind }}
metadata:
  name: {{ lower $kind }}
spec:
  {{- if eq $kind "Deployment" }}
  replicas: {{ $.Values.replicas }}
  {{- end }}
  selector:
    matchLabels: {app: {{ $.Release.Name }}}
  template:
    {{- include "stack.pod" $ | nindent 4 }}
{{- end }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        {{- include "stack.pod" . | nindent 8 }}
          restartPolicy: Never
