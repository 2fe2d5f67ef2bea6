{{- if .Values.updater.enabled }}
{{- $lease := "the status Lease is always vpa-admission-controller, in the add-on's namespace" }}
{{- /* It is always recreated: a rolling update could run a new leader beside an old pod that holds no Lease. */}}
{{- $c := dict "root" . "component" "updater" "key" "updater" "ports" (dict "metrics" 8943) "lease" "vpa-updater"
  "recreate" true "readsStatus" true "requests" (dict "cpu" "50m" "memory" "100Mi")
  "refused" (dict "admission-controller-status-lease-name" $lease "admission-controller-status-lease-namespace" $lease) }}
{{- include "vpa.component" $c }}
{{- range $rule := ($c.values.rbac | default dict).extraRules }}
  {{- range $resource, $verb := dict "pods/eviction" "create" "pods/resize" "patch" "pods" "patch" }}
    {{- $groups := $rule.apiGroups | default list }}
    {{- $resources := $rule.resources | default list }}
    {{- $named := or (has $resource $resources) (has "*" $resources) (has (replace "pods/" "*/" $resource) $resources) }}
    {{- if and $named (or (has "" $groups) (has "*" $groups)) (or (has $verb $rule.verbs) (has "*" $rule.verbs)) }}
      {{- fail (printf "rbac.extraRules would let the updater %s %s before the webhook is proven, and during a pause; addonctl grants that by itself, so narrow the rule" $verb $resource) }}
    {{- end }}
  {{- end }}
{{- end }}
{{ include "vpa.controller" $c }}
---
{{ include "vpa.clusterRole" $c }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
{{- $evictions := dict "root" . "component" "updater" "name" "addonctl-vpa-evictions" "account" $c.name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" $evictions }}
rules:
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: [""]
    resources: [pods, pods/resize]
    verbs: [patch]
---
{{- /* addonctl keeps this binding out of the release, and grants it only while the webhook is proven. */}}
{{ include "common.binding" (set $evictions "annotations" (dict "addonctl.dev/waits-for" "webhook")) }}
{{- end }}
