type: object
description: The values of the addonctl manager.
additionalProperties: false
properties:
  <<: [*chartValues, *podValues]
  image:
    type: string
    description: The full reference of an addonctl image. Required.
    pattern: '^(([A-Za-z0-9][A-Za-z0-9._-]*|\[[0-9A-Fa-f:]+\])((:[0-9]+)?(/[a-z0-9][a-z0-9._-]*)+)?(:[A-Za-z0-9_][A-Za-z0-9_.-]{0,127})?(@sha256:[0-9a-f]{64})?)?$'
  imagePullPolicy: {$ref: '#/definitions/pullPolicy'}
  namespaces:
    type: array
    description: Where add-ons may run. Each must exist. kube-system is always included.
    items: {$ref: '#/definitions/namespace'}
  rbac:
    type: object
    description: The manager's rights.
    additionalProperties: false
    properties:
      addons:
        type: array
        description: The built-in add-ons with wide rights that the manager may look after. enable and disable keep it up to date.
        items: {type: string, enum: [keda]}
      clusterAdmin: {type: boolean, description: 'Bind cluster-admin to the manager, so that it can look after any chart.'}
      extraRules: {$ref: '#/definitions/extraRules'}
  fleet:
    type: object
    description: Managing other clusters.
    additionalProperties: false
    properties:
      enabled: {type: boolean, description: 'Manage the clusters whose kubeconfig Secrets are in fleet.namespace.'}
      namespace:
        type: string
        description: Where those Secrets are. The default is the manager's namespace.
        pattern: '^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$'
  global: {type: object, description: 'Helm sets this when the chart is a dependency of another. It is not read.'}
