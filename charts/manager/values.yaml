# The defaults. values.schema.json has every value, and docs/values.md explains them.
# Required: the full reference of an addonctl image.
image: ""
imagePullPolicy: IfNotPresent

replicas: 2

# Where add-ons may run.
namespaces: [kube-system]

rbac:
  clusterAdmin: false

fleet:
  enabled: false
