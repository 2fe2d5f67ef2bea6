{{- $monitoring := .Values.monitoring | default dict }}
{{- if $monitoring.enabled }}
{{- $object := dict "root" . "component" "manager" "namespace" .Release.Namespace }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "common.metadata" (merge (dict "name" "addonctl-manager" "labels" $monitoring.labels) $object) }}
spec: {{ .Files.Get "files/alerts.yaml" | fromYaml | toJson }}
---
{{- /* Grafana's sidecar loads the ConfigMaps with this label. */}}
apiVersion: v1
kind: ConfigMap
{{ include "common.metadata" (merge (dict "name" "addonctl-dashboard" "labels" (dict "grafana_dashboard" "1")) $object) }}
data:
  addonctl.json: {{ .Files.Get "files/dashboard.json" | fromJson | toJson | quote }}
{{- end }}
