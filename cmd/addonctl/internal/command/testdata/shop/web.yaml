apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  template:
    spec:
      containers:
        - name: app
          image: example.com/web:1
          resources:
            requests:
              cpu: 1 # a guess
              memory: 1Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
spec:
  template:
    spec:
      containers:
        - name: app
          image: example.com/checkout:1
          resources:
            requests: {cpu: 500m, memory: 512Mi}
