{{- $image := required "image is required: the full reference of an addonctl image, such as addonctl manager install --push makes" .Values.image }}
{{- $flags := dict "metrics-address" ":8080" "health-address" ":8081" }}
{{- if .Values.fleet.enabled }}
  {{- $_ := set $flags "fleet" "true" }}
  {{- $_ := set $flags "fleet-namespace" (.Values.fleet.namespace | default .Release.Namespace) }}
{{- end }}
{{- $refused := dict "metrics-address" "metrics are served on port 8080" "health-address" "the probes use port 8081"
  "fleet" "set fleet.enabled instead, which also grants the rights" "fleet-namespace" "set fleet.namespace instead" }}
{{- $c := dict "root" . "component" "manager" "name" "addonctl-manager" "selector" (dict "app" "addonctl-manager")
  "ports" (dict "metrics" 8080 "health" 8081) }}
{{- include "common.component" $c }}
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
        - name: manager
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          args:
            - manager
            - run
            {{- include "common.args" (dict "values" .Values "flags" $flags "refused" $refused "path" "extraArgs") | trim | nindent 12 }}
          {{- include "common.resources" (dict "values" .Values "requests" (dict "cpu" "50m" "memory" "128Mi") "path" "resources") | nindent 10 }}
          {{- include "common.container" $c | nindent 10 }}
          ports:
            - {name: metrics, containerPort: 8080, protocol: TCP}
            - {name: health, containerPort: 8081, protocol: TCP}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 10
{{ include "common.companions" $c }}
