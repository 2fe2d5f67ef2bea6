# Expected: the field needs VPA 1.7. 1.6.0 has no gate CPUStartupBoost, and exits if it is given one.
# expect: UpdateModeInvalid VerticalPodAutoscaler/shop/web
# says: needs VPA 1.7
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
      containers: [{name: main, image: "registry.k8s.io/autoscaling/vpa-admission-controller:1.6.0", args: []}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vpa-recommender, namespace: kube-system}
spec:
  selector: {matchLabels: {app: vpa-recommender}}
  template:
    metadata: {labels: {app: vpa-recommender}}
    spec:
      containers: [{name: main, image: "registry.k8s.io/autoscaling/vpa-recommender:1.6.0", args: []}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: vpa-updater, namespace: kube-system}
spec:
  selector: {matchLabels: {app: vpa-updater}}
  template:
    metadata: {labels: {app: vpa-updater}}
    spec:
      containers: [{name: main, image: "registry.k8s.io/autoscaling/vpa-updater:1.6.0", args: []}]
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: Recreate}
  startupBoost: {cpu: {type: Factor, factor: 2}}
