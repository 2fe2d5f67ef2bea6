# Run with vpa/web -n shop. Expected: nothing to do. From 1.7 an OOM counts for ten minutes only.
# expect: none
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
  containerStatuses:
    - name: app
      lastState: {terminated: {reason: OOMKilled, exitCode: 137, startedAt: "2026-01-01T00:00:00Z", finishedAt: "2026-01-01T00:01:00Z"}}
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
metadata: {name: web, namespace: shop, creationTimestamp: "2026-01-01T00:00:00Z"}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: Recreate}
status:
  conditions: [{type: RecommendationProvided, status: "True"}]
  recommendation:
    containerRecommendations:
      - {containerName: app, target: {cpu: 102m, memory: 102Mi}, lowerBound: {cpu: 50m, memory: 50Mi}, upperBound: {cpu: 600m, memory: 600Mi}}
