# Each value that all charts have.
commonLabels: {team: a}
commonAnnotations: {owner: ann}
serviceAccount: {annotations: {role: b}}
env: [{name: PROXY, value: c}, {name: EMPTY, value: ""}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
envFrom: [{secretRef: {name: d, optional: true}}]
podSecurityContext: {runAsUser: 1000680000}
securityContext: {readOnlyRootFilesystem: false}
extraVolumes: [{name: scratch, emptyDir: {sizeLimit: 1024Mi}}]
extraVolumeMounts: [{name: scratch, mountPath: /scratch, readOnly: false}]
rbac: {extraRules: [{apiGroups: [argoproj.io], resources: [rollouts], verbs: [list]}]}
podDisruptionBudget: {maxUnavailable: 50%}
networkPolicy: {enabled: true}
monitoring: {enabled: true, labels: {release: prometheus}}
