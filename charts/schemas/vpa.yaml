type: object
description: The values of the Vertical Pod Autoscaler.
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
  recommender:
    type: object
    description: Computes recommendations from usage.
    additionalProperties: false
    properties:
      <<: *podValues
      enabled: {type: boolean, description: 'Whether the component runs.'}
      image: {$ref: '#/definitions/image'}
  updater:
    type: object
    description: Evicts or resizes pods whose requests are off.
    additionalProperties: false
    properties:
      <<: *podValues
      enabled: {type: boolean, description: 'Whether the component runs.'}
      image: {$ref: '#/definitions/image'}
  admissionController:
    type: object
    description: Writes recommendations into new pods.
    additionalProperties: false
    properties:
      <<: *podValues
      enabled: {type: boolean, description: 'Whether the component runs.'}
      image: {$ref: '#/definitions/image'}
      hostNetwork: {type: boolean, description: 'Run on the node''s network, for a control plane that cannot reach pods.'}
  webhook:
    type: object
    description: How the API server calls the admission controller.
    additionalProperties: false
    properties:
      port: {type: integer, description: 'The port that the admission controller listens on.', minimum: 1024, maximum: 65535}
      timeoutSeconds: {type: integer, description: 'How long the API server waits for an answer.', minimum: 1, maximum: 30}
      failurePolicy: {type: string, description: 'What happens to a pod when the webhook does not answer.', enum: [Ignore, Fail]}
      namespaceSelector: {$ref: '#/definitions/labelSelector'}
      objectSelector: {$ref: '#/definitions/labelSelector'}
