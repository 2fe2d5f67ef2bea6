{{- /* Whoever may grant KEDA's rights can read every Secret, so the manager holds them only when it must. */}}
{{- if has "keda" (.Values.rbac.addons | default list) }}
{{- $rbac := dict "root" . "component" "manager" "name" "addonctl-manager-keda" "account" "addonctl-manager" }}
{{ include "common.binding" $rbac }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" $rbac }}
rules:
  # KEDA's cluster-scoped objects, and its bindings in the namespaces that it serves.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, clusterrolebindings, rolebindings]
    resourceNames:
      - addonctl-keda-admission-webhooks-extra
      - addonctl-keda-auth-delegator
      - addonctl-keda-operator
      - addonctl-keda-operator-cluster
      - addonctl-keda-operator-extra
      - addonctl-keda-operator-metrics-apiserver-extra
      - addonctl-keda-webhooks
    verbs: [update, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [create]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames: [v1beta1.external.metrics.k8s.io]
    verbs: [update, patch, delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions, customresourcedefinitions/status]
    resourceNames:
      - cloudeventsources.eventing.keda.sh
      - clustercloudeventsources.eventing.keda.sh
      - clustertriggerauthentications.keda.sh
      - scaledjobs.keda.sh
      - scaledobjects.keda.sh
      - triggerauthentications.keda.sh
    verbs: [update]
  # A stale webhook can have any name.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    verbs: [get, list, watch, create, update, patch, delete]

  # The proofs: a dry-run create, and a read of a metric that does not exist.
  - apiGroups: [keda.sh]
    resources: [triggerauthentications]
    verbs: [create]
  - apiGroups: [external.metrics.k8s.io]
    resources: [addonctl-proof]
    verbs: [list]

  # What KEDA's chart grants. A removal also uses it, to wake workloads and to take KEDA's finalizer off.
  - apiGroups: [keda.sh, eventing.keda.sh]
    resources: ["*"]
    verbs: [list, watch, update, patch]
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [get]
  - apiGroups: ["*"]
    resources: ["*/scale"]
    verbs: [update, patch]
  - apiGroups: [""]
    resources: [configmaps, secrets, serviceaccounts]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [watch, create, update, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, update, patch, delete]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]
{{- end }}
