# The shape of upstream's install script, on AKS, with a webhook that registered itself.
kind: Deployment
metadata: {name: vpa-recommender, namespace: kube-system}
spec:
  replicas: 1
  selector: {matchLabels: {app: vpa-recommender}}
  template:
    metadata: {labels: {app: vpa-recommender}}
    spec:
      containers:
        - name: recommender
          image: registry.k8s.io/autoscaling/vpa-recommender:1.4.1
          args: [--recommendation-margin-fraction, "0.3"]
          resources: {limits: {cpu: 200m, memory: 1000Mi}, requests: {cpu: 50m, memory: 500Mi}}
---
kind: Deployment
metadata: {name: vpa-updater, namespace: kube-system}
spec:
  template:
    spec:
      containers:
        - name: updater
          image: k8s.gcr.io/autoscaling/vpa-updater:1.4.1
          args: [--min-replicas=1, --feature-gates=InPlaceOrRecreate=true]
          env: [{name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]
---
kind: Deployment
metadata: {name: vpa-admission-controller, namespace: kube-system}
spec:
  template:
    spec:
      containers:
        - name: admission-controller
          image: registry.k8s.io/autoscaling/vpa-admission-controller:1.4.1
          args: [--v=4, --reload-cert]
          volumeMounts: [{name: tls-certs, mountPath: /etc/tls-certs}]
      volumes: [{name: tls-certs, secret: {secretName: vpa-tls-certs}}]
---
kind: MutatingWebhookConfiguration
webhooks:
  - name: vpa.k8s.io
    failurePolicy: Ignore
    timeoutSeconds: 30
    reinvocationPolicy: Never
    objectSelector: {}
    namespaceSelector:
      matchExpressions:
        - {key: control-plane, operator: NotIn, values: ["true"]}
        - {key: kubernetes.azure.com/managedby, operator: NotIn, values: [aks]}
