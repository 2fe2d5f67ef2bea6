{{- if and .Values.updater.enabled (not .Values.admissionController.enabled) }}
  {{- fail "the updater needs the admission controller, or evicted pods come back unchanged; set updater.enabled=false too, or admissionController.enabled=true" }}
{{- end }}
{{- if not (or .Values.recommender.enabled .Values.admissionController.enabled) }}
  {{- fail "every component is off; set recommender.enabled=true, or remove the add-on with: addonctl disable vpa" }}
{{- end }}
{{- if and .Values.admissionController.enabled (eq (int .Values.webhook.port) 8944) }}
  {{- fail "webhook.port cannot be 8944, where the admission controller serves its metrics; choose another port" }}
{{- end }}
{{- if and .Values.admissionController.enabled .Values.admissionController.hostNetwork (eq (int .Values.webhook.port) 10250) }}
  {{- fail "webhook.port cannot be 10250 with admissionController.hostNetwork, since the kubelet listens there; choose another port" }}
{{- end }}
