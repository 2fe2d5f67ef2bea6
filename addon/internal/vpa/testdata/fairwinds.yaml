# The shape of the Fairwinds chart when it only recommends, with history from Prometheus.
kind: Deployment
metadata: {name: vpa-recommender, namespace: vpa}
spec:
  template:
    spec:
      priorityClassName: high
      nodeSelector: {pool: system}
      tolerations: [{key: system, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
      imagePullSecrets: [{name: pull}]
      containers:
        - name: vpa
          image: mirror.example/vpa-recommender:1.0.0
          imagePullPolicy: Always
          args: [--storage=prometheus, --prometheus-address=http://prometheus:9090, --password=hunter2, --username=$(USER),
            --prometheus-bearer-token=$(API_TOKEN),
            --prometheus-bearer-token-file=/token/value, --pod-label-prefix=a$$b, --retired-flag=1, --skip_headers]
          env: [{name: USER, value: vpa}, {name: API_TOKEN, value: hunter2}]
          resources: {limits: {example.com/device: 1, memory: 1Gi}}
          volumeMounts: [{name: token, mountPath: /token}]
        - {name: proxy, image: example.com/proxy}
      volumes: [{name: token, secret: {secretName: token}}, {name: scratch, emptyDir: {}}]
