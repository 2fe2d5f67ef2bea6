{{- $rbac := dict "root" . "component" "manager" "name" "addonctl-manager" "account" "addonctl-manager" }}
{{ include "common.binding" $rbac }}
{{- if .Values.rbac.clusterAdmin }}
---
{{ include "common.binding" (merge (dict "name" "addonctl-manager-cluster-admin" "role" "cluster-admin") $rbac) }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" $rbac }}
rules:
  # Its own API. It creates an Addon only for what another add-on needs.
  - apiGroups: [addonctl.dev]
    resources: [addons]
    verbs: [get, list, watch, create]
  # A chart can ask for anything, so only an administrator writes a definition.
  - apiGroups: [addonctl.dev]
    resources: [addondefinitions]
    verbs: [get, list, watch]
  - apiGroups: [addonctl.dev]
    resources: [addons/status]
    verbs: [update, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]

  # Finding leftovers and drift, and saying why something does not work.
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]

  # The add-ons' cluster-scoped objects. RBAC cannot limit create by name.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, create]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, clusterrolebindings]
    verbs: [get, list, watch, create]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, clusterrolebindings]
    resourceNames:
      - addonctl-metrics-server-auth-delegator
      - addonctl-metrics-server-extra
      - addonctl-metrics-server-reader
      - addonctl-metrics-server-scraper
      - addonctl-vpa-admission-controller
      - addonctl-vpa-admission-controller-extra
      - addonctl-vpa-evictions
      - addonctl-vpa-recommender
      - addonctl-vpa-recommender-extra
      - addonctl-vpa-updater
      - addonctl-vpa-updater-extra
    verbs: [update, patch, delete]
  # What upstream's script leaves behind, under both spellings, would let our updater evict unproven.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings]
    resourceNames: ["system:vpa-evictioner-binding", "system:vpa-evictionter-binding", "system:vpa-updater-in-place-binding"]
    verbs: [update, patch, delete]
  # A binding in any namespace could do the same.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [get, list, watch, create]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames: [v1beta1.metrics.k8s.io]
    verbs: [update, patch, delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch, create]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions, customresourcedefinitions/status]
    resourceNames:
      - addondefinitions.addonctl.dev
      - addons.addonctl.dev
      - verticalpodautoscalercheckpoints.autoscaling.k8s.io
      - verticalpodautoscalers.autoscaling.k8s.io
    verbs: [update]
  # A stale webhook can have any name.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    verbs: [get, list, watch, create, update, patch, delete]

  # The webhook's proof is a dry-run create, and migrating a stored version rewrites every object.
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers, verticalpodautoscalercheckpoints]
    verbs: [get, list, create, update]

  # What the add-ons' charts grant. Kubernetes lets it grant only what it holds, so it needs neither escalate nor bind.
  - apiGroups: [""]
    resources: [events, limitranges, nodes, pods, replicationcontrollers]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, list, watch]
  - apiGroups: ["*"]
    resources: ["*/scale"]
    verbs: [get]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list]
  - apiGroups: [""]
    resources: [nodes/metrics]
    verbs: [get]
  - apiGroups: [""]
    resources: [events, pods, pods/resize]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: [metrics.k8s.io]
    resources: [nodes, pods]
    verbs: [get, list, watch]
  - apiGroups: [external.metrics.k8s.io]
    resources: ["*"]
    verbs: [list]
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers]
    verbs: [watch]
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers/status]
    verbs: [patch]
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalercheckpoints]
    verbs: [watch, patch, delete]
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
