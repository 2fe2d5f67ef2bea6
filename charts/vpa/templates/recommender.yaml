{{- if .Values.recommender.enabled }}
{{- $c := dict "root" . "component" "recommender" "key" "recommender" "ports" (dict "metrics" 8942) "lease" "vpa-recommender-lease"
  "requests" (dict "cpu" "50m" "memory" "200Mi") }}
{{- include "vpa.component" $c }}
{{ include "vpa.controller" $c }}
---
{{ include "vpa.clusterRole" $c }}
  - apiGroups: [metrics.k8s.io]
    resources: [pods]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list]
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers/status]
    verbs: [patch]
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalercheckpoints]
    verbs: [get, list, watch, create, patch, delete]
  {{- $flags := include "common.flags" (dict "values" $c.values "flags" dict "refused" dict) | fromJson }}
  {{- if has (get $flags "use-external-metrics" | lower) (list "true" "t" "1") }}
  - apiGroups: [external.metrics.k8s.io]
    resources: ["*"]
    verbs: [list]
  {{- end }}
{{- end }}
