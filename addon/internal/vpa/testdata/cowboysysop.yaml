# The shape of the cowboysysop chart on the host's network, before its webhook has registered itself.
kind: Deployment
metadata: {name: vertical-pod-autoscaler-admission-controller, namespace: kube-system}
spec:
  template:
    spec:
      hostNetwork: true
      containers:
        - name: admission-controller
          image: registry.k8s.io/autoscaling/vpa-admission-controller:1.3.0
          args: [--port=8443, --address=:9000, --client-ca-file=/tls/ca.crt, --tls-cert-file=/tls/tls.crt, --tls-private-key=/tls/tls.key,
            --webhook-failure-policy-fail, --webhook-timeout-seconds=12, --ignored-vpa-object-namespaces=shop]
          volumeMounts: [{name: tls, mountPath: /tls/}]
      volumes: [{name: tls, secret: {secretName: tls}}]
---
kind: Deployment
metadata: {name: vertical-pod-autoscaler-recommender, namespace: kube-system}
spec:
  template:
    spec:
      containers: [{name: recommender, image: "registry.k8s.io/autoscaling/vpa-recommender@sha256:00", args: [--recommender-name=default]}]
---
kind: Deployment
metadata: {name: vertical-pod-autoscaler-updater, namespace: kube-system}
spec:
  replicas: 0
  template:
    spec:
      containers: [{name: updater, image: "registry.k8s.io/autoscaling/vpa-updater:1.3.0"}]
