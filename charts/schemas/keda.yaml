type: object
description: The values of KEDA.
additionalProperties: false
properties:
  <<: [*chartValues, *inheritedValues]
  image:
    type: object
    description: What the three images share.
    additionalProperties: false
    properties:
      registry: {$ref: '#/definitions/registry'}
      tag: {$ref: '#/definitions/tag'}
      pullPolicy: {$ref: '#/definitions/pullPolicy'}
  certificates: {$ref: '#/definitions/certificates'}
  watchNamespaces:
    type: array
    description: The only namespaces that the operator serves, and has rights in. Each must exist. The default is all.
    items: {$ref: '#/definitions/namespace'}
  rbac:
    type: object
    description: The pods' rights.
    additionalProperties: false
    properties:
      extraRules: {$ref: '#/definitions/extraRules'}
      restrictSecrets: {type: boolean, description: 'Let the operator read Secrets only in its own namespace.'}
      scaledKinds:
        type: array
        description: What the operator may read and scale beside Deployments and StatefulSets. The default is every kind.
        items:
          type: object
          additionalProperties: false
          required: [apiGroup, resource]
          properties:
            apiGroup: {type: string, description: 'The API group, such as argoproj.io.', pattern: '^(\*|[a-z0-9.-]*)$'}
            resource: {type: string, description: 'The plural in lower case, such as rollouts.', pattern: '^(\*|[a-z0-9-]+)$'}
  operator:
    type: object
    description: Reads the triggers, keeps an HPA for each ScaledObject, and scales to zero and back.
    additionalProperties: false
    properties:
      <<: *podValues
      image: {$ref: '#/definitions/image'}
  metricsAdapter:
    type: object
    description: Serves the operator's readings to HPAs, as external.metrics.k8s.io.
    additionalProperties: false
    properties:
      <<: *podValues
      image: {$ref: '#/definitions/image'}
      hostNetwork: {type: boolean, description: 'Run on the node''s network, for a control plane that cannot reach pods.'}
      port: {type: integer, description: 'The port that the API server calls.', minimum: 1024, maximum: 65535}
  webhooks:
    type: object
    description: Refuses invalid ScaledObjects, ScaledJobs and authentications.
    additionalProperties: false
    properties:
      <<: *podValues
      enabled: {type: boolean, description: 'Whether the component runs.'}
      image: {$ref: '#/definitions/image'}
      hostNetwork: {type: boolean, description: 'Run on the node''s network, for a control plane that cannot reach pods.'}
      port: {type: integer, description: 'The port that the API server calls.', minimum: 1024, maximum: 65535}
      timeoutSeconds: {type: integer, description: 'How long the API server waits for an answer.', minimum: 1, maximum: 30}
      failurePolicy: {type: string, description: 'What happens to an object when the webhook does not answer.', enum: [Ignore, Fail]}
      namespaceSelector: {$ref: '#/definitions/labelSelector'}
      objectSelector: {$ref: '#/definitions/labelSelector'}
