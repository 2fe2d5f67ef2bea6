{{- /* Private control planes often reach only 443 and 10250. On the host's network, the kubelet has 10250. */}}
{{- $port := int (.Values.port | default (ternary 10250 4443 (not .Values.hostNetwork))) }}
{{- if and .Values.hostNetwork (eq $port 10250) }}
  {{- fail "port cannot be 10250 with hostNetwork, since the kubelet listens there; unset port, or choose another" }}
{{- end }}
{{- $flags := dict "secure-port" (toString $port) "metric-resolution" "15s"
  "kubelet-preferred-address-types" "InternalIP,ExternalIP,Hostname" "kubelet-use-node-status-port" "true"
  "tls-cert-file" "/etc/tls-certs/tls.crt" "tls-private-key-file" "/etc/tls-certs/tls.key" }}
{{- if .Values.kubeletInsecureTLS }}
  {{- $_ := set $flags "kubelet-insecure-tls" "true" }}
{{- end }}
{{- $tls := "addonctl issues the certificate; see certificates.lifetime" }}
{{- $refused := dict "secure-port" "set port instead" "bind-address" "the API server and the probes need every address; see port and hostNetwork"
  "tls-cert-file" $tls "tls-private-key-file" $tls "tls-sni-cert-key" $tls }}
{{- $secret := include "common.certificateSecret" (dict "root" . "secret" "metrics-server-tls") }}
{{- /* Its metrics are on the API's port, behind the same authorization. */}}
{{- $scrape := dict "targetPort" "https" "scheme" "https" "bearerTokenFile" "/var/run/secrets/kubernetes.io/serviceaccount/token"
  "tlsConfig" (dict "serverName" (printf "metrics-server.%s.svc" .Release.Namespace)
    "ca" (dict "secret" (dict "name" $secret "key" "ca.crt"))) }}
{{- $c := dict "root" . "component" "metrics-server" "name" "metrics-server" "selector" (dict "k8s-app" "metrics-server")
  "ports" (dict "https" $port) "scrape" $scrape "secret" "metrics-server-tls" }}
{{- include "common.mountCertificate" $c }}
{{- include "common.component" $c }}
{{- /* Some clusters admit the critical classes in kube-system only. */}}
{{- if eq .Release.Namespace "kube-system" }}
  {{- $_ := set $c "priorityClassName" "system-cluster-critical" }}
{{- end }}
{{- $image := .Values.image | default dict }}
{{- $args := dict "values" .Values "flags" $flags "refused" $refused "path" "extraArgs" }}
{{- $resolution := get (include "common.flags" $args | fromJson) "metric-resolution" }}
{{- /* A template can parse a duration only by adding it to a date. */}}
{{- $origin := toDate "2006" "2000" }}
{{- $scrapeSeconds := sub (dateModify $resolution $origin | unixEpoch) (unixEpoch $origin) | max 0 }}
apiVersion: apps/v1
kind: Deployment
{{ include "common.metadata" $c }}
spec:
  replicas: {{ int .Values.replicas }}
  revisionHistoryLimit: 2
  {{- include "common.rollingUpdate" $c | nindent 2 }}
  selector:
    matchLabels: {{ toJson $c.selector }}
  template:
    {{- include "common.pod" $c | nindent 4 }}
      containers:
        - name: metrics-server
          {{- include "common.image" (dict "image" $image "shared" $image "path" "metrics-server/metrics-server" "tag" (printf "v%s" .Chart.AppVersion)) | nindent 10 }}
          args:
            {{- include "common.args" $args | trim | nindent 12 }}
          {{- include "common.resources" (dict "values" .Values "requests" (dict "cpu" "100m" "memory" "200Mi") "path" "resources") | nindent 10 }}
          {{- include "common.container" $c | nindent 10 }}
          ports:
            - {name: https, containerPort: {{ $port }}, protocol: TCP}
          startupProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          # It has metrics from its second scrape on, but /readyz passes after the first if any container is new.
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            initialDelaySeconds: {{ add $scrapeSeconds 2 }}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 10
          {{- with include "common.preStop" $c }}
          {{- nindent 10 . }}
          {{- end }}
{{ include "common.companions" $c }}
{{ include "common.alerts" (dict "root" . "names" (list $c.name)) }}
