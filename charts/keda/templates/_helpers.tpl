{{/* Completes a component that has root, component, key, name and ports, in place. It may have env. */}}
{{- define "keda.component" -}}
{{- $_ := set . "selector" (dict "app" .name) }}
{{- $field := dict "fieldRef" (dict "apiVersion" "v1" "fieldPath" "metadata.namespace") }}
{{- $watched := dict "name" "WATCH_NAMESPACE" }}
{{- with .root.Values.watchNamespaces }}
  {{- /* Without rights in one of them, the operator would not start. An empty list would mean all. */}}
  {{- $present := list }}
  {{- range uniq . }}
    {{- if not ($.root.Capabilities.APIVersions.Has (printf "missing.addonctl.dev/%s" .)) }}{{ $present = append $present . }}{{ end }}
  {{- end }}
  {{- $_ := set $watched "value" ($present | default (list $.root.Release.Namespace) | join ",") }}
{{- end }}
{{- $_ := set . "env" (concat (list (dict "name" "POD_NAMESPACE" "valueFrom" $field) $watched) (.env | default list)) }}
{{- $items := list }}
{{- range list "tls.crt" "tls.key" "ca.crt" }}{{ $items = append $items (dict "key" . "path" .) }}{{ end }}
{{- $_ := set . "volumes" (list (dict "name" "certificates" "secret" (dict "secretName" (include "common.certificateSecret" (dict "root" .root "secret" "kedaorg-certs")) "items" $items))) }}
{{- $_ := set . "volumeMounts" (list (dict "name" "certificates" "mountPath" "/certs" "readOnly" true)) }}
{{- include "common.component" . }}
{{- end }}

{{/*
The port of a component that the API server calls. It takes values, key, and onHost: the default on the node's network.
Private control planes often reach only 443 and 10250.
*/}}
{{- define "keda.port" -}}
{{- $port := int (.values.port | default (ternary 10250 .onHost (not .values.hostNetwork))) }}
{{- if and .values.hostNetwork (eq $port 10250) }}
  {{- fail (printf "%s.port cannot be 10250 with hostNetwork, since the kubelet listens there; unset it, or choose another" .key) }}
{{- end }}
{{- $port }}
{{- end }}

{{/* A component's Deployment. It also takes program, image, flags, refused, probe (an httpGet without its path) and reloads. */}}
{{- define "keda.deployment" -}}
{{- $flags := set .flags "cert-dir" "/certs" }}
{{- $refused := set .refused "cert-dir" "addonctl issues the certificate; see certificates.lifetime" }}
{{- $shared := merge (deepCopy (.root.Values.image | default dict)) (dict "registry" "ghcr.io") }}
{{- $annotations := dict }}
{{- if .reloads }}{{ $_ := set $annotations "addonctl.dev/reloads-certificate" "true" }}{{ end -}}
apiVersion: apps/v1
kind: Deployment
{{ include "common.metadata" (merge (dict "annotations" $annotations) (pick . "root" "component" "name" "namespace")) }}
spec:
  replicas: {{ int .values.replicas }}
  revisionHistoryLimit: 2
  {{- include "common.rollingUpdate" . | nindent 2 }}
  selector:
    matchLabels: {{ toJson .selector }}
  template:
    {{- include "common.pod" . | nindent 4 }}
      containers:
        - name: {{ .name }}
          {{- include "common.image" (dict "image" .values.image "shared" $shared "path" (printf "kedacore/%s" .image) "tag" .root.Chart.AppVersion) | nindent 10 }}
          command: [{{ .program }}]
          args:
            {{- include "common.args" (dict "values" .values "flags" $flags "refused" $refused "path" (printf "%s.extraArgs" .key)) | trim | nindent 12 }}
          {{- include "common.resources" (dict "values" .values "requests" (dict "cpu" "100m" "memory" "100Mi") "path" (printf "%s.resources" .key)) | nindent 10 }}
          {{- include "common.container" . | nindent 10 }}
          ports:
            {{- range $name, $port := .ports }}
            - {name: {{ $name }}, containerPort: {{ $port }}, protocol: TCP}
            {{- end }}
          startupProbe:
            httpGet: {{ merge (dict "path" "/healthz") .probe | toJson }}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          livenessProbe:
            httpGet: {{ merge (dict "path" "/healthz") .probe | toJson }}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {{ merge (dict "path" "/readyz") .probe | toJson }}
            periodSeconds: 3
            timeoutSeconds: 5
          {{- if .ports.https }}
          {{- with include "common.preStop" . }}
          {{- nindent 10 . }}
          {{- end }}
          {{- end }}
{{ include "common.companions" . }}
---
apiVersion: v1
kind: Service
{{ include "common.metadata" . }}
spec:
  selector: {{ toJson .selector }}
  ports:
    {{- if .ports.https }}
    - {name: https, port: 443, targetPort: https, protocol: TCP}
    {{- else }}
    - {name: metricsservice, port: 9666, targetPort: metricsservice, protocol: TCP}
    {{- end }}
{{- end }}

{{/* Is "true" where the operator and the adapter read a renewed certificate for their calls to each other. */}}
{{- define "keda.reloads" -}}
{{- if semverCompare ">=2.17.3-0" .Chart.AppVersion }}true{{ end }}
{{- end }}
