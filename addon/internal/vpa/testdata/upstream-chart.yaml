# The shape of upstream's chart, from a mirror, with replicas that keep apart.
kind: Deployment
metadata: {name: vertical-pod-autoscaler-recommender, namespace: kube-system}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/component: recommender}}
  template:
    metadata:
      labels: {app.kubernetes.io/component: recommender, helm.sh/chart: vpa-0.9.0, team: platform}
      annotations: {checksum/config: abc, prometheus.io/scrape: "true"}
    spec:
      imagePullSecrets: [{name: mirror}]
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector: {matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [recommender]}]}
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: zone, labelSelector: {matchLabels: {app: database}}}
      containers:
        - name: recommender
          image: mirror.example:5000/k8s/autoscaling/vpa-recommender:1.6.0
          args: [--leader-elect=true, --leader-elect-resource-namespace=vpa, --leader-elect-resource-name=old, --leader-elect-lease-duration=30s,
            "--feature-gates=PerVPAConfig=true,InPlaceOrRecreate=true", --feature-gates=Invented=true]
---
kind: Deployment
metadata: {name: vertical-pod-autoscaler-admission-controller, namespace: kube-system}
spec:
  template:
    spec:
      imagePullSecrets: [{name: mirror}]
      nodeSelector: {kubernetes.io/os: linux}
      containers:
        - name: admission-controller
          image: mirror.example:5000/k8s/autoscaling/vpa-admission-controller:1.6.0
          args: [--register-webhook=false, --webhook-service=vpa-webhook, --webhook-timeout-seconds=9]
---
kind: MutatingWebhookConfiguration
webhooks:
  - name: vpa.k8s.io
    failurePolicy: Fail
    timeoutSeconds: 10
    objectSelector: {matchLabels: {resize: "yes"}}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
        - {key: control-plane, operator: NotIn, values: ["true"]}
    matchConditions: [{name: few, expression: "true"}]
