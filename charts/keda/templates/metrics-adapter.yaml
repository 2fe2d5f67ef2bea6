{{- $name := "keda-operator-metrics-apiserver" }}
{{- $port := include "keda.port" (dict "values" .Values.metricsAdapter "key" "metricsAdapter" "onHost" 6443) }}
{{- /* On the node's network, 8080 is often taken. */}}
{{- $metrics := ternary 8080 9022 (not .Values.metricsAdapter.hostNetwork) }}
{{- $c := dict "root" . "component" "metrics-adapter" "key" "metricsAdapter" "name" $name
  "program" "/keda-adapter" "image" "keda-metrics-apiserver" "reloads" (include "keda.reloads" .)
  "ports" (dict "https" (int $port) "metrics" $metrics) "probe" (dict "port" "https" "scheme" "HTTPS") }}
{{- /* The pod's search path completes the operator's name, in any cluster domain. */}}
{{- $_ := set $c "flags" (dict "secure-port" $port "port" (toString $metrics)
  "metrics-service-address" (printf "keda-operator.%s.svc:9666" .Release.Namespace)
  "tls-cert-file" "/certs/tls.crt" "tls-private-key-file" "/certs/tls.key") }}
{{- $tls := "addonctl issues the certificate; see certificates.lifetime" }}
{{- $_ := set $c "refused" (dict "secure-port" "set metricsAdapter.port instead" "port" (printf "the metrics use port %d" $metrics)
  "bind-address" "the API server and the probes need every address" "tls-cert-file" $tls "tls-private-key-file" $tls "tls-sni-cert-key" $tls) }}
{{- include "keda.component" $c }}
{{- include "keda.deployment" $c }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
{{ include "common.trustingMetadata" (dict "root" . "component" $c.component "name" "v1beta1.external.metrics.k8s.io" "secret" "kedaorg-certs") }}
spec:
  group: external.metrics.k8s.io
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  # Explicit, so that the write that sets caBundle also clears an earlier install's true.
  insecureSkipTLSVerify: false
  service:
    name: {{ $name }}
    namespace: {{ quote .Release.Namespace }}
    port: 443
{{- $rbac := dict "root" . "component" $c.component "account" $name }}
---
{{ include "common.binding" (merge (dict "name" "addonctl-keda-auth-delegator" "role" "system:auth-delegator") $rbac) }}
---
{{ include "common.binding" (merge (dict "name" "addonctl-keda-auth-reader" "namespace" "kube-system" "role" "extension-apiserver-authentication-reader") $rbac) }}
