{{- $names := list }}
{{- range $key, $name := dict "recommender" "vpa-recommender" "updater" "vpa-updater" "admissionController" "vpa-admission-controller" }}
  {{- if (get $.Values $key).enabled }}{{ $names = append $names $name }}{{ end }}
{{- end }}
{{ include "common.alerts" (dict "root" . "names" $names) }}
