{{/*
Each chart links to this file. As a subchart, the library would add the key "common" to the values, which the
charts' strict schemas refuse, and Helm would not store it with a release.
Most helpers take a dict with root (the top context), component (its label) and values (its values).
*/}}

{{/* A quoted string. Helm deletes the words "<no value>" from whatever it renders, unless they are escaped. */}}
{{- define "common.text" -}}
{{ quote . | replace "<no value>" "\\u003cno value>" }}
{{- end }}

{{/* JSON that YAML reads the same. YAML refuses a raw DEL, and takes a raw NEL for the end of a line. */}}
{{- define "common.json" -}}
{{ toJson . | replace "\x7f" "\\u007f" | replace "\u0085" "\\u0085" }}
{{- end }}

{{/* A list of maps of labels or annotations as one map. The later wins. */}}
{{- define "common.texts" -}}
{{- $all := dict }}
{{- range . }}
  {{- range $key, $text := . }}
    {{- if not (kindIs "invalid" $text) }}{{ $_ := set $all $key $text }}{{ end }}
  {{- end }}
{{- end }}
{{- include "common.json" $all }}
{{- end }}

{{/* A number in plain digits. Helm holds numbers as floats, which would print as 1e+06. */}}
{{- define "common.number" -}}
{{- $parts := toJson . | lower | splitList "e" }}
{{- if eq (len $parts) 1 }}
  {{- first $parts }}
{{- else }}
  {{- $decimals := regexFind "\\.[0-9]+" (first $parts) | trimPrefix "." | len }}
  {{- printf "%.*f" (sub $decimals (last $parts | atoi) | max 0) (toString . | float64) }}
{{- end }}
{{- end }}

{{- define "common.podLabels" -}}
addonctl.dev/addon: {{ .root.Chart.Name }}
app.kubernetes.io/name: {{ .root.Chart.Name }}
app.kubernetes.io/instance: {{ quote .root.Release.Name }}
{{- with .component }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{/* An object's metadata. It takes name, and optionally namespace, labels and annotations, which win over the common ones. */}}
{{- define "common.metadata" -}}
{{- $own := set (include "common.podLabels" . | fromYaml) "app.kubernetes.io/managed-by" "Helm" }}
{{- range $key, $_ := .root.Values.commonAnnotations }}
  {{- if regexMatch "^(addonctl\\.dev/|helm\\.sh/hook)" $key }}
    {{- fail (printf "commonAnnotations cannot have %s, which changes how the objects are installed; remove it" $key) }}
  {{- end }}
{{- end -}}
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{ include "common.texts" (list .root.Values.commonLabels .labels $own) }}
  {{- if or .root.Values.commonAnnotations .annotations }}
  annotations: {{ include "common.texts" (list .root.Values.commonAnnotations .annotations) }}
  {{- end }}
{{- end }}

{{/* Binds account to role, which by default has the binding's name. With a namespace both are namespaced, unless roleKind says otherwise. */}}
{{- define "common.binding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if .namespace }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
{{ include "common.metadata" . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .roleKind | default (ternary "ClusterRole" "Role" (not .namespace)) }}
  name: {{ .role | default .name }}
subjects:
  - kind: ServiceAccount
    name: {{ .account }}
    namespace: {{ quote .root.Release.Namespace }}
{{- end }}

{{/*
A container's flags by name, with extraArgs, as JSON. It also takes flags (the chart's own), path (of extraArgs in the
values), and refused, which maps each flag that users may not set to the cure.
*/}}
{{- define "common.flags" -}}
{{- $flags := deepCopy .flags }}
{{- range $key, $value := .values.extraArgs }}
  {{- $name := replace "_" "-" $key }}
  {{- if hasKey $.refused $name }}
    {{- fail (printf "%s.%s cannot be set: %s" $.path $key (get $.refused $name)) }}
  {{- end }}
  {{- if typeIs "string" $value }}
    {{- $_ := set $flags $name $value }}
  {{- else if not (kindIs "invalid" $value) }}
    {{- $_ := set $flags $name (include "common.number" $value) }}
  {{- end }}
{{- end }}
{{- toJson $flags }}
{{- end }}

{{/* A container's args. It takes the same as common.flags. $(X) stays text, unless the user's env or envFrom may hold X. */}}
{{- define "common.args" -}}
{{- $variables := list }}
{{- range .values.env }}{{ $variables = append $variables (regexQuoteMeta .name) }}{{ end }}
{{- if .values.envFrom }}{{ $variables = list "[A-Za-z_][-A-Za-z0-9_.]*" }}{{ end }}
{{- range $name, $value := include "common.flags" . | fromJson }}
  {{- /* The kubelet expands $(X), and reads $$ as $. */}}
  {{- if or (contains "$(" $value) (contains "$$" $value) }}
    {{- $value = replace "$" "$$" $value }}
    {{- with $variables }}
      {{- $value = regexReplaceAll (printf "\\$(\\$\\((%s)\\))" (join "|" .)) $value "${1}" }}
    {{- end }}
  {{- end }}
- {{ include "common.text" (printf "--%s=%s" $name $value) }}
{{- end }}
{{- end }}

{{/* An image. It takes image (the component's), shared (the chart's), path (under the registry) and tag (the default). */}}
{{- define "common.image" -}}
{{- $image := .image | default dict }}
{{- $registry := .shared.registry | default "registry.k8s.io" | trimSuffix "/" }}
{{- $repository := $image.repository | default (printf "%s/%s" $registry .path) }}
{{- $tag := $image.tag | default .shared.tag }}
{{- if not $image.digest }}
  {{- $tag = $tag | default .tag }}
{{- end -}}
image: "{{ $repository }}{{ with $tag }}:{{ . }}{{ end }}{{ with $image.digest }}@{{ . }}{{ end }}"
imagePullPolicy: {{ .shared.pullPolicy | default "IfNotPresent" }}
{{- end }}

{{/* A quantity as a number, for comparing. */}}
{{- define "common.quantity" -}}
{{- $units := dict "" 1 "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "P" 1e15 "E" 1e18 }}
{{- $size := 1 }}
{{- range list "Ki" "Mi" "Gi" "Ti" "Pi" "Ei" }}
  {{- $size = mul $size 1024 }}
  {{- $_ := set $units . $size }}
{{- end }}
{{- $unit := regexFind "[A-Za-z]*$" . }}
{{- mulf (trimSuffix $unit .) (get $units $unit) }}
{{- end }}

{{/* A container's resources. It also takes path and requests, the defaults, which give way to a lower limit. */}}
{{- define "common.resources" -}}
{{- $given := dict "requests" dict "limits" dict }}
{{- range $side, $amounts := .values.resources }}
  {{- range $name, $amount := $amounts }}
    {{- if typeIs "string" $amount }}
      {{- $_ := set (get $given $side) $name $amount }}
    {{- else if not (kindIs "invalid" $amount) }}
      {{- $_ := set (get $given $side) $name (include "common.number" $amount) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $side, $amounts := $given }}
  {{- $bytes := get $amounts "memory" | default "0" | include "common.quantity" | float64 }}
  {{- if and (gt $bytes 0.0) (lt $bytes 1e6) }}
    {{- fail (printf "%s.%s.memory (%s) is under a megabyte; did you mean %sMi?" $.path $side $amounts.memory (regexFind "^[0-9.]+" $amounts.memory)) }}
  {{- end }}
{{- end }}
{{- $requests := merge dict $given.requests .requests }}
{{- range $name, $limit := $given.limits }}
  {{- $request := get $requests $name | default "0" }}
  {{- if gt (include "common.quantity" $request | float64) (include "common.quantity" $limit | float64) }}
    {{- if hasKey $given.requests $name }}
      {{- fail (printf "%s.requests.%s (%s) is above its limit (%s); lower the request or raise the limit" $.path $name $request $limit) }}
    {{- end }}
    {{- $_ := set $requests $name $limit }}
  {{- end }}
{{- end -}}
resources:
  requests: {{ toJson $requests }}
  {{- with $given.limits }}
  limits: {{ toJson . }}
  {{- end }}
{{- end }}

{{/* Removes from a map, in place and at any depth, what the API server would drop and so would look like drift. */}}
{{- define "common.prune" -}}
{{- range $key, $value := . }}
  {{- if has $key (list "matchLabels" "nodeSelector" "podLabels" "podAnnotations") }}
    {{- range $name, $text := $value }}
      {{- if kindIs "invalid" $text }}{{ $_ := unset $value $name }}{{ end }}
    {{- end }}
    {{- if not $value }}{{ $_ := unset $ $key }}{{ end }}
  {{- else if kindIs "map" $value }}
    {{- include "common.prune" $value }}
  {{- else if and (not $value) (has (kindOf $value) (list "invalid" "string" "slice")) }}
    {{- $_ := unset $ $key }}
  {{- else if kindIs "slice" $value }}
    {{- range $value }}
      {{- if kindIs "map" . }}{{ include "common.prune" . }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* A pod template up to its containers. It takes a component. */}}
{{- define "common.pod" -}}
{{- $values := deepCopy .values }}
{{- include "common.prune" $values -}}
metadata:
  labels: {{ include "common.texts" (list .root.Values.commonLabels $values.podLabels (include "common.podLabels" . | fromYaml) .selector) }}
  {{- with $values.podAnnotations }}
  annotations:
    {{- range $key, $value := . }}
    {{ quote $key }}: {{ include "common.text" $value }}
    {{- end }}
  {{- end }}
spec:
  serviceAccountName: {{ .name }}
  securityContext: {{ include "common.podSecurity" . }}
  {{- include "common.extended" (dict "c" . "field" "volumes" "key" "extraVolumes" "by" "name") | replace "\n" "\n  " }}
  {{- if $values.hostNetwork }}
  hostNetwork: true
  dnsPolicy: ClusterFirstWithHostNet
  {{- end }}
  {{- with .root.Values.imagePullSecrets }}
  imagePullSecrets: {{ toJson . }}
  {{- end }}
  {{- with $values.priorityClassName | default .priorityClassName }}
  priorityClassName: {{ quote . }}
  {{- end }}
  nodeSelector: {{ $values.nodeSelector | default (dict "kubernetes.io/os" "linux") | toJson }}
  {{- with $values.tolerations }}
  tolerations: {{ toJson . }}
  {{- end }}
  {{- with $values.affinity }}
  affinity: {{ toJson . }}
  {{- end }}
  topologySpreadConstraints:
    {{- range $values.topologySpreadConstraints | default (list (dict "maxSkew" 1 "topologyKey" "kubernetes.io/hostname" "whenUnsatisfiable" "ScheduleAnyway")) }}
    {{- if not (hasKey . "labelSelector") }}
      {{- $_ := set . "labelSelector" (dict "matchLabels" $.selector) }}
    {{- end }}
    - {{ toJson . }}
    {{- end }}
{{- end }}

{{/* A rollout that keeps every replica serving, unless a new pod may find no node until an old one has made room. */}}
{{- define "common.rollingUpdate" -}}
{{- $apart := dig "podAntiAffinity" "requiredDuringSchedulingIgnoredDuringExecution" list (.values.affinity | default dict) -}}
{{- $makeRoom := or .values.hostNetwork (and $apart (gt (int .values.replicas) 1)) -}}
strategy:
  type: RollingUpdate
  rollingUpdate:
    maxUnavailable: {{ if $makeRoom }}1{{ else }}0{{ end }}
    maxSurge: {{ if $makeRoom }}0{{ else }}1{{ end }}
{{- end }}

{{/* Keeps a pod serving until the API server has stopped calling it. The images have no shell to sleep with. */}}
{{- define "common.preStop" -}}
{{- if semverCompare ">=1.30.0-0" .root.Capabilities.KubeVersion.Version -}}
lifecycle:
  preStop:
    sleep:
      seconds: 5
{{- end }}
{{- end }}
