{{- range .CRDs }}
---
{{ . }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ .Prefix }}-everything}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]
---
apiVersion: v1
kind: Secret
metadata: {name: vpa-tls-certs, namespace: {{ .Namespace }}}
data: {cert.pem: {{ .Certificate }}, key.pem: {{ .Key }}}
---
apiVersion: v1
kind: Service
metadata: {name: vpa-webhook, namespace: {{ .Namespace }}}
spec:
  selector: {app: {{ .Prefix }}-admission-controller}
  ports: [{port: 443, targetPort: 8000}]
{{- range .Components }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $.Prefix }}-{{ . }}, namespace: {{ $.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: {{ $.Prefix }}-{{ . }}-binding}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $.Prefix }}-everything}
subjects: [{kind: ServiceAccount, name: {{ $.Prefix }}-{{ . }}, namespace: {{ $.Namespace }}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $.Prefix }}-{{ . }}, namespace: {{ $.Namespace }}}
spec:
  selector: {matchLabels: {app: {{ $.Prefix }}-{{ . }}}}
  template:
    metadata: {labels: {app: {{ $.Prefix }}-{{ . }}}}
    spec:
      serviceAccountName: {{ $.Prefix }}-{{ . }}
      containers:
        - name: {{ . }}
          image: registry.k8s.io/autoscaling/vpa-{{ . }}:{{ $.Version }}
          env: [{name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]
          {{- if eq . "recommender" }}
          args: [--recommender-interval=1s, --recommendation-margin-fraction=0.3]
          {{- else if eq . "updater" }}
          args: [--updater-interval=2s]
          {{- else }}
          args: [--register-webhook={{ not $.Release }}, --client-ca-file=/certs/cert.pem, --tls-cert-file=/certs/cert.pem, --tls-private-key=/certs/key.pem]
          volumeMounts: [{name: certs, mountPath: /certs}]
      volumes: [{name: certs, secret: {secretName: vpa-tls-certs}}]
          {{- end }}
{{- end }}
{{- if .Release }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: {{ .Prefix }}-webhook-config}
webhooks:
  - name: vpa.k8s.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    clientConfig: {caBundle: {{ .Certificate }}, service: {namespace: {{ .Namespace }}, name: vpa-webhook}}
    rules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
      - {apiGroups: [autoscaling.k8s.io], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [verticalpodautoscalers]}
{{- end }}
---
{{ .Extra }}
