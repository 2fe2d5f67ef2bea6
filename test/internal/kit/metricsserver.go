package kit

import (
	"fmt"
	"strings"
)

// EarlierMetricsServer is a small look-alike of another installer's metrics-server, on the real image.
// Its pods are selected by that label, and it serves with a certificate of its own making.
func EarlierMetricsServer(namespace, label string) string {
	subject := fmt.Sprintf("subjects: [{kind: ServiceAccount, name: metrics-server, namespace: %s}]", namespace)
	return strings.NewReplacer("NAMESPACE", namespace, "LABEL", label, "SUBJECT", subject).Replace(earlierMetricsServer)
}

const earlierMetricsServer = `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: metrics-server, namespace: NAMESPACE}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: old-metrics-server}
rules:
  - {apiGroups: [""], resources: [nodes, nodes/metrics, pods, configmaps], verbs: [get, list, watch]}
  - {apiGroups: [authentication.k8s.io, authorization.k8s.io], resources: [tokenreviews, subjectaccessreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: old-metrics-server}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: old-metrics-server}
SUBJECT
---
apiVersion: v1
kind: Service
metadata: {name: metrics-server, namespace: NAMESPACE}
spec: {selector: {LABEL}, ports: [{name: https, port: 443, targetPort: https}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: metrics-server, namespace: NAMESPACE}
spec:
  selector: {matchLabels: {LABEL}}
  template:
    metadata: {labels: {LABEL}}
    spec:
      serviceAccountName: metrics-server
      containers:
        - name: metrics-server
          image: registry.k8s.io/metrics-server/metrics-server:v0.8.1
          args: [--cert-dir=/tmp, --secure-port=10250, --kubelet-insecure-tls, --kubelet-use-node-status-port,
            --kubelet-preferred-address-types=InternalIP, --metric-resolution=10s, --kubelet-request-timeout=9s]
          ports: [{name: https, containerPort: 10250}]
          readinessProbe: {httpGet: {path: /readyz, port: https, scheme: HTTPS}, periodSeconds: 1}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.k8s.io}
spec: {group: metrics.k8s.io, version: v1beta1, groupPriorityMinimum: 100, versionPriority: 100,
  insecureSkipTLSVerify: true, service: {namespace: NAMESPACE, name: metrics-server}}
`
