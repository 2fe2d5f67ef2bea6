# A dump of two namespaces, cut down to what a report reads. Each workload shows one verdict or note.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop, labels: {app: web}}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: app, resources: {requests: {cpu: 1, memory: 1Gi}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - {containerName: app, target: {cpu: 120m, memory: 300Mi}, upperBound: {cpu: 100G, memory: 100T}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscalerCheckpoint
metadata: {name: web-app, namespace: shop}
spec: {vpaObjectName: web, containerName: app}
status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-09T05:00:00Z", totalSamplesCount: 34560}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: queue, namespace: shop, labels: {app: queue}}
spec:
  replicas: 2
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      containers:
        - {name: worker, resources: {requests: {cpu: 100m, memory: 256Mi}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: queue, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: queue}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - {containerName: worker, target: {cpu: 410m, memory: 297164212}, upperBound: {cpu: 100G, memory: 100T}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscalerCheckpoint
metadata: {name: queue-worker, namespace: shop}
spec: {vpaObjectName: queue, containerName: worker}
status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-03T05:00:00Z", totalSamplesCount: 8640}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: images, namespace: shop, labels: {app: images}}
spec:
  replicas: 1
  selector: {matchLabels: {app: images}}
  template:
    metadata: {labels: {app: images}}
    spec:
      containers:
        - {name: resizer, resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 512Mi}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: images, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: images}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - {containerName: resizer, target: {cpu: 245m, memory: 700Mi}, upperBound: {cpu: 100G, memory: 100T}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscalerCheckpoint
metadata: {name: images-resizer, namespace: shop}
spec: {vpaObjectName: images, containerName: resizer}
status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-10T05:00:00Z", totalSamplesCount: 38880}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: search, namespace: shop, labels: {app: search}, annotations: {meta.helm.sh/release-name: search}}
spec:
  replicas: 3
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      containers:
        - {name: engine, resources: {requests: {cpu: 2, memory: 8Gi}}}
        - {name: exporter, resources: {requests: {cpu: 100m, memory: 128Mi}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: search, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: StatefulSet, name: search}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - {containerName: engine, target: {cpu: 350m, memory: 3Gi}, upperBound: {cpu: 100G, memory: 100T}}
      - {containerName: exporter, target: {cpu: 12m, memory: 131072k}, upperBound: {cpu: 100G, memory: 100T}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscalerCheckpoint
metadata: {name: search-engine, namespace: shop}
spec: {vpaObjectName: search, containerName: engine}
status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-13T05:00:00Z", totalSamplesCount: 51840}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop, labels: {app: checkout}}
spec:
  replicas: 4
  selector: {matchLabels: {app: checkout}}
  template:
    metadata: {labels: {app: checkout}}
    spec:
      containers:
        - {name: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: checkout, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - {containerName: app, target: {cpu: 200m, memory: 490Mi}, upperBound: {cpu: 100G, memory: 100T}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscalerCheckpoint
metadata: {name: checkout-app, namespace: shop}
spec: {vpaObjectName: checkout, containerName: app}
status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-09T05:00:00Z", totalSamplesCount: 34560}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: new-ui, namespace: shop, labels: {app: new-ui}}
spec:
  replicas: 2
  selector: {matchLabels: {app: new-ui}}
  template:
    metadata: {labels: {app: new-ui}}
    spec:
      containers:
        - {name: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: new-ui, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: new-ui}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - {containerName: app, target: {cpu: 60m, memory: 400Mi}, upperBound: {cpu: 100G, memory: 100T}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscalerCheckpoint
metadata: {name: new-ui-app, namespace: shop}
spec: {vpaObjectName: new-ui, containerName: app}
status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-02T05:00:00Z", totalSamplesCount: 4320}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache, namespace: shop, labels: {app: cache}}
spec:
  replicas: 1
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      containers:
        - {name: redis, resources: {requests: {cpu: 100m, memory: 2Gi}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: cache, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: cache}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - {containerName: redis, target: {cpu: 95m, memory: 1950Mi}, upperBound: {cpu: 100G, memory: 100T}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscalerCheckpoint
metadata: {name: cache-redis, namespace: shop}
spec: {vpaObjectName: cache, containerName: redis}
status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-09T05:00:00Z", totalSamplesCount: 34560}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: log-agent, namespace: platform, labels: {app: log-agent}}
spec:
  selector: {matchLabels: {app: log-agent}}
  template:
    metadata: {labels: {app: log-agent}}
    spec:
      containers:
        - {name: agent, resources: {requests: {cpu: 100m, memory: 300Mi}}}
status: {desiredNumberScheduled: 6}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: log-agent, namespace: platform}
spec:
  targetRef: {apiVersion: apps/v1, kind: DaemonSet, name: log-agent}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - {containerName: agent, target: {cpu: 35m, memory: 280Mi}, upperBound: {cpu: 100G, memory: 100T}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscalerCheckpoint
metadata: {name: log-agent-agent, namespace: platform}
spec: {vpaObjectName: log-agent, containerName: agent}
status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-21T05:00:00Z", totalSamplesCount: 86400}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: invoices, namespace: platform, labels: {app: invoices}}
spec:
  jobTemplate:
    spec:
      template:
        metadata: {labels: {app: invoices}}
        spec:
          containers:
            - {name: job, resources: {requests: {cpu: 1, memory: 2Gi}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: invoices, namespace: platform}
spec:
  targetRef: {apiVersion: batch/v1, kind: CronJob, name: invoices}
  updatePolicy: {updateMode: "Off"}
status:
  recommendation:
    containerRecommendations:
      - {containerName: job, target: {cpu: 300m, memory: 600Mi}, upperBound: {cpu: 100G, memory: 100T}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscalerCheckpoint
metadata: {name: invoices-job, namespace: platform}
spec: {vpaObjectName: invoices, containerName: job}
status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-09T05:00:00Z", totalSamplesCount: 96}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: checkout, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  maxReplicas: 10
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: images-x7k2p
  namespace: shop
  labels: {app: images}
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: images, controller: true}]
spec:
  containers:
    - {name: resizer, resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 512Mi}}}
status:
  containerStatuses: [{name: resizer, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}]
