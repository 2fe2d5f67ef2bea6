---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: addons.addonctl.dev
spec:
  group: addonctl.dev
  names:
    kind: Addon
    listKind: AddonList
    plural: addons
    singular: addon
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.effective.enabled
      name: Enabled
      type: boolean
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: Reason
      type: string
    - jsonPath: .status.paused
      name: Paused
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Addon says whether one add-on is on, and with which settings. It is named after the add-on.
          Deleting it ends management and leaves the add-on running.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec may be null, which is what server-side apply makes of
              one that loses its last field.
            nullable: true
            properties:
              enabled:
                description: Enabled turns the add-on on or off. Only an explicit
                  false removes it.
                type: boolean
              extraObjects:
                description: ExtraObjects are part of the release, and are applied
                  after its CRDs.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
                x-kubernetes-list-type: atomic
              ignore:
                description: Ignore names the fields that repair leaves alone.
                items:
                  description: Ignore names fields of some objects.
                  properties:
                    paths:
                      description: Paths are JSON pointers, such as /spec/replicas.
                        The empty pointer means the whole object.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    target:
                      description: Target selects the objects. Without it, all are
                        meant.
                      properties:
                        annotationSelector:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        labelSelector:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        version:
                          type: string
                      type: object
                  required:
                  - paths
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              namespace:
                description: Namespace is where the add-on runs. It cannot change
                  while the add-on is enabled.
                type: string
              namespaceLabels:
                additionalProperties:
                  type: string
                description: NamespaceLabels are set on the add-on's namespace.
                type: object
                x-kubernetes-map-type: atomic
              patches:
                description: Patches change the rendered objects and hooks, as Kustomize
                  does.
                items:
                  description: Patch is a strategic merge patch or a JSON patch.
                  properties:
                    patch:
                      description: Patch is YAML or JSON.
                      type: string
                    target:
                      description: Target selects the objects. A strategic merge patch
                        may do without, and name its object itself.
                      properties:
                        annotationSelector:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        labelSelector:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        version:
                          type: string
                      type: object
                  required:
                  - patch
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              retries:
                description: Retries is how often a failed change is tried again,
                  with back-off. The default is 0, and -1 means for ever.
                format: int32
                minimum: -1
                type: integer
              timeout:
                description: Timeout is how long a change may take before it counts
                  as failed. The default is 5 minutes.
                pattern: ^([0-9]{1,6}(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              values:
                description: Values are the chart's values. When present they replace
                  the earlier values whole.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              valuesFrom:
                description: ValuesFrom reads values from the add-on's namespace.
                  They lie under spec.values, and a later entry wins.
                items:
                  description: ValuesSource is one key of a Secret or of a ConfigMap.
                  properties:
                    configMap:
                      description: ConfigMap names a ConfigMap.
                      type: string
                    key:
                      description: Key is values.yaml by default.
                      type: string
                    secret:
                      description: Secret names a Secret.
                      type: string
                    targetPath:
                      description: TargetPath makes the key's content the text of
                        one value, such as auth.password. Without it the content is
                        YAML.
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - message: name either a secret or a configMap
                    rule: has(self.secret) != has(self.configMap)
                type: array
                x-kubernetes-list-type: atomic
              version:
                description: Version is "auto", which follows the cluster, or a semver
                  constraint such as "1.5.1" or "~1.6".
                type: string
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status starts at generation -1, so that tools which read
              it do not take a new Addon for ready.
            properties:
              conditions:
                description: Conditions are Ready, Reconciling and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              effective:
                description: Effective is the spec in force, with the kept fields
                  filled in.
                properties:
                  enabled:
                    description: Enabled turns the add-on on or off. Only an explicit
                      false removes it.
                    type: boolean
                  extraObjects:
                    description: ExtraObjects are part of the release, and are applied
                      after its CRDs.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                    x-kubernetes-list-type: atomic
                  ignore:
                    description: Ignore names the fields that repair leaves alone.
                    items:
                      description: Ignore names fields of some objects.
                      properties:
                        paths:
                          description: Paths are JSON pointers, such as /spec/replicas.
                            The empty pointer means the whole object.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        target:
                          description: Target selects the objects. Without it, all
                            are meant.
                          properties:
                            annotationSelector:
                              type: string
                            group:
                              type: string
                            kind:
                              type: string
                            labelSelector:
                              type: string
                            name:
                              type: string
                            namespace:
                              type: string
                            version:
                              type: string
                          type: object
                      required:
                      - paths
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  namespace:
                    description: Namespace is where the add-on runs. It cannot change
                      while the add-on is enabled.
                    type: string
                  namespaceLabels:
                    additionalProperties:
                      type: string
                    description: NamespaceLabels are set on the add-on's namespace.
                    type: object
                    x-kubernetes-map-type: atomic
                  patches:
                    description: Patches change the rendered objects and hooks, as
                      Kustomize does.
                    items:
                      description: Patch is a strategic merge patch or a JSON patch.
                      properties:
                        patch:
                          description: Patch is YAML or JSON.
                          type: string
                        target:
                          description: Target selects the objects. A strategic merge
                            patch may do without, and name its object itself.
                          properties:
                            annotationSelector:
                              type: string
                            group:
                              type: string
                            kind:
                              type: string
                            labelSelector:
                              type: string
                            name:
                              type: string
                            namespace:
                              type: string
                            version:
                              type: string
                          type: object
                      required:
                      - patch
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  retries:
                    description: Retries is how often a failed change is tried again,
                      with back-off. The default is 0, and -1 means for ever.
                    format: int32
                    minimum: -1
                    type: integer
                  timeout:
                    description: Timeout is how long a change may take before it counts
                      as failed. The default is 5 minutes.
                    pattern: ^([0-9]{1,6}(\.[0-9]+)?(ms|s|m|h))+$
                    type: string
                  values:
                    description: Values are the chart's values. When present they
                      replace the earlier values whole.
                    type: object
                    x-kubernetes-map-type: atomic
                    x-kubernetes-preserve-unknown-fields: true
                  valuesFrom:
                    description: ValuesFrom reads values from the add-on's namespace.
                      They lie under spec.values, and a later entry wins.
                    items:
                      description: ValuesSource is one key of a Secret or of a ConfigMap.
                      properties:
                        configMap:
                          description: ConfigMap names a ConfigMap.
                          type: string
                        key:
                          description: Key is values.yaml by default.
                          type: string
                        secret:
                          description: Secret names a Secret.
                          type: string
                        targetPath:
                          description: TargetPath makes the key's content the text
                            of one value, such as auth.password. Without it the content
                            is YAML.
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: name either a secret or a configMap
                        rule: has(self.secret) != has(self.configMap)
                    type: array
                    x-kubernetes-list-type: atomic
                  version:
                    description: Version is "auto", which follows the cluster, or
                      a semver constraint such as "1.5.1" or "~1.6".
                    type: string
                type: object
              findings:
                description: Findings say what is wrong or worth knowing, each with
                  its remedy.
                items:
                  description: Finding is one cause, with its evidence and its cure.
                  properties:
                    code:
                      description: Code names a kind of finding. Codes are stable.
                      type: string
                    detail:
                      description: Detail is evidence that needs several lines, such
                        as an owner chain.
                      type: string
                    file:
                      description: File is where the object is written, for a finding
                        that is made from files.
                      type: string
                    line:
                      description: Line is the line in that file.
                      type: integer
                    message:
                      description: Message says what is wrong, with the evidence.
                      type: string
                    object:
                      description: ObjectRef names a Kubernetes object, or a Helm
                        release with the kind "Release".
                      properties:
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    remedy:
                      description: Remedy says what to do, as a command or a patch.
                      type: string
                    severity:
                      description: Severity says how much a finding matters.
                      type: string
                  required:
                  - code
                  - message
                  - object
                  - severity
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              kubernetesVersion:
                description: KubernetesVersion is the version of the cluster that
                  the add-on was fitted to.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              paused:
                description: 'Paused says what a user has paused: "repair", "evictions"
                  or "repair,evictions".'
                type: string
              phase:
                description: Phase is Disabled, Progressing, Ready, Degraded or Blocked.
                  Ready means proven.
                type: string
              takeOver:
                description: TakeOver is set while someone else's install blocks the
                  add-on, and could be taken over.
                properties:
                  id:
                    description: ID names that install, for the annotation addonctl.dev/take-over.
                      It is good for one try.
                    type: string
                  namespace:
                    description: Namespace is where the add-on would run.
                    type: string
                  plan:
                    description: Plan lists the steps, in order.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  serial:
                    description: Serial goes into the ID, and grows with each try.
                      It is kept here too, so that a lost record revives no ID.
                    type: integer
                  values:
                    description: Values are the other install's settings. Each of
                      their keys must be in spec.values.
                    type: object
                    x-kubernetes-map-type: atomic
                    x-kubernetes-preserve-unknown-fields: true
                  valuesFrom:
                    description: ValuesFrom names the Secret that a Helm release's
                      values would be put into. An Addon that states its values needs
                      none.
                    items:
                      description: ValuesSource is one key of a Secret or of a ConfigMap.
                      properties:
                        configMap:
                          description: ConfigMap names a ConfigMap.
                          type: string
                        key:
                          description: Key is values.yaml by default.
                          type: string
                        secret:
                          description: Secret names a Secret.
                          type: string
                        targetPath:
                          description: TargetPath makes the key's content the text
                            of one value, such as auth.password. Without it the content
                            is YAML.
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: name either a secret or a configMap
                        rule: has(self.secret) != has(self.configMap)
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - id
                - namespace
                type: object
              version:
                description: Version is the version of the add-on that is installed.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
