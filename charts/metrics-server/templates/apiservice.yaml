{{- $tls := dict "root" . "component" "metrics-server" "secret" "metrics-server-tls" "services" (list "metrics-server") }}
{{ include "common.certificate" $tls }}
---
apiVersion: v1
kind: Service
{{ include "common.metadata" (dict "root" . "component" "metrics-server" "name" "metrics-server" "namespace" .Release.Namespace) }}
spec:
  selector:
    k8s-app: metrics-server
  ports:
    - {name: https, port: 443, targetPort: https, protocol: TCP}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
{{ include "common.trustingMetadata" (merge (dict "name" "v1beta1.metrics.k8s.io") $tls) }}
spec:
  group: metrics.k8s.io
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  # Explicit, so that the write that sets caBundle also clears an earlier install's true.
  insecureSkipTLSVerify: false
  service:
    name: metrics-server
    namespace: {{ quote .Release.Namespace }}
    port: 443
