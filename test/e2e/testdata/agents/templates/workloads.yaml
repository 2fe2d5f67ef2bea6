{{- range $kind, $image := .Values.images }}
---
apiVersion: apps/v1
kind: {{ $kind }}
metadata: {name: {{ lower $kind }}}
spec:
  selector: {matchLabels: {app: {{ lower $kind }}}}
  template:
    metadata: {labels: {app: {{ lower $kind }}}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: {{ quote $image }}}]
{{- end }}
