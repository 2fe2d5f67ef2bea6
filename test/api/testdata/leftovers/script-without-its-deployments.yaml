# Someone deleted the Deployments of a script's install and nothing else. Its binding would let our updater evict unproven.
# expect: ready. The namesakes are adopted, the Secret and the Service replaced, and the binding deleted.
apiVersion: v1
kind: ServiceAccount
metadata: {name: vpa-updater, namespace: kube-system, annotations: {argocd.argoproj.io/tracking-id: "vpa:/ServiceAccount:kube-system/vpa-updater"}}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata: {name: vpa-tls-certs, namespace: kube-system}
type: kubernetes.io/tls
data: {tls.crt: c2VjcmV0, tls.key: c2VjcmV0}
---
apiVersion: v1
kind: Service
metadata: {name: vpa-webhook, namespace: kube-system}
spec: {clusterIP: None, selector: {app: vpa-admission-controller, old: "true"}, ports: [{port: 443, targetPort: 8000}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: evictioner}
rules: [{apiGroups: [""], resources: [pods/eviction], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: evictioner}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: evictioner}
subjects: [{kind: ServiceAccount, name: vpa-updater, namespace: kube-system}]
