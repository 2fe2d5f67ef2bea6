# Expected: both VPAs refused by the admission controller of 1.8.1.
# expect: UpdateModeInvalid VerticalPodAutoscaler/shop/miscased
# expect: UpdateModeInvalid VerticalPodAutoscaler/shop/interval
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: app, image: example.test/web:1, resources: {requests: {cpu: 100m, memory: 100Mi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vpa-admission-controller, namespace: kube-system}
spec:
  selector: {matchLabels: {app: vpa-admission-controller}}
  template:
    metadata: {labels: {app: vpa-admission-controller}}
    spec:
      containers: [{name: main, image: "registry.k8s.io/autoscaling/vpa-admission-controller:1.8.1", args: []}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vpa-recommender, namespace: kube-system}
spec:
  selector: {matchLabels: {app: vpa-recommender}}
  template:
    metadata: {labels: {app: vpa-recommender}}
    spec:
      containers: [{name: main, image: "registry.k8s.io/autoscaling/vpa-recommender:1.8.1", args: []}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vpa-updater, namespace: kube-system}
spec:
  selector: {matchLabels: {app: vpa-updater}}
  template:
    metadata: {labels: {app: vpa-updater}}
    spec:
      containers: [{name: main, image: "registry.k8s.io/autoscaling/vpa-updater:1.8.1", args: []}]
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: miscased, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: "Off"}
  resourcePolicy: {containerPolicies: [{containerName: "*", controlledResources: [CPU]}]}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: interval, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: "Off"}
  resourcePolicy: {containerPolicies: [{containerName: "*", memoryAggregationIntervalCount: 4}]}
