{{- if .Values.admissionController.enabled }}
{{- $webhook := deepCopy .Values.webhook }}
{{- include "common.prune" $webhook }}
{{- /* The webhook never gates the add-ons' own pods, or one that fails closed could not be started again. */}}
{{- $objects := $webhook.objectSelector | default dict }}
{{- $notOurs := dict "key" "addonctl.dev/addon" "operator" "DoesNotExist" }}
{{- $_ := set $objects "matchExpressions" (append ($objects.matchExpressions | default list) $notOurs | uniq) }}
{{- $tls := dict "root" . "component" "admission-controller" "secret" "vpa-tls-certs" "services" (list "vpa-webhook") }}
{{ include "common.certificate" $tls }}
---
apiVersion: v1
kind: Service
{{ include "common.metadata" (dict "root" . "component" "admission-controller" "name" "vpa-webhook" "namespace" .Release.Namespace) }}
spec:
  selector:
    app: vpa-admission-controller
  ports:
    - {name: https, port: 443, targetPort: https, protocol: TCP}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "common.trustingMetadata" (merge (dict "name" "vpa-webhook") $tls) }}
webhooks:
  - name: vpa.k8s.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ $webhook.failurePolicy }}
    timeoutSeconds: {{ int $webhook.timeoutSeconds }}
    clientConfig:
      service:
        name: vpa-webhook
        namespace: {{ quote .Release.Namespace }}
        port: 443
    {{- with $webhook.namespaceSelector }}
    namespaceSelector: {{ toJson . }}
    {{- end }}
    objectSelector: {{ toJson $objects }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE]
        scope: "*"
      - apiGroups: [autoscaling.k8s.io]
        apiVersions: ["*"]
        resources: [verticalpodautoscalers]
        operations: [CREATE, UPDATE]
        scope: "*"
{{- end }}
