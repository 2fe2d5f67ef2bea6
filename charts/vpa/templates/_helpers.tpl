{{/* Completes a component that has root, component, key and ports, in place. */}}
{{- define "vpa.component" -}}
{{- $name := printf "vpa-%s" .component }}
{{- $_ := set . "name" $name }}
{{- $_ := set . "selector" (dict "app" $name) }}
{{- /* The admission controller keeps its status Lease in this namespace, and the updater looks for it there. */}}
{{- $field := dict "fieldRef" (dict "apiVersion" "v1" "fieldPath" "metadata.namespace") }}
{{- $_ := set . "env" (list (dict "name" "NAMESPACE" "valueFrom" $field)) }}
{{- include "common.component" . }}
{{- end }}

{{/* A component's container, but for its probes. It also takes flags, refused and requests. */}}
{{- define "vpa.container" -}}
{{- $refused := merge (dict "address" (printf "the probes and metrics use port %d" .ports.metrics)) .refused -}}
name: {{ .component }}
{{ include "common.image" (dict "image" .values.image "shared" (.root.Values.image | default dict) "path" (printf "autoscaling/%s" .name) "tag" .root.Chart.AppVersion) }}
args:
  {{- include "common.args" (dict "values" .values "flags" .flags "refused" $refused "path" (printf "%s.extraArgs" .key)) | trim | nindent 2 }}
{{ include "common.resources" (dict "values" .values "requests" .requests "path" (printf "%s.resources" .key)) }}
{{ include "common.container" . }}
livenessProbe:
  httpGet: {path: /health-check, port: metrics}
  timeoutSeconds: 5
  failureThreshold: 6
{{- end }}

{{/* The recommender or the updater: a loop of which one replica leads. It also takes lease, and may take recreate and readsStatus. */}}
{{- define "vpa.controller" -}}
{{- $replicated := gt (int .values.replicas) 1 }}
{{- $flags := dict "leader-elect" (toString $replicated) "leader-elect-resource-namespace" .namespace "leader-elect-resource-name" .lease }}
{{- $refused := dict
  "leader-elect-resource-namespace" "the Lease is in the add-on's namespace; choose that with --namespace"
  "leader-elect-resource-name" (printf "the Lease is always %s" .lease) }}
{{- $_ := set . "flags" $flags }}
{{- $_ := set . "refused" (merge $refused (.refused | default dict)) }}
{{- range $key, $value := .values.extraArgs }}
  {{- if and $replicated (eq (replace "_" "-" $key) "leader-elect") (has (toString $value | lower) (list "false" "f" "0")) }}
    {{- fail (printf "%s.extraArgs.%s cannot be off with several replicas; unset it, or set %s.replicas=1" $.key $key $.key) }}
  {{- end }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
{{ include "common.metadata" . }}
spec:
  replicas: {{ int .values.replicas }}
  revisionHistoryLimit: 2
  {{- if .recreate }}
  strategy:
    type: Recreate
  {{- else }}
  {{- include "common.rollingUpdate" . | nindent 2 }}
  {{- end }}
  selector:
    matchLabels: {{ toJson .selector }}
  template:
    {{- include "common.pod" . | nindent 4 }}
      containers:
        - {{ include "vpa.container" . | indent 10 | trim }}
          ports:
            - {name: metrics, containerPort: {{ .ports.metrics }}, protocol: TCP}
          startupProbe:
            httpGet: {path: /health-check, port: metrics}
            periodSeconds: 1
            failureThreshold: 600
          readinessProbe:
            httpGet: {path: /health-check, port: metrics}
            timeoutSeconds: 5
{{ include "common.companions" . }}
{{- $rbac := dict "root" .root "component" .component "name" (printf "addonctl-%s" .name) "namespace" .namespace "account" .name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "common.metadata" $rbac }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ .lease }}]
    verbs: [get, update]
  {{- if .readsStatus }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [vpa-admission-controller]
    verbs: [get]
  {{- end }}
---
{{ include "common.binding" $rbac }}
{{- end }}

{{/* A component's ClusterRoleBinding, and its ClusterRole with the rules that all three need. More rules may follow. */}}
{{- define "vpa.clusterRole" -}}
{{- $rbac := dict "root" .root "component" .component "name" (printf "addonctl-%s" .name) "account" .name -}}
{{ include "common.binding" $rbac }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" $rbac }}
rules:
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods, limitranges, replicationcontrollers]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, list, watch]
  # Any custom resource may own pods, and VPA reads it through its scale.
  - apiGroups: ["*"]
    resources: ["*/scale"]
    verbs: [get]
{{- end }}
