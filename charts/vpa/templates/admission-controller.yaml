{{- if .Values.admissionController.enabled }}
{{- $tls := "addonctl issues the certificate; see certificates.lifetime" }}
{{- $lease := "the status Lease is always vpa-admission-controller, in the add-on's namespace" }}
{{- $port := int .Values.webhook.port }}
{{- $c := dict "root" . "component" "admission-controller" "key" "admissionController" "ports" (dict "https" $port "metrics" 8944)
  "requests" (dict "cpu" "50m" "memory" "100Mi")
  "flags" (dict "port" (toString $port) "register-webhook" "false" "reload-cert" "true"
    "tls-cert-file" "/etc/tls-certs/tls.crt" "tls-private-key" "/etc/tls-certs/tls.key")
  "refused" (dict "port" "set webhook.port instead"
    "register-webhook" "addonctl registers the webhook; set webhook.failurePolicy, webhook.timeoutSeconds or its selectors instead"
    "tls-cert-file" $tls "tls-private-key" $tls "reload-cert" $tls
    "status-lease-name" $lease "status-lease-namespace" $lease) }}
{{- include "common.mountCertificate" (set $c "secret" "vpa-tls-certs") }}
{{- include "vpa.component" $c }}
apiVersion: apps/v1
kind: Deployment
{{ include "common.metadata" $c }}
spec:
  replicas: {{ int $c.values.replicas }}
  revisionHistoryLimit: 2
  {{- include "common.rollingUpdate" $c | nindent 2 }}
  selector:
    matchLabels: {{ toJson $c.selector }}
  template:
    {{- include "common.pod" $c | nindent 4 }}
      containers:
        - {{ include "vpa.container" $c | indent 10 | trim }}
          ports:
            - {name: https, containerPort: {{ $port }}, protocol: TCP}
            - {name: metrics, containerPort: {{ $c.ports.metrics }}, protocol: TCP}
          # Its health check passes before it serves TLS, so these two ask the port itself.
          startupProbe:
            tcpSocket: {port: https}
            periodSeconds: 1
            failureThreshold: 600
          readinessProbe:
            tcpSocket: {port: https}
            timeoutSeconds: 5
          {{- with include "common.preStop" $c }}
          {{- nindent 10 . }}
          {{- end }}
{{ include "common.companions" $c }}
---
{{ include "vpa.clusterRole" $c }}
{{- $rbac := dict "root" . "component" $c.component "name" "addonctl-vpa-admission-controller" "namespace" $c.namespace "account" $c.name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "common.metadata" $rbac }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [vpa-admission-controller]
    verbs: [get, update]
---
{{ include "common.binding" $rbac }}
{{- end }}
