# The defaults. values.schema.json has every value, and docs/keda.md explains them.
image:
  registry: ghcr.io
  pullPolicy: IfNotPresent

certificates:
  lifetime: 87600h

rbac:
  restrictSecrets: false

operator:
  replicas: 1

metricsAdapter:
  replicas: 1
  hostNetwork: false

webhooks:
  enabled: true
  replicas: 1
  hostNetwork: false
  timeoutSeconds: 5
  failurePolicy: Ignore
