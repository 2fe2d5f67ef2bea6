# Leftovers that would let our updater act unproven, each in another way, and one that would not.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: resizer}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get]}
  - {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: resizer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: resizer}
subjects: [{kind: ServiceAccount, name: vpa-updater, namespace: kube-system}, {kind: User, name: ann}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: evicter, namespace: default}
rules: [{apiGroups: ["*"], resources: ["*/eviction"], verbs: ["*"]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: evicter, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: evicter}
subjects: [{kind: User, name: "system:serviceaccount:kube-system:vpa-updater"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: harmless, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: vpa-updater, namespace: kube-system}]
