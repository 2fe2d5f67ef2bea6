{{- if .Values.webhooks.enabled }}
{{- $name := "keda-admission-webhooks" }}
{{- $port := include "keda.port" (dict "values" .Values.webhooks "key" "webhooks" "onHost" 9443) }}
{{- /* On the node's network, 8080 and 8081 are often taken. */}}
{{- $ports := ternary (dict "metrics" 8080 "health" 8081) (dict "metrics" 9023 "health" 9024) (not .Values.webhooks.hostNetwork) }}
{{- $c := dict "root" . "component" "webhooks" "key" "webhooks" "name" $name "program" (printf "/%s" $name) "image" $name
  "ports" (set $ports "https" (int $port)) "probe" (dict "port" "health") "reloads" true }}
{{- $_ := set $c "flags" (dict "port" $port
  "metrics-bind-address" (printf ":%d" $ports.metrics) "health-probe-bind-address" (printf ":%d" $ports.health)) }}
{{- $_ := set $c "refused" (dict "port" "set webhooks.port instead" "metrics-bind-address" (printf "the metrics use port %d" $ports.metrics)
  "health-probe-bind-address" (printf "the probes use port %d" $ports.health)) }}
{{- include "keda.component" $c }}
{{- include "keda.deployment" $c }}
{{- $rbac := dict "root" . "component" "webhooks" "name" "addonctl-keda-webhooks" "account" $name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" $rbac }}
rules:
  - apiGroups: [keda.sh]
    resources: [scaledobjects]
    verbs: [list, watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [limitranges]
    verbs: [list, watch]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, patch]
---
{{ include "common.binding" $rbac }}
{{- $webhook := deepCopy (pick .Values.webhooks "namespaceSelector" "objectSelector" "failurePolicy" "timeoutSeconds") }}
{{- include "common.prune" $webhook }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "common.trustingMetadata" (dict "root" . "component" "webhooks" "name" "keda-admission" "secret" "kedaorg-certs") }}
webhooks:
  {{- /* The names are upstream's, by which users' alerts and policies know the entries. */}}
  {{- range list "v scaledobject keda.sh" "v scaledjob keda.sh" "vs triggerauthentication keda.sh" "vs clustertriggerauthentication keda.sh"
    "v cloudeventsource eventing.keda.sh" "v clustercloudeventsource eventing.keda.sh" }}
  {{- $words := splitList " " . }}
  {{- $kind := index $words 1 }}
  - name: {{ first $words }}{{ $kind }}.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ $webhook.failurePolicy }}
    timeoutSeconds: {{ int $webhook.timeoutSeconds }}
    clientConfig:
      service:
        name: {{ $name }}
        namespace: {{ quote $.Release.Namespace }}
        port: 443
        path: /validate-{{ last $words | replace "." "-" }}-v1alpha1-{{ $kind }}
    {{- range $key, $selector := pick $webhook "namespaceSelector" "objectSelector" }}
    {{ $key }}: {{ toJson $selector }}
    {{- end }}
    rules:
      - apiGroups: [{{ last $words }}]
        apiVersions: [v1alpha1]
        resources: [{{ $kind }}s]
        operations: [CREATE, UPDATE]
        scope: "*"
  {{- end }}
{{- end }}
