{{- $rbac := dict "root" . "component" "metrics-server" "account" "metrics-server" }}
{{- $_ := set $rbac "name" "addonctl-metrics-server-scraper" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" $rbac }}
rules:
  - apiGroups: [""]
    resources: [nodes/metrics]
    verbs: [get]
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [get, list, watch]
---
{{ include "common.binding" $rbac }}
---
{{- $_ := set $rbac "name" "addonctl-metrics-server-auth-delegator" }}
{{ include "common.binding" (set $rbac "role" "system:auth-delegator") }}
---
{{- $_ := set $rbac "name" "addonctl-metrics-server-auth-reader" }}
{{- $_ := set $rbac "namespace" "kube-system" }}
{{ include "common.binding" (set $rbac "role" "extension-apiserver-authentication-reader") }}
---
{{- $aggregate := dict
  "rbac.authorization.k8s.io/aggregate-to-view" "true"
  "rbac.authorization.k8s.io/aggregate-to-edit" "true"
  "rbac.authorization.k8s.io/aggregate-to-admin" "true" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" (dict "root" . "component" "metrics-server" "name" "addonctl-metrics-server-reader" "labels" $aggregate) }}
rules:
  - apiGroups: [metrics.k8s.io]
    resources: [nodes, pods]
    verbs: [get, list, watch]
