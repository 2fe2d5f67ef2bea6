{{/*
The serving certificate. addonctl issues it into the Secret that the add-on's definition names, unless certificates.issuerRef
hands that to cert-manager. These helpers take a dict with root and secret, which is that name.
*/}}

{{/* Not empty if cert-manager issues the certificate. */}}
{{- define "common.issuer" -}}
{{- $issuer := deepCopy ((.root.Values.certificates | default dict).issuerRef | default dict) }}
{{- include "common.prune" $issuer }}
{{- if $issuer.name }}
  {{- toJson $issuer }}
{{- else if $issuer }}
  {{- fail "certificates.issuerRef has no name; set certificates.issuerRef.name" }}
{{- end }}
{{- end }}

{{/* The Secret to mount. cert-manager gets one of its own, so that no Secret ever has two writers. */}}
{{- define "common.certificateSecret" -}}
{{ .secret }}{{ if include "common.issuer" . }}-issued{{ end }}
{{- end }}

{{/* Gives a component the key pair as its one volume, at /etc/tls-certs. */}}
{{- define "common.mountCertificate" -}}
{{- $items := list (dict "key" "tls.crt" "path" "tls.crt") (dict "key" "tls.key" "path" "tls.key") }}
{{- $secret := dict "secretName" (include "common.certificateSecret" .) "items" $items }}
{{- $_ := set . "volumes" (list (dict "name" "tls" "secret" $secret)) }}
{{- $_ := set . "volumeMounts" (list (dict "name" "tls" "mountPath" "/etc/tls-certs" "readOnly" true)) }}
{{- end }}

{{/* In place of common.metadata for a webhook configuration or an APIService: it asks cert-manager for the caBundle. */}}
{{- define "common.trustingMetadata" -}}
{{- $annotations := deepCopy (.annotations | default dict) }}
{{- if include "common.issuer" . }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .root.Release.Namespace .secret) }}
{{- end }}
{{- include "common.metadata" (set (omit . "annotations") "annotations" $annotations) }}
{{- end }}

{{/* cert-manager's Certificate. It also takes services (their names), and optionally component and mutual. */}}
{{- define "common.certificate" -}}
{{- with include "common.issuer" . }}
{{- $namespace := $.root.Release.Namespace }}
{{- $lifetime := $.root.Values.certificates.lifetime | default "87600h" -}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "common.metadata" (dict "root" $.root "component" $.component "name" $.secret "namespace" $namespace) }}
spec:
  issuerRef: {{ . }}
  secretName: {{ include "common.certificateSecret" $ }}
  dnsNames:
    {{- range $.services }}
    - {{ printf "%s.%s.svc" . $namespace | quote }}
    {{- end }}
  usages: [digital signature, key encipherment, server auth{{ if $.mutual }}, client auth{{ end }}]
  {{- /* Few issuers sign for ten years, so the default is cert-manager's own. */}}
  {{- if ne $lifetime "87600h" }}
  duration: {{ $lifetime }}
  {{- end }}
{{- end }}
{{- end }}
