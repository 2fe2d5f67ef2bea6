{{- $rbac := dict "root" . "component" "manager" "name" "addonctl-manager-rightsize" "account" "addonctl-manager" }}
{{ include "common.binding" $rbac }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" $rbac }}
rules:
  # Finding the namespaces labelled addonctl.dev/rightsize. The manager's main role has the rights on workloads and VPAs.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [watch]
