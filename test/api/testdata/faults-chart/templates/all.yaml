{{- $name := .Release.Name }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.{{ $name }}.example.test}
spec:
  group: {{ $name }}.example.test
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {size{{ .Values.size }}: {type: integer}, size1x: {type: integer}}}}
---
apiVersion: {{ $name }}.example.test/v1
kind: Widget
metadata: {name: own}
size1x: {{ .Values.size }}
---
apiVersion: v1
kind: Secret
metadata: {name: key}
stringData: {key: {{ randAlpha 12 }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: size-{{ .Values.size }}}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hooks
  annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-weight: "-1", helm.sh/hook-delete-policy: hook-succeeded}
{{- range list "pre" "post" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ . }}
  annotations: {helm.sh/hook: "{{ . }}-install,{{ . }}-upgrade,{{ . }}-delete", helm.sh/hook-delete-policy: hook-succeeded}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: example.test/hook}]}}}
{{- end }}
