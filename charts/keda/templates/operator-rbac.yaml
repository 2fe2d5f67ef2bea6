{{- $rbac := dict "root" . "component" "operator" "name" "addonctl-keda-operator" "account" "keda-operator" }}
{{- $kinds := list (dict "apiGroup" "*" "resource" "*") }}
{{- if kindIs "slice" .Values.rbac.scaledKinds }}
  {{- $kinds = .Values.rbac.scaledKinds }}
{{- else if .Values.rbac.restrictSecrets }}
  {{- fail "rbac.restrictSecrets needs rbac.scaledKinds, since reading every kind includes Secrets; for Deployments and StatefulSets alone, make it empty: rbac.scaledKinds={}" }}
{{- end -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" $rbac }}
rules:
  - apiGroups: [keda.sh]
    resources:
      - scaledjobs
      - scaledjobs/finalizers
      - scaledjobs/status
      - scaledobjects
      - scaledobjects/finalizers
      - scaledobjects/status
      - triggerauthentications
      - triggerauthentications/status
    verbs: [get, list, watch, update, patch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, patch]

  # What triggers and authentications refer to.
  - apiGroups: [""]
    resources: [configmaps, limitranges, pods, serviceaccounts, services]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
  {{- if not .Values.rbac.restrictSecrets }}
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
  {{- end }}

  # The targets. It reads each for the environment of its pods.
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments/scale, statefulsets/scale]
    verbs: [get, update, patch]
  {{- range $kinds }}
  - apiGroups: [{{ quote .apiGroup }}]
    resources: [{{ quote .resource }}]
    verbs: [get]
  - apiGroups: [{{ quote .apiGroup }}]
    resources: [{{ printf "%s/scale" .resource | quote }}]
    verbs: [get, update, patch]
  {{- end }}
{{- with .Values.watchNamespaces }}
{{- $apis := $.Capabilities.APIVersions }}
{{- range append . $.Release.Namespace | uniq }}
{{- if not (or ($apis.Has (printf "missing.addonctl.dev/%s" .)) ($apis.Has (printf "terminating.addonctl.dev/%s" .))) }}
---
{{ include "common.binding" (merge (dict "namespace" . "roleKind" "ClusterRole") $rbac) }}
{{- end }}
{{- end }}
{{- else }}
---
{{ include "common.binding" $rbac }}
{{- end }}

{{- /* These kinds it watches everywhere, whatever namespaces it serves. */}}
{{- $everywhere := merge (dict "name" "addonctl-keda-operator-cluster") $rbac }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" $everywhere }}
rules:
  - apiGroups: [keda.sh]
    resources: [clustertriggerauthentications, clustertriggerauthentications/status]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [eventing.keda.sh]
    resources: [cloudeventsources, cloudeventsources/status, clustercloudeventsources, clustercloudeventsources/status]
    verbs: [get, list, watch, update, patch]
  # A namespace that is deleted loses its bindings before the operator has taken its finalizers off.
  - apiGroups: [keda.sh]
    resources: [scaledjobs, scaledobjects, triggerauthentications]
    verbs: [update]
---
{{ include "common.binding" $everywhere }}

{{- $home := merge (dict "name" "addonctl-keda-operator-home" "namespace" .Release.Namespace) $rbac }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "common.metadata" $home }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [operator.keda.sh]
    verbs: [get, update]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  # The Secrets of ClusterTriggerAuthentications are here.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
---
{{ include "common.binding" $home }}
