# What the charts' schemas share. `go run ./hack/schemas` joins this file with NAME.yaml to charts/NAME/values.schema.json.
$schema: http://json-schema.org/draft-07/schema#

# A chart's schema merges these sets of properties into its own.
sets:
  # At the top of every chart.
  - &chartValues
    commonLabels: {$ref: '#/definitions/labels'}
    commonAnnotations: {$ref: '#/definitions/annotations'}
    imagePullSecrets: {$ref: '#/definitions/imagePullSecrets'}
    monitoring: {$ref: '#/definitions/monitoring'}
    openShift: {type: boolean, description: 'Let OpenShift choose the user outside kube-system. By default the cluster is asked.'}
  # At the top of a chart with several components, for all of them. common.component has the same list.
  - &inheritedValues
    priorityClassName: {$ref: '#/definitions/priorityClassName'}
    env: {$ref: '#/definitions/env'}
    envFrom: {$ref: '#/definitions/envFrom'}
    podSecurityContext: {$ref: '#/definitions/podSecurityContext'}
    securityContext: {$ref: '#/definitions/securityContext'}
    extraVolumes: {$ref: '#/definitions/volumes'}
    extraVolumeMounts: {$ref: '#/definitions/volumeMounts'}
    serviceAccount: {$ref: '#/definitions/serviceAccount'}
    rbac: {$ref: '#/definitions/rbac'}
    podDisruptionBudget: {$ref: '#/definitions/podDisruptionBudget'}
    networkPolicy: {$ref: '#/definitions/networkPolicy'}
  # For each component.
  - &podValues
    <<: *inheritedValues
    replicas: {$ref: '#/definitions/replicas'}
    resources: {$ref: '#/definitions/resources'}
    extraArgs: {$ref: '#/definitions/extraArgs'}
    nodeSelector: {$ref: '#/definitions/labels'}
    tolerations: {$ref: '#/definitions/tolerations'}
    affinity: {$ref: '#/definitions/affinity'}
    topologySpreadConstraints: {$ref: '#/definitions/topologySpreadConstraints'}
    podLabels: {$ref: '#/definitions/labels'}
    podAnnotations: {$ref: '#/definitions/annotations'}

# A chart's schema gets those that it refers to.
definitions:
  affinity:
    type: object
    description: The pods' affinity.
    additionalProperties: false
    properties:
      nodeAffinity:
        type: object
        description: Rules about nodes.
        additionalProperties: false
        properties:
          requiredDuringSchedulingIgnoredDuringExecution:
            type: object
            additionalProperties: false
            properties:
              nodeSelectorTerms: {type: array, items: {$ref: '#/definitions/nodeSelectorTerm'}}
          preferredDuringSchedulingIgnoredDuringExecution:
            type: array
            items:
              type: object
              additionalProperties: false
              properties:
                weight: {type: integer, minimum: 1, maximum: 100}
                preference: {$ref: '#/definitions/nodeSelectorTerm'}
      podAffinity: {$ref: '#/definitions/podAffinity'}
      podAntiAffinity: {$ref: '#/definitions/podAffinity'}
  amounts:
    type: object
    description: Quantities, by resource.
    additionalProperties: false
    properties:
      cpu: {$ref: '#/definitions/quantity'}
      memory: {$ref: '#/definitions/quantity'}
      ephemeral-storage: {$ref: '#/definitions/quantity'}
  annotations:
    type: object
    description: Annotations, by key.
    propertyNames:
      pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
    additionalProperties: {type: string}
  certificates:
    type: object
    description: The serving certificate.
    additionalProperties: false
    properties:
      issuerRef:
        type: object
        description: An issuer of cert-manager, which then issues the certificate in place of addonctl.
        additionalProperties: false
        properties:
          name: {type: string, description: The issuer's name.}
          kind: {type: string, description: 'Issuer (the default), ClusterIssuer, or the kind of an external issuer.'}
          group: {type: string, description: The API group of an external issuer.}
      lifetime:
        type: string
        description: 'How long it lasts, in h, m or s: a year is 8760h. It is renewed at two thirds of it.'
        pattern: '^(([0-9]+(\.[0-9]+)?(h|m|s))*)([0-9]*[1-9][0-9]*(\.[0-9]+)?|0+\.[0-9]*[1-9][0-9]*)(h|m|s)([0-9]+(\.[0-9]+)?(h|m|s))*$'
  digest: {type: string, description: 'The image''s digest, as sha256:HEX.', pattern: '^(sha256:[0-9a-f]{64})?$'}
  extraArgs:
    type: object
    description: Flags, by name without the leading dashes. They override the chart's own.
    propertyNames: {pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]*$'}
    additionalProperties: {type: [string, number], description: 'Text or a number. Quote true and false.'}
  image:
    type: object
    description: The component's image.
    additionalProperties: false
    properties:
      repository: {$ref: '#/definitions/repository'}
      tag: {$ref: '#/definitions/tag'}
      digest: {$ref: '#/definitions/digest'}
  imagePullSecrets:
    type: array
    description: Secrets in the pods' namespace to pull images with.
    items:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'}
  labelKey:
    type: string
    description: The key of a label, such as team or example.com/team.
    pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
  labelSelector:
    type: object
    description: A label selector.
    additionalProperties: false
    properties:
      matchLabels: {$ref: '#/definitions/labels'}
      matchExpressions:
        type: array
        description: Requirements that must all hold.
        items:
          type: object
          additionalProperties: false
          properties:
            key: {$ref: '#/definitions/labelKey'}
            operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
            values: {type: array, items: {type: string}}
  labels:
    type: object
    description: Labels, by key.
    propertyNames:
      pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
    additionalProperties:
      type: string
      description: 'The value of a label: up to 63 letters, digits, dashes, dots and underscores.'
      pattern: '^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$'
  namespace: {type: string, description: 'The name of a namespace.', pattern: '^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$'}
  nodeRequirements:
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        key: {$ref: '#/definitions/labelKey'}
        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}
        values: {type: array, items: {type: string}}
  nodeSelectorTerm:
    type: object
    description: Requirements on a node that must all hold.
    additionalProperties: false
    properties:
      matchExpressions: {$ref: '#/definitions/nodeRequirements'}
      matchFields: {$ref: '#/definitions/nodeRequirements'}
  podAffinity:
    type: object
    description: Rules about other pods.
    additionalProperties: false
    properties:
      requiredDuringSchedulingIgnoredDuringExecution: {type: array, items: {$ref: '#/definitions/podAffinityTerm'}}
      preferredDuringSchedulingIgnoredDuringExecution:
        type: array
        items:
          type: object
          additionalProperties: false
          properties:
            weight: {type: integer, minimum: 1, maximum: 100}
            podAffinityTerm: {$ref: '#/definitions/podAffinityTerm'}
  podAffinityTerm:
    type: object
    description: A set of pods, and what counts as near them.
    additionalProperties: false
    properties:
      labelSelector: {$ref: '#/definitions/labelSelector'}
      namespaceSelector: {$ref: '#/definitions/labelSelector'}
      namespaces: {type: array, items: {type: string}}
      topologyKey: {$ref: '#/definitions/labelKey'}
      matchLabelKeys: {type: array, items: {type: string}}
      mismatchLabelKeys: {type: array, items: {type: string}}
  priorityClassName:
    type: string
    description: The name of a PriorityClass.
    pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$'
  pullPolicy: {type: string, description: 'When the kubelet pulls the image.', enum: [Always, IfNotPresent, Never]}
  quantity:
    type: [string, number]
    description: A quantity, such as 100m or 0.5 of CPU, or 256Mi or 1Gi of memory.
    pattern: '^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE]|[eE][-+]?[0-9]+)?$'
    minimum: 0
  registry:
    type: string
    description: A mirror in place of registry.k8s.io, such as mirror.example.com/k8s, without https:// or a last slash.
    pattern: '^(([A-Za-z0-9][A-Za-z0-9._-]*|\[[0-9A-Fa-f:]+\])(:[0-9]+)?(/[a-z0-9][a-z0-9._-]*)*/?)?$'
  replicas: {type: integer, description: 'How many pods run.', minimum: 1, maximum: 100}
  repository:
    type: string
    description: The image's full name, without a tag. It overrides the registry.
    pattern: '^(([A-Za-z0-9][A-Za-z0-9._-]*|\[[0-9A-Fa-f:]+\])((:[0-9]+)?(/[a-z0-9][a-z0-9._-]*)+)?)?$'
  resources:
    type: object
    description: The container's requests and limits. A default request gives way to a lower limit.
    additionalProperties: false
    properties:
      requests: {$ref: '#/definitions/amounts'}
      limits: {$ref: '#/definitions/amounts'}
  tag:
    type: string
    description: The image's tag. The default follows the add-on's version.
    pattern: '^([A-Za-z0-9_][A-Za-z0-9_.-]{0,127})?$'
  tolerations:
    type: array
    description: The taints that the pods tolerate.
    items:
      type: object
      additionalProperties: false
      properties:
        key:
          type: string
          pattern: '^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$'
        operator: {type: string, enum: ['', Exists, Equal, Lt, Gt]}
        value: {type: string}
        effect: {type: string, enum: ['', NoSchedule, PreferNoSchedule, NoExecute]}
        tolerationSeconds: {type: integer}
  topologySpreadConstraints:
    type: array
    description: Replaces the default, a preference for different nodes. One without a labelSelector selects these pods.
    items:
      type: object
      additionalProperties: false
      properties:
        maxSkew: {type: integer, minimum: 1}
        topologyKey: {$ref: '#/definitions/labelKey'}
        whenUnsatisfiable: {type: string, enum: [DoNotSchedule, ScheduleAnyway]}
        labelSelector: {$ref: '#/definitions/labelSelector'}
        minDomains: {type: integer, minimum: 1}
        nodeAffinityPolicy: {type: string, enum: [Honor, Ignore]}
        nodeTaintsPolicy: {type: string, enum: [Honor, Ignore]}
        matchLabelKeys: {type: array, items: {type: string}}

  # The container's environment and volumes.
  env:
    type: array
    description: Environment variables, as in a container.
    items:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, minLength: 1}
        value: {type: string}
        valueFrom:
          type: object
          additionalProperties: false
          properties:
            configMapKeyRef: {$ref: '#/definitions/keyRef'}
            secretKeyRef: {$ref: '#/definitions/keyRef'}
            fieldRef:
              type: object
              additionalProperties: false
              properties: {apiVersion: {type: string}, fieldPath: {type: string}}
            resourceFieldRef:
              type: object
              additionalProperties: false
              properties: {containerName: {type: string}, resource: {type: string}, divisor: {$ref: '#/definitions/quantity'}}
  keyRef:
    type: object
    additionalProperties: false
    properties: {name: {type: string}, key: {type: string}, optional: {type: boolean}}
  envFrom:
    type: array
    description: ConfigMaps and Secrets whose keys become environment variables.
    items:
      type: object
      additionalProperties: false
      properties:
        prefix: {type: string}
        configMapRef: {$ref: '#/definitions/sourceRef'}
        secretRef: {$ref: '#/definitions/sourceRef'}
  sourceRef:
    type: object
    additionalProperties: false
    properties: {name: {type: string}, optional: {type: boolean}}
  volumes:
    type: array
    description: More volumes, as in a pod.
    items:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, minLength: 1}
        configMap:
          type: object
          additionalProperties: false
          properties: {name: {type: string}, items: {type: array}, defaultMode: {type: integer}, optional: {type: boolean}}
        secret:
          type: object
          additionalProperties: false
          properties: {secretName: {type: string}, items: {type: array}, defaultMode: {type: integer}, optional: {type: boolean}}
        emptyDir:
          type: object
          additionalProperties: false
          properties: {medium: {type: string}, sizeLimit: {$ref: '#/definitions/quantity'}}
        hostPath:
          type: object
          additionalProperties: false
          properties: {path: {type: string}, type: {type: string}}
        csi: {type: object}
        downwardAPI: {type: object}
        ephemeral: {type: object}
        image: {type: object}
        nfs: {type: object}
        persistentVolumeClaim: {type: object}
        projected: {type: object}
  volumeMounts:
    type: array
    description: Where the container mounts extraVolumes.
    items:
      type: object
      additionalProperties: false
      required: [name, mountPath]
      properties:
        name: {type: string, minLength: 1}
        mountPath: {type: string, minLength: 1}
        readOnly: {type: boolean}
        recursiveReadOnly: {type: string, enum: [Disabled, IfPossible, Enabled]}
        subPath: {type: string}
        subPathExpr: {type: string}
        mountPropagation: {type: string, enum: [None, HostToContainer, Bidirectional]}

  # Security contexts.
  podSecurityContext:
    type: object
    description: Laid over the pods' security context.
    additionalProperties: false
    properties:
      <<: &identity
        runAsUser: {type: integer, minimum: 0}
        runAsGroup: {type: integer, minimum: 0}
        runAsNonRoot: {type: boolean}
        seccompProfile: {$ref: '#/definitions/profile'}
        appArmorProfile: {$ref: '#/definitions/profile'}
        seLinuxOptions:
          type: object
          additionalProperties: false
          properties: {user: {type: string}, role: {type: string}, type: {type: string}, level: {type: string}}
      fsGroup: {type: integer, minimum: 0}
      fsGroupChangePolicy: {type: string, enum: [OnRootMismatch, Always]}
      seLinuxChangePolicy: {type: string, enum: [MountOption, Recursive]}
      supplementalGroups: {type: array, items: {type: integer, minimum: 0}}
      supplementalGroupsPolicy: {type: string, enum: [Merge, Strict]}
      sysctls:
        type: array
        items: {type: object, additionalProperties: false, properties: {name: {type: string}, value: {type: string}}}
  securityContext:
    type: object
    description: Laid over the container's security context.
    additionalProperties: false
    properties:
      <<: *identity
      allowPrivilegeEscalation: {type: boolean}
      privileged: {type: boolean}
      procMount: {type: string, enum: [Default, Unmasked]}
      readOnlyRootFilesystem: {type: boolean}
      capabilities:
        type: object
        additionalProperties: false
        properties: {add: {$ref: '#/definitions/texts'}, drop: {$ref: '#/definitions/texts'}}
  profile:
    type: object
    additionalProperties: false
    properties:
      type: {type: string, enum: [RuntimeDefault, Localhost, Unconfined]}
      localhostProfile: {type: string}
  texts: {type: array, items: {type: string}}

  # The objects beside a Deployment.
  serviceAccount:
    type: object
    description: The pods' ServiceAccount.
    additionalProperties: false
    properties:
      annotations: {$ref: '#/definitions/annotations'}
  rbac:
    type: object
    description: The pods' rights.
    additionalProperties: false
    properties:
      extraRules: {$ref: '#/definitions/extraRules'}
  extraRules:
    type: array
    description: More rights in the whole cluster, as in a ClusterRole. Whoever grants them must hold them.
    items:
      type: object
      additionalProperties: false
      required: [verbs]
      dependencies: {resources: [apiGroups], apiGroups: [resources]}
      properties:
        apiGroups: {$ref: '#/definitions/texts'}
        resources: {$ref: '#/definitions/texts'}
        resourceNames: {$ref: '#/definitions/texts'}
        nonResourceURLs: {$ref: '#/definitions/texts'}
        verbs: {type: array, minItems: 1, items: {type: string}}
  podDisruptionBudget:
    type: object
    description: How many pods a drain may take at once.
    additionalProperties: false
    properties:
      enabled: {type: boolean, description: 'By default there is a budget from two replicas on, or when you set a bound.'}
      minAvailable: {$ref: '#/definitions/podCount'}
      maxUnavailable: {$ref: '#/definitions/podCount'}
      unhealthyPodEvictionPolicy: {type: string, enum: [AlwaysAllow, IfHealthyBudget]}
  podCount:
    type: [integer, string]
    description: A number of pods, or a percentage such as 50%.
    pattern: '^([0-9]+|(100|[0-9]{1,2})%)$'
    minimum: 0
  networkPolicy:
    type: object
    description: A NetworkPolicy for the pods.
    additionalProperties: false
    properties:
      enabled: {type: boolean, description: Admit traffic only to the ports that the pods serve.}
      policyTypes:
        type: array
        description: The directions that the policy covers. The default is both.
        minItems: 1
        items: {type: string, enum: [Ingress, Egress]}
      ingress:
        type: array
        description: Replaces the default, which admits anyone to those ports.
        items:
          type: object
          additionalProperties: false
          properties: {from: {$ref: '#/definitions/peers'}, ports: {$ref: '#/definitions/policyPorts'}}
      egress:
        type: array
        description: Replaces the default, which allows all.
        items:
          type: object
          additionalProperties: false
          properties: {to: {$ref: '#/definitions/peers'}, ports: {$ref: '#/definitions/policyPorts'}}
  peers:
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        podSelector: {$ref: '#/definitions/labelSelector'}
        namespaceSelector: {$ref: '#/definitions/labelSelector'}
        ipBlock:
          type: object
          additionalProperties: false
          properties: {cidr: {type: string}, except: {$ref: '#/definitions/texts'}}
  policyPorts:
    type: array
    items:
      type: object
      additionalProperties: false
      properties:
        port: {type: [integer, string]}
        endPort: {type: integer}
        protocol: {type: string, enum: [TCP, UDP, SCTP]}
  monitoring:
    type: object
    description: Objects for the Prometheus Operator.
    additionalProperties: false
    properties:
      enabled: {type: boolean, description: 'Add metrics Services, ServiceMonitors and a PrometheusRule.'}
      labels: {$ref: '#/definitions/labels'}
      interval: {$ref: '#/definitions/scrapeDuration'}
      scrapeTimeout: {$ref: '#/definitions/scrapeDuration'}
      honorLabels: {type: boolean, description: As in a ServiceMonitor's endpoint.}
      relabelings: {type: array, description: As in a ServiceMonitor's endpoint., items: {type: object}}
      metricRelabelings: {type: array, description: As in a ServiceMonitor's endpoint., items: {type: object}}
  scrapeDuration:
    type: string
    description: A duration, such as 30s or 1m. The default is Prometheus' own.
    pattern: '^([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?$'
