# The defaults. values.schema.json has every value, and docs/values.md explains them.
image:
  registry: registry.k8s.io
  pullPolicy: IfNotPresent

certificates:
  lifetime: 87600h

recommender:
  enabled: true
  replicas: 1

updater:
  enabled: true
  replicas: 1

admissionController:
  enabled: true
  replicas: 1
  hostNetwork: false

webhook:
  port: 8000
  timeoutSeconds: 5
  failurePolicy: Ignore
