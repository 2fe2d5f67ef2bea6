{{- $env := list }}
{{- if .Values.rbac.restrictSecrets }}
  {{- $env = list (dict "name" "KEDA_RESTRICT_SECRET_ACCESS" "value" "true") }}
{{- end }}
{{- $c := dict "root" . "component" "operator" "key" "operator" "name" "keda-operator" "program" "/keda" "image" "keda" "env" $env
  "ports" (dict "metricsservice" 9666 "metrics" 8080 "health" 8081) "probe" (dict "port" "health") "reloads" (include "keda.reloads" .) }}
{{- /* During a rollout two operators run, even with one replica. */}}
{{- $_ := set $c "flags" (dict "leader-elect" "true" "enable-cert-rotation" "false") }}
{{- $_ := set $c "refused" (dict
  "leader-elect" "two operators would both scale, and both start Jobs"
  "leader-election-id" "the Lease is always operator.keda.sh"
  "enable-cert-rotation" "addonctl issues the certificate; see certificates.lifetime"
  "metrics-service-bind-address" "the adapter calls port 9666"
  "metrics-bind-address" "the metrics use port 8080"
  "health-probe-bind-address" "the probes use port 8081") }}
{{- include "keda.component" $c }}
{{- include "keda.deployment" $c }}
{{ include "common.certificate" (dict "root" . "secret" "kedaorg-certs" "mutual" true
  "services" (list "keda-operator" "keda-operator-metrics-apiserver" "keda-admission-webhooks")) }}
{{- $names := list "keda-operator" "keda-operator-metrics-apiserver" }}
{{- if .Values.webhooks.enabled }}{{ $names = append $names "keda-admission-webhooks" }}{{ end }}
{{ include "common.alerts" (dict "root" . "names" $names) }}
