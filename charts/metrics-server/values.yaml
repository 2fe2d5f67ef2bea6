# The defaults. values.schema.json has every value, and docs/values.md explains them.
image:
  registry: registry.k8s.io
  pullPolicy: IfNotPresent

certificates:
  lifetime: 87600h

replicas: 1
hostNetwork: false
kubeletInsecureTLS: false
