# Expected: DuplicateVPA on web. From 1.7 the older Off VPA with a startupBoost takes the pods.
# expect: DuplicateVPA VerticalPodAutoscaler/shop/web
# says: startupBoost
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
kind: ReplicaSet
metadata:
  name: web-1
  namespace: shop
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: d, controller: true}]
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: example.test/web:1}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1-a
  namespace: shop
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: r, controller: true}]
spec:
  nodeName: n1
  containers:
    - {name: app, image: example.test/web:1, resources: {requests: {cpu: 100m, memory: 100Mi}}}
status:
  phase: Running
  startTime: "2026-01-01T00:00:00Z"
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1-b
  namespace: shop
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: r, controller: true}]
spec:
  nodeName: n1
  containers:
    - {name: app, image: example.test/web:1, resources: {requests: {cpu: 100m, memory: 100Mi}}}
status:
  phase: Running
  startTime: "2026-01-01T00:00:00Z"
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: boost, namespace: shop, creationTimestamp: "2025-01-01T00:00:00Z"}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: "Off"}
  startupBoost: {cpu: {type: Factor, factor: 2}}
status:
  conditions: [{type: RecommendationProvided, status: "True"}]
  recommendation:
    containerRecommendations:
      - {containerName: app, target: {cpu: 500m, memory: 500Mi}, lowerBound: {cpu: 400m, memory: 400Mi}, upperBound: {cpu: 600m, memory: 600Mi}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: shop, creationTimestamp: "2026-01-01T00:00:00Z"}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: Recreate}
status:
  conditions: [{type: RecommendationProvided, status: "True"}]
  recommendation:
    containerRecommendations:
      - {containerName: app, target: {cpu: 500m, memory: 500Mi}, lowerBound: {cpu: 400m, memory: 400Mi}, upperBound: {cpu: 600m, memory: 600Mi}}
