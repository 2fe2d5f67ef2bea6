type: object
description: The values of metrics-server.
additionalProperties: false
properties:
  <<: [*chartValues, *podValues]
  image:
    type: object
    description: The image.
    additionalProperties: false
    properties:
      registry: {$ref: '#/definitions/registry'}
      repository: {$ref: '#/definitions/repository'}
      tag: {$ref: '#/definitions/tag'}
      digest: {$ref: '#/definitions/digest'}
      pullPolicy: {$ref: '#/definitions/pullPolicy'}
  certificates: {$ref: '#/definitions/certificates'}
  hostNetwork: {type: boolean, description: 'Run on the node''s network, for a control plane that cannot reach pods.'}
  port:
    type: integer
    description: The port that it listens on. The default is 10250, or 4443 with hostNetwork.
    minimum: 1024
    maximum: 65535
  kubeletInsecureTLS: {type: boolean, description: 'Do not verify the kubelets'' certificates.'}
