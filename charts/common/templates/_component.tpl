{{/*
A component is one Deployment with the objects beside it. Its helpers share one dict, which common.component completes:
  root, component, name, selector   the top context, the component's label, the Deployment's name and its pods' labels
  key                               its name in the values; leave it out where the values are at the top
  ports                             the container's port numbers by name; Prometheus scrapes the one named metrics
  env, volumes, volumeMounts        optional: the chart's own, which users cannot replace
  priorityClassName                 optional: the default
  scrape                            optional: more fields for the ServiceMonitor's endpoint; targetPort names another port
*/}}

{{/* Adds namespace, prefix (of its keys in messages) and values, in place. What is set at the top holds for every component. */}}
{{- define "common.component" -}}
{{- $values := deepCopy (omit .root.Values "global") }}
{{- if .key }}
  {{- $shared := pick $values "priorityClassName" "env" "envFrom" "podSecurityContext" "securityContext" "extraVolumes"
    "extraVolumeMounts" "serviceAccount" "rbac" "podDisruptionBudget" "networkPolicy" }}
  {{- $values = get $values .key | default dict }}
  {{- include "common.inherit" (dict "own" $values "shared" $shared) }}
{{- end }}
{{- $_ := set . "values" $values }}
{{- $_ := set . "namespace" .root.Release.Namespace }}
{{- $_ := set . "prefix" (ternary "" (printf "%s." .key) (not .key)) }}
{{- end }}

{{/* Adds shared to own, in place. Maps are merged, and lists of variables, volumes and rules are joined. Own wins. */}}
{{- define "common.inherit" -}}
{{- $joinedBy := dict "env" "name" "extraVolumes" "name" "extraVolumeMounts" "mountPath" "envFrom" "" "extraRules" "" }}
{{- $bounded := or (hasKey .own "minAvailable") (hasKey .own "maxUnavailable") }}
{{- range $key, $shared := .shared }}
  {{- $own := index $.own $key }}
  {{- if and $bounded (has $key (list "minAvailable" "maxUnavailable")) }}
    {{- /* A budget has one bound. */}}
  {{- else if or (kindIs "invalid" $own) (and (eq $key "priorityClassName") (not $own)) }}
    {{- $_ := set $.own $key $shared }}
  {{- else if kindIs "map" $shared }}
    {{- include "common.inherit" (dict "own" $own "shared" $shared) }}
  {{- else if and (hasKey $joinedBy $key) (kindIs "slice" $shared) }}
    {{- $field := get $joinedBy $key }}
    {{- $kept := list }}
    {{- range $item := $shared }}
      {{- $replaced := false }}
      {{- range $own }}
        {{- if and $field (eq (get . $field) (get $item $field)) }}{{ $replaced = true }}{{ end }}
      {{- end }}
      {{- if not $replaced }}{{ $kept = append $kept $item }}{{ end }}
    {{- end }}
    {{- $_ := set $.own $key (concat $kept $own) }}
  {{- end }}
{{- end }}
{{- end }}

{{/* The list field: the chart's own items, then the user's. It takes c (the component), field, key (in the values) and by. */}}
{{- define "common.extended" -}}
{{- $own := get .c .field | default list }}
{{- $given := deepCopy (pick .c.values .key) }}
{{- include "common.prune" $given }}
{{- $taken := dict }}
{{- range $own }}{{ $_ := set $taken (get . $.by) "the chart has its own" }}{{ end }}
{{- $extra := get $given .key | default list }}
{{- range $extra }}
  {{- $id := get . $.by }}
  {{- if hasKey $taken $id }}
    {{- fail (printf "%s%s cannot have the %s %q: %s; remove it, or choose another" $.c.prefix $.key $.by $id (get $taken $id)) }}
  {{- end }}
  {{- $_ := set $taken $id "it is there already" }}
{{- end }}
{{- with concat $own $extra }}
{{ $.field }}: {{ include "common.json" . }}
{{- end }}
{{- end }}

{{/* A container's environment, mounts and security context. */}}
{{- define "common.container" -}}
{{- $values := deepCopy (pick .values "envFrom" "securityContext") }}
{{- include "common.prune" $values }}
{{- $volumes := list }}
{{- range concat (.volumes | default list) (.values.extraVolumes | default list) }}{{ $volumes = append $volumes .name }}{{ end }}
{{- range .values.extraVolumeMounts }}
  {{- if not (has .name $volumes) }}
    {{- fail (printf "%sextraVolumeMounts names the volume %q; add it to %[1]sextraVolumes" $.prefix .name) }}
  {{- end }}
{{- end }}
{{- $security := dict "allowPrivilegeEscalation" false "readOnlyRootFilesystem" true "capabilities" (dict "drop" (list "ALL")) -}}
terminationMessagePolicy: FallbackToLogsOnError
securityContext: {{ mergeOverwrite $security ($values.securityContext | default dict) | toJson }}
{{- include "common.extended" (dict "c" . "field" "env" "key" "env" "by" "name") }}
{{- with $values.envFrom }}
envFrom: {{ toJson . }}
{{- end }}
{{- include "common.extended" (dict "c" . "field" "volumeMounts" "key" "extraVolumeMounts" "by" "mountPath") }}
{{- end }}

{{/* A pod's security context, as JSON. */}}
{{- define "common.podSecurity" -}}
{{- $security := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
{{- /* OpenShift assigns a user from the namespace's range, and refuses any other. In kube-system it does neither. */}}
{{- $openShift := .root.Capabilities.APIVersions.Has "security.openshift.io/v1" }}
{{- if kindIs "bool" .root.Values.openShift }}{{ $openShift = .root.Values.openShift }}{{ end }}
{{- if or (eq .namespace "kube-system") (not $openShift) }}
  {{- $_ := merge $security (dict "runAsUser" 65534 "runAsGroup" 65534) }}
{{- end }}
{{- $values := deepCopy (pick .values "podSecurityContext" "securityContext") }}
{{- include "common.prune" $values }}
{{- $security = mergeOverwrite $security ($values.podSecurityContext | default dict) }}
{{- $container := mergeOverwrite (deepCopy $security) ($values.securityContext | default dict) }}
{{- if and $container.runAsNonRoot (hasKey $container "runAsUser") (not $container.runAsUser) }}
  {{- fail (printf "runAsUser is 0, and the kubelet would not start the pod; choose another user, or set %ssecurityContext.runAsNonRoot=false" .prefix) }}
{{- end }}
{{- toJson $security }}
{{- end }}

{{/* The objects beside a component's Deployment. */}}
{{- define "common.companions" -}}
---
apiVersion: v1
kind: ServiceAccount
{{ include "common.metadata" (set (omit . "annotations") "annotations" (.values.serviceAccount | default dict).annotations) }}
{{ include "common.extraRules" . }}
{{ include "common.budget" . }}
{{ include "common.networkPolicy" . }}
{{ include "common.monitor" . }}
{{- end }}

{{/* The user's rules have a role of their own, so that the chart's roles can be repaired by a manager that lacks them. */}}
{{- define "common.extraRules" -}}
{{- $values := deepCopy (.values.rbac | default dict) }}
{{- include "common.prune" $values }}
{{- with $values.extraRules }}
{{- $name := printf "addonctl-%s-extra" (trimPrefix "addonctl-" $.name) }}
{{- $rbac := dict "root" $.root "component" $.component "name" $name "account" $.name -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "common.metadata" (merge (dict "labels" (dict "addonctl.dev/extra-rules" "true")) $rbac) }}
rules: {{ toJson . }}
---
{{ include "common.binding" $rbac }}
{{- end }}
{{- end }}

{{/* By default a budget lets one pod go, and any pod that is not ready. One replica has nothing to protect. */}}
{{- define "common.budget" -}}
{{- $given := deepCopy (.values.podDisruptionBudget | default dict) }}
{{- include "common.prune" $given }}
{{- $bounds := pick $given "minAvailable" "maxUnavailable" }}
{{- if gt (len $bounds) 1 }}
  {{- fail (printf "%spodDisruptionBudget has both minAvailable and maxUnavailable; unset one" .prefix) }}
{{- end }}
{{- if dig "enabled" (or $bounds (gt (int .values.replicas) 1)) $given -}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "common.metadata" . }}
spec:
  {{- range $key, $count := $bounds | default (dict "maxUnavailable" 1) }}
  {{ $key }}: {{ if hasSuffix "%" (toString $count) }}{{ quote $count }}{{ else }}{{ int $count }}{{ end }}
  {{- end }}
  unhealthyPodEvictionPolicy: {{ $given.unhealthyPodEvictionPolicy | default "AlwaysAllow" }}
  selector:
    matchLabels: {{ toJson .selector }}
{{- end }}
{{- end }}

{{/* No selector can name the API server or the kubelets, so by default the policy limits only the ports. */}}
{{- define "common.networkPolicy" -}}
{{- $given := .values.networkPolicy | default dict }}
{{- if $given.enabled }}
{{- $ports := list }}
{{- range .ports }}{{ $ports = append $ports (dict "port" (int .) "protocol" "TCP") }}{{ end }}
{{- $rules := dict "ingress" (list (dict "ports" $ports)) "egress" (list dict) }}
{{- range $side, $list := pick $given "ingress" "egress" }}
  {{- if kindIs "slice" $list }}{{ $_ := set $rules $side (deepCopy $list) }}{{ end }}
{{- end }}
{{- /* --set gives a port as text, which Kubernetes would take for a name. */}}
{{- range concat $rules.ingress $rules.egress }}
  {{- range .ports }}
    {{- if and (typeIs "string" .port) (regexMatch "^[0-9]+$" (toString .port)) }}{{ $_ := set . "port" (atoi .port) }}{{ end }}
  {{- end }}
{{- end }}
{{- $types := $given.policyTypes | default (list "Ingress" "Egress") | uniq }}
{{- range $side := keys $rules }}
  {{- if not (has (title $side) $types) }}{{ $_ := unset $rules $side }}{{ end }}
{{- end }}
{{- include "common.prune" $rules -}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "common.metadata" . }}
spec:
  podSelector:
    matchLabels: {{ toJson .selector }}
  policyTypes: {{ toJson $types }}
  {{- range $side, $list := $rules }}
  {{ $side }}: {{ toJson $list }}
  {{- end }}
{{- end }}
{{- end }}

{{/* The Service NAME-metrics and its ServiceMonitor. Prometheus names the job after the Service. */}}
{{- define "common.monitor" -}}
{{- $monitoring := .root.Values.monitoring | default dict }}
{{- if $monitoring.enabled }}
{{- $scrape := .scrape | default dict }}
{{- $object := pick . "root" "component" "namespace" }}
{{- $mark := dict "addonctl.dev/metrics" .name }}
{{- $port := $scrape.targetPort | default "metrics" }}
{{- $endpoint := merge (dict "port" "metrics") (omit $scrape "targetPort") }}
{{- range $field, $setting := omit $monitoring "enabled" "labels" }}
  {{- if $setting }}{{ $_ := set $endpoint $field $setting }}{{ end }}
{{- end -}}
---
apiVersion: v1
kind: Service
{{ include "common.metadata" (merge (dict "name" (printf "%s-metrics" .name) "labels" $mark) $object) }}
spec:
  selector: {{ toJson .selector }}
  ports:
    - {name: metrics, port: {{ int (get .ports $port) }}, targetPort: {{ $port }}, protocol: TCP}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "common.metadata" (merge (dict "name" .name "labels" $monitoring.labels) $object) }}
spec:
  selector:
    matchLabels: {{ toJson $mark }}
  endpoints:
    - {{ toJson $endpoint }}
{{- end }}
{{- end }}

{{/* An add-on's PrometheusRule. It takes root, and names: the Deployments that run. */}}
{{- define "common.alerts" -}}
{{- $monitoring := .root.Values.monitoring | default dict }}
{{- if $monitoring.enabled }}
{{- $name := printf "addonctl-%s" .root.Chart.Name }}
{{- $namespace := .root.Release.Namespace -}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "common.metadata" (dict "root" .root "name" $name "namespace" $namespace "labels" $monitoring.labels) }}
spec:
  groups:
    - name: {{ $name }}
      rules:
        {{- range .names }}
        - alert: AddonComponentDown
          expr: absent(up{job="{{ . }}-metrics", namespace="{{ $namespace }}"} == 1)
          for: 10m
          labels: {severity: warning, addon: {{ $.root.Chart.Name }}, deployment: {{ . }}}
          annotations:
            summary: Prometheus reaches no pod of {{ . }}.
            description: "For the cause, run: addonctl status {{ $.root.Chart.Name }}"
        {{- end }}
{{- end }}
{{- end }}
