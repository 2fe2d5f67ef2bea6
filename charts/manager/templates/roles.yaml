{{- /* kube-system holds the records, the backups and the Leases, wherever the add-ons run. */}}
{{- range prepend (.Values.namespaces | default list) "kube-system" | uniq }}
{{- $rbac := dict "root" $ "component" "manager" "name" "addonctl-manager" "namespace" . "account" "addonctl-manager" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "common.metadata" $rbac }}
rules:
  - apiGroups: [""]
    resources: [configmaps, secrets, serviceaccounts, services]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [monitoring.coreos.com]
    resources: [podmonitors, prometheusrules, servicemonitors]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [get, list, watch, create, update, patch, delete]
  # A take-over carries an issuer only if it outlives the earlier install.
  - apiGroups: [cert-manager.io]
    resources: [issuers]
    verbs: [get, list]
  # A dry run shows whether a quota or a policy rejects a pod, and a log why one crashes.
  - apiGroups: [""]
    resources: [pods]
    verbs: [create]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
{{ include "common.binding" $rbac }}
{{- end }}
{{- if .Values.fleet.enabled }}
{{- $rbac := dict "root" . "component" "manager" "name" "addonctl-manager-fleet" "account" "addonctl-manager"
  "namespace" (.Values.fleet.namespace | default .Release.Namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "common.metadata" $rbac }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, update, patch, delete]
---
{{ include "common.binding" $rbac }}
{{- end }}
