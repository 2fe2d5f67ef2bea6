# What a chart of VPA may hold beside its workloads.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: admission}
spec: {podSelector: {matchLabels: {app: old-vpa-admission-controller}}, ingress: [{from: [{podSelector: {matchLabels: {app: old-vpa-updater}}}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: metrics, labels: {metrics: vpa}}
spec: {selector: {app: old-vpa-recommender}, ports: [{port: 8942}]}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: metrics, labels: {release: prometheus}}
spec: {selector: {matchLabels: {metrics: vpa}}, endpoints: [{targetPort: 8942, interval: 45s, proxyUrl: "http://proxy"}]}
---
apiVersion: v1
kind: Secret
metadata: {name: mirror}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: vpa-view, labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}
rules: [{apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: rollouts}
rules:
  - {apiGroups: [argoproj.io], resources: [rollouts], verbs: [get, list]}
  - {apiGroups: [apps], resources: [deployments], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: rollouts}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollouts}
subjects: [{kind: ServiceAccount, name: old-vpa-recommender, namespace: autoscaling}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: admission}
spec: {selector: {matchLabels: {app: old-vpa-admission-controller}}, minAvailable: 50%}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: serving}
spec: {secretName: vpa-tls-certs, issuerRef: {name: corporate, kind: ClusterIssuer}}
