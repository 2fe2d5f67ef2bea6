# What addonctl 0.1.0 (go1.26.8, linux/amd64) left in a cluster. Made by capture.sh; do not edit.
---
apiVersion: v1
items:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      addonctl.dev/version: 0.1.0
    creationTimestamp: "2026-12-29T12:17:06Z"
    generation: 1
    managedFields:
    - apiVersion: apiextensions.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:addonctl.dev/version: {}
        f:spec:
          f:conversion:
            .: {}
            f:strategy: {}
          f:group: {}
          f:names:
            f:kind: {}
            f:listKind: {}
            f:plural: {}
            f:singular: {}
          f:scope: {}
          f:versions: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:06Z"
    - apiVersion: apiextensions.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:acceptedNames:
            f:kind: {}
            f:listKind: {}
            f:plural: {}
            f:singular: {}
          f:conditions:
            k:{"type":"Established"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"NamesAccepted"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: kube-apiserver
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:06Z"
    name: addons.addonctl.dev
    resourceVersion: "229"
    uid: feaf5a51-6a74-4bc7-bfed-d776f0145e8f
  spec:
    conversion:
      strategy: None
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
              description: Spec may be null, which is what server-side apply makes
                of one that loses its last field.
              nullable: true
              properties:
                enabled:
                  description: Enabled turns the add-on on or off. Only an explicit
                    false removes it.
                  type: boolean
                namespace:
                  description: Namespace is where the add-on runs. It cannot change
                    while the add-on is enabled.
                  type: string
                values:
                  description: Values are the chart's values. When present they replace
                    the earlier values whole.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                version:
                  description: Version is "auto", which follows the cluster, or a
                    semver constraint such as "1.5.1" or "~1.6".
                  type: string
              type: object
            status:
              description: AddonStatus is what the last pass saw.
              properties:
                conditions:
                  description: Conditions are Ready, Reconciling and Stalled.
                  items:
                    description: Condition contains details for one aspect of the
                      current state of this API Resource.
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
                        description: status of the condition, one of True, False,
                          Unknown.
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
                    namespace:
                      description: Namespace is where the add-on runs. It cannot change
                        while the add-on is enabled.
                      type: string
                    values:
                      description: Values are the chart's values. When present they
                        replace the earlier values whole.
                      type: object
                      x-kubernetes-map-type: atomic
                      x-kubernetes-preserve-unknown-fields: true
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
                        description: Detail is evidence that needs several lines,
                          such as an owner chain.
                        type: string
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
                phase:
                  description: Phase is Disabled, Progressing, Ready, Degraded or
                    Blocked. Ready means proven.
                  type: string
                version:
                  description: Version is the version of the add-on that is installed.
                  type: string
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
  status:
    acceptedNames:
      kind: Addon
      listKind: AddonList
      plural: addons
      singular: addon
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:06Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T12:17:06Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions:
    - v1alpha1
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      addonctl.dev/version: 1.6.0
      api-approved.kubernetes.io: https://github.com/kubernetes/kubernetes/pull/63797
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      controller-gen.kubebuilder.io/version: v0.23.0
      helm.sh/resource-policy: keep
      kustomize.toolkit.fluxcd.io/prune: disabled
    creationTimestamp: "2026-12-29T12:17:07Z"
    generation: 1
    labels:
      addonctl.dev/addon: vpa
    managedFields:
    - apiVersion: apiextensions.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:addonctl.dev/version: {}
            f:api-approved.kubernetes.io: {}
            f:argocd.argoproj.io/sync-options: {}
            f:controller-gen.kubebuilder.io/version: {}
            f:helm.sh/resource-policy: {}
            f:kustomize.toolkit.fluxcd.io/prune: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
        f:spec:
          f:conversion:
            .: {}
            f:strategy: {}
          f:group: {}
          f:names:
            f:kind: {}
            f:listKind: {}
            f:plural: {}
            f:shortNames: {}
            f:singular: {}
          f:scope: {}
          f:versions: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:07Z"
    - apiVersion: apiextensions.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:acceptedNames:
            f:kind: {}
            f:listKind: {}
            f:plural: {}
            f:shortNames: {}
            f:singular: {}
          f:conditions:
            k:{"type":"Established"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"KubernetesAPIApprovalPolicyConformant"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"NamesAccepted"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: kube-apiserver
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:07Z"
    name: verticalpodautoscalercheckpoints.autoscaling.k8s.io
    resourceVersion: "246"
    uid: af8186d4-8498-4632-a653-ed585e44ca04
  spec:
    conversion:
      strategy: None
    group: autoscaling.k8s.io
    names:
      kind: VerticalPodAutoscalerCheckpoint
      listKind: VerticalPodAutoscalerCheckpointList
      plural: verticalpodautoscalercheckpoints
      shortNames:
      - vpacheckpoint
      singular: verticalpodautoscalercheckpoint
    scope: Namespaced
    versions:
    - name: v1
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                containerName:
                  type: string
                vpaObjectName:
                  type: string
              type: object
            status:
              properties:
                cpuHistogram:
                  properties:
                    bucketWeights:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    referenceTimestamp:
                      format: date-time
                      nullable: true
                      type: string
                    totalWeight:
                      type: number
                  type: object
                firstSampleStart:
                  format: date-time
                  nullable: true
                  type: string
                lastSampleStart:
                  format: date-time
                  nullable: true
                  type: string
                lastUpdateTime:
                  format: date-time
                  nullable: true
                  type: string
                memoryHistogram:
                  properties:
                    bucketWeights:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    referenceTimestamp:
                      format: date-time
                      nullable: true
                      type: string
                    totalWeight:
                      type: number
                  type: object
                totalSamplesCount:
                  type: integer
                version:
                  type: string
              type: object
          type: object
      served: true
      storage: true
    - name: v1beta2
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                containerName:
                  type: string
                vpaObjectName:
                  type: string
              type: object
            status:
              properties:
                cpuHistogram:
                  properties:
                    bucketWeights:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    referenceTimestamp:
                      format: date-time
                      nullable: true
                      type: string
                    totalWeight:
                      type: number
                  type: object
                firstSampleStart:
                  format: date-time
                  nullable: true
                  type: string
                lastSampleStart:
                  format: date-time
                  nullable: true
                  type: string
                lastUpdateTime:
                  format: date-time
                  nullable: true
                  type: string
                memoryHistogram:
                  properties:
                    bucketWeights:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    referenceTimestamp:
                      format: date-time
                      nullable: true
                      type: string
                    totalWeight:
                      type: number
                  type: object
                totalSamplesCount:
                  type: integer
                version:
                  type: string
              type: object
          type: object
      served: false
      storage: false
  status:
    acceptedNames:
      kind: VerticalPodAutoscalerCheckpoint
      listKind: VerticalPodAutoscalerCheckpointList
      plural: verticalpodautoscalercheckpoints
      shortNames:
      - vpacheckpoint
      singular: verticalpodautoscalercheckpoint
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:07Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T12:17:07Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    - lastTransitionTime: "2026-12-29T12:17:07Z"
      message: approved in https://github.com/kubernetes/kubernetes/pull/63797
      reason: ApprovedAnnotation
      status: "True"
      type: KubernetesAPIApprovalPolicyConformant
    storedVersions:
    - v1
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    annotations:
      addonctl.dev/version: 1.6.0
      api-approved.kubernetes.io: https://github.com/kubernetes/kubernetes/pull/63797
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      controller-gen.kubebuilder.io/version: v0.23.0
      helm.sh/resource-policy: keep
      kustomize.toolkit.fluxcd.io/prune: disabled
    creationTimestamp: "2026-12-29T12:17:07Z"
    generation: 1
    labels:
      addonctl.dev/addon: vpa
    managedFields:
    - apiVersion: apiextensions.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:addonctl.dev/version: {}
            f:api-approved.kubernetes.io: {}
            f:argocd.argoproj.io/sync-options: {}
            f:controller-gen.kubebuilder.io/version: {}
            f:helm.sh/resource-policy: {}
            f:kustomize.toolkit.fluxcd.io/prune: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
        f:spec:
          f:conversion:
            .: {}
            f:strategy: {}
          f:group: {}
          f:names:
            f:kind: {}
            f:listKind: {}
            f:plural: {}
            f:shortNames: {}
            f:singular: {}
          f:scope: {}
          f:versions: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:07Z"
    - apiVersion: apiextensions.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:acceptedNames:
            f:kind: {}
            f:listKind: {}
            f:plural: {}
            f:shortNames: {}
            f:singular: {}
          f:conditions:
            k:{"type":"Established"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"KubernetesAPIApprovalPolicyConformant"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"NamesAccepted"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: kube-apiserver
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:07Z"
    name: verticalpodautoscalers.autoscaling.k8s.io
    resourceVersion: "248"
    uid: d68c83e4-e800-404a-a53f-b534ee39146c
  spec:
    conversion:
      strategy: None
    group: autoscaling.k8s.io
    names:
      kind: VerticalPodAutoscaler
      listKind: VerticalPodAutoscalerList
      plural: verticalpodautoscalers
      shortNames:
      - vpa
      singular: verticalpodautoscaler
    scope: Namespaced
    versions:
    - additionalPrinterColumns:
      - jsonPath: .spec.updatePolicy.updateMode
        name: Mode
        type: string
      - jsonPath: .status.recommendation.containerRecommendations[0].target.cpu
        name: CPU
        type: string
      - jsonPath: .status.recommendation.containerRecommendations[0].target.memory
        name: Mem
        type: string
      - jsonPath: .status.conditions[?(@.type=='RecommendationProvided')].status
        name: Provided
        type: string
      - jsonPath: .metadata.creationTimestamp
        name: Age
        type: date
      name: v1
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                recommenders:
                  items:
                    properties:
                      name:
                        type: string
                    required:
                    - name
                    type: object
                  type: array
                resourcePolicy:
                  properties:
                    containerPolicies:
                      items:
                        properties:
                          containerName:
                            type: string
                          controlledResources:
                            items:
                              type: string
                            type: array
                          controlledValues:
                            enum:
                            - RequestsAndLimits
                            - RequestsOnly
                            type: string
                          maxAllowed:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          minAllowed:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          mode:
                            enum:
                            - Auto
                            - "Off"
                            type: string
                          oomBumpUpRatio:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          oomMinBumpUp:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                        type: object
                      type: array
                  type: object
                targetRef:
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                  x-kubernetes-map-type: atomic
                updatePolicy:
                  properties:
                    evictionRequirements:
                      items:
                        properties:
                          changeRequirement:
                            enum:
                            - TargetHigherThanRequests
                            - TargetLowerThanRequests
                            type: string
                          resources:
                            items:
                              type: string
                            type: array
                        required:
                        - changeRequirement
                        - resources
                        type: object
                      type: array
                    minReplicas:
                      format: int32
                      type: integer
                    updateMode:
                      enum:
                      - "Off"
                      - Initial
                      - Recreate
                      - InPlaceOrRecreate
                      - Auto
                      type: string
                  type: object
              required:
              - targetRef
              type: object
            status:
              properties:
                conditions:
                  items:
                    properties:
                      lastTransitionTime:
                        format: date-time
                        type: string
                      message:
                        type: string
                      reason:
                        type: string
                      status:
                        type: string
                      type:
                        type: string
                    required:
                    - status
                    - type
                    type: object
                  type: array
                recommendation:
                  properties:
                    containerRecommendations:
                      items:
                        properties:
                          containerName:
                            type: string
                          lowerBound:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          target:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          uncappedTarget:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          upperBound:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                        required:
                        - target
                        type: object
                      type: array
                  type: object
              type: object
          required:
          - spec
          type: object
      served: true
      storage: true
      subresources:
        status: {}
    - deprecated: true
      deprecationWarning: autoscaling.k8s.io/v1beta2 API is deprecated
      name: v1beta2
      schema:
        openAPIV3Schema:
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              properties:
                resourcePolicy:
                  properties:
                    containerPolicies:
                      items:
                        properties:
                          containerName:
                            type: string
                          maxAllowed:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          minAllowed:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          mode:
                            enum:
                            - Auto
                            - "Off"
                            type: string
                        type: object
                      type: array
                  type: object
                targetRef:
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                  x-kubernetes-map-type: atomic
                updatePolicy:
                  properties:
                    updateMode:
                      enum:
                      - "Off"
                      - Initial
                      - Recreate
                      - Auto
                      type: string
                  type: object
              required:
              - targetRef
              type: object
            status:
              properties:
                conditions:
                  items:
                    properties:
                      lastTransitionTime:
                        format: date-time
                        type: string
                      message:
                        type: string
                      reason:
                        type: string
                      status:
                        type: string
                      type:
                        type: string
                    required:
                    - status
                    - type
                    type: object
                  type: array
                recommendation:
                  properties:
                    containerRecommendations:
                      items:
                        properties:
                          containerName:
                            type: string
                          lowerBound:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          target:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          uncappedTarget:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                          upperBound:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            type: object
                        required:
                        - target
                        type: object
                      type: array
                  type: object
              type: object
          required:
          - spec
          type: object
      served: false
      storage: false
      subresources:
        status: {}
  status:
    acceptedNames:
      kind: VerticalPodAutoscaler
      listKind: VerticalPodAutoscalerList
      plural: verticalpodautoscalers
      shortNames:
      - vpa
      singular: verticalpodautoscaler
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:07Z"
      message: approved in https://github.com/kubernetes/kubernetes/pull/63797
      reason: ApprovedAnnotation
      status: "True"
      type: KubernetesAPIApprovalPolicyConformant
    - lastTransitionTime: "2026-12-29T12:17:07Z"
      message: no conflicts found
      reason: NoConflicts
      status: "True"
      type: NamesAccepted
    - lastTransitionTime: "2026-12-29T12:17:07Z"
      message: the initial names have been accepted
      reason: InitialNamesAccepted
      status: "True"
      type: Established
    storedVersions:
    - v1
kind: List
metadata:
  resourceVersion: ""
---
apiVersion: v1
items:
- apiVersion: addonctl.dev/v1alpha1
  kind: Addon
  metadata:
    creationTimestamp: "2026-12-29T12:17:07Z"
    generation: 1
    managedFields:
    - apiVersion: addonctl.dev/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:enabled: {}
      manager: addonctl
      operation: Apply
      time: "2026-12-29T12:17:07Z"
    - apiVersion: addonctl.dev/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Reconciling"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Stalled"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:effective:
            .: {}
            f:enabled: {}
            f:namespace: {}
            f:values: {}
            f:version: {}
          f:kubernetesVersion: {}
          f:observedGeneration: {}
          f:phase: {}
          f:version: {}
      manager: addonctl
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:27Z"
    name: metrics-server
    resourceVersion: "386"
    uid: 64646124-69b6-4d74-af69-2b987d997761
  spec:
    enabled: true
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:27Z"
      message: every proof passed
      observedGeneration: 1
      reason: Proven
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T12:17:27Z"
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "False"
      type: Reconciling
    - lastTransitionTime: "2026-12-29T12:17:09Z"
      message: ""
      observedGeneration: 1
      reason: Ready
      status: "False"
      type: Stalled
    effective:
      enabled: true
      namespace: kube-system
      values: {}
      version: auto
    kubernetesVersion: 1.34.3
    observedGeneration: 1
    phase: Ready
    version: 0.8.1
- apiVersion: addonctl.dev/v1alpha1
  kind: Addon
  metadata:
    creationTimestamp: "2026-12-29T12:17:07Z"
    generation: 2
    managedFields:
    - apiVersion: addonctl.dev/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:enabled: {}
      manager: addonctl
      operation: Apply
      time: "2026-12-29T12:17:07Z"
    - apiVersion: addonctl.dev/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:values: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:28Z"
    - apiVersion: addonctl.dev/v1alpha1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions:
            .: {}
            k:{"type":"Ready"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Reconciling"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Stalled"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:observedGeneration: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:effective:
            .: {}
            f:enabled: {}
            f:namespace: {}
            f:values: {}
            f:version: {}
          f:findings: {}
          f:kubernetesVersion: {}
          f:observedGeneration: {}
          f:phase: {}
          f:version: {}
      manager: addonctl
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:30Z"
    name: vpa
    resourceVersion: "406"
    uid: f37da4dc-28cd-41ad-8cdd-cda7249d368a
  spec:
    enabled: true
    values:
      recommender:
        podAnnotations:
          token: s3cr3t
      webhook:
        timeoutSeconds: 7
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:27Z"
      message: every proof passed
      observedGeneration: 2
      reason: Proven
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T12:17:27Z"
      message: ""
      observedGeneration: 2
      reason: Ready
      status: "False"
      type: Reconciling
    - lastTransitionTime: "2026-12-29T12:17:13Z"
      message: ""
      observedGeneration: 2
      reason: Ready
      status: "False"
      type: Stalled
    effective:
      enabled: true
      namespace: kube-system
      values:
        recommender:
          podAnnotations:
            token: s3cr3t
        webhook:
          timeoutSeconds: 7
      version: auto
    findings:
    - code: EvictionsPaused
      message: evictions are paused, by admin since 2026-12-29T12:17:29Z
      object:
        kind: Addon
        name: vpa
      remedy: addonctl resume vpa
      severity: warning
    kubernetesVersion: 1.34.3
    observedGeneration: 2
    phase: Ready
    version: 1.6.0
kind: List
metadata:
  resourceVersion: ""
---
apiVersion: v1
items:
- apiVersion: v1
  data:
    record.json: '{"format":1,"writer":"0.1.0","accepted":{"enabled":true,"version":"auto","namespace":"kube-system"},"applied":{"spec":{"enabled":true,"version":"auto","namespace":"kube-system"},"version":"0.8.1","kubernetes":"1.34.3","reason":"enable
      metrics-server 0.8.1"},"proven":{"spec":{"enabled":true,"version":"auto","namespace":"kube-system"},"version":"0.8.1","kubernetes":"1.34.3"},"objects":[{"apiVersion":"v1","kind":"ServiceAccount","namespace":"kube-system","name":"metrics-server"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","name":"addonctl-metrics-server-reader"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","name":"addonctl-metrics-server-scraper"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","name":"addonctl-metrics-server-auth-delegator"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","name":"addonctl-metrics-server-scraper"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","namespace":"kube-system","name":"addonctl-metrics-server-auth-reader"},{"apiVersion":"v1","kind":"Service","namespace":"kube-system","name":"metrics-server"},{"apiVersion":"apps/v1","kind":"Deployment","namespace":"kube-system","name":"metrics-server"},{"apiVersion":"apiregistration.k8s.io/v1","kind":"APIService","name":"v1beta1.metrics.k8s.io"},{"apiVersion":"v1","kind":"Secret","namespace":"kube-system","name":"metrics-server-tls"}]}'
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-29T12:17:07Z"
    labels:
      addonctl.dev/addon: metrics-server
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:record.json: {}
        f:metadata:
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:27Z"
    name: addonctl-metrics-server
    namespace: kube-system
    resourceVersion: "384"
    uid: 0ff14a38-edce-4c00-b6f8-0ea9cec49ad7
- apiVersion: v1
  data:
    record.json: '{"format":1,"writer":"0.1.0","accepted":{"enabled":true,"version":"auto","namespace":"kube-system","values":{"recommender":{"podAnnotations":{"token":"s3cr3t"}},"webhook":{"timeoutSeconds":7}}},"applied":{"spec":{"enabled":true,"version":"auto","namespace":"kube-system","values":{"recommender":{"podAnnotations":{"token":"s3cr3t"}},"webhook":{"timeoutSeconds":7}}},"version":"1.6.0","kubernetes":"1.34.3","reason":"change
      webhook.timeoutSeconds"},"proven":{"spec":{"enabled":true,"version":"auto","namespace":"kube-system","values":{"recommender":{"podAnnotations":{"token":"s3cr3t"}},"webhook":{"timeoutSeconds":7}}},"version":"1.6.0","kubernetes":"1.34.3"},"objects":[{"apiVersion":"v1","kind":"ServiceAccount","namespace":"kube-system","name":"vpa-admission-controller"},{"apiVersion":"v1","kind":"ServiceAccount","namespace":"kube-system","name":"vpa-recommender"},{"apiVersion":"v1","kind":"ServiceAccount","namespace":"kube-system","name":"vpa-updater"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","name":"addonctl-vpa-admission-controller"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","name":"addonctl-vpa-evictions"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","name":"addonctl-vpa-recommender"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","name":"addonctl-vpa-updater"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","name":"addonctl-vpa-admission-controller"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","name":"addonctl-vpa-recommender"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","name":"addonctl-vpa-updater"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","namespace":"kube-system","name":"addonctl-vpa-admission-controller"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","namespace":"kube-system","name":"addonctl-vpa-recommender"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role","namespace":"kube-system","name":"addonctl-vpa-updater"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","namespace":"kube-system","name":"addonctl-vpa-admission-controller"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","namespace":"kube-system","name":"addonctl-vpa-recommender"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","namespace":"kube-system","name":"addonctl-vpa-updater"},{"apiVersion":"v1","kind":"Service","namespace":"kube-system","name":"vpa-webhook"},{"apiVersion":"apps/v1","kind":"Deployment","namespace":"kube-system","name":"vpa-admission-controller"},{"apiVersion":"apps/v1","kind":"Deployment","namespace":"kube-system","name":"vpa-recommender"},{"apiVersion":"apps/v1","kind":"Deployment","namespace":"kube-system","name":"vpa-updater"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"MutatingWebhookConfiguration","name":"vpa-webhook"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","name":"addonctl-vpa-evictions"},{"apiVersion":"v1","kind":"Secret","namespace":"kube-system","name":"vpa-tls-certs"}],"pause":{"evictions":true,"by":"admin","since":"2026-12-29T12:17:29Z"},"gateOpen":true,"crds":{"verticalpodautoscalercheckpoints.autoscaling.k8s.io":"af8186d4-8498-4632-a653-ed585e44ca04","verticalpodautoscalers.autoscaling.k8s.io":"d68c83e4-e800-404a-a53f-b534ee39146c"}}'
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-29T12:17:07Z"
    labels:
      addonctl.dev/addon: vpa
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:record.json: {}
        f:metadata:
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:30Z"
    name: addonctl-vpa
    namespace: kube-system
    resourceVersion: "402"
    uid: d429a669-368f-4a93-8d48-c159b0363480
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-metrics-server
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:08Z"
    labels:
      addonctl.dev/addon: metrics-server
      app.kubernetes.io/component: metrics-server
      app.kubernetes.io/instance: addonctl-metrics-server
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: metrics-server
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:08Z"
    name: metrics-server
    namespace: kube-system
    resourceVersion: "250"
    uid: 711a7394-8e7e-4e38-9c9b-ddfeb3dd2e10
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: admission-controller
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: vpa-admission-controller
    namespace: kube-system
    resourceVersion: "285"
    uid: 62cf31fb-2a53-4f7c-bb2e-093c189acf4b
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: recommender
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: vpa-recommender
    namespace: kube-system
    resourceVersion: "286"
    uid: 6a32d84c-f02d-46e3-84bf-feea9316d36a
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: updater
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: vpa-updater
    namespace: kube-system
    resourceVersion: "287"
    uid: e01f6600-dc86-4ed0-8839-d8bab9800721
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-metrics-server
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:08Z"
    labels:
      addonctl.dev/addon: metrics-server
      app.kubernetes.io/component: metrics-server
      app.kubernetes.io/instance: addonctl-metrics-server
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: metrics-server
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:spec:
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":443,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:08Z"
    name: metrics-server
    namespace: kube-system
    resourceVersion: "260"
    uid: 84b8f1a1-080f-463c-bdcc-26a0d5284f01
  spec:
    clusterIP: 198.18.87.251
    clusterIPs:
    - 198.18.87.251
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: https
    selector:
      k8s-app: metrics-server
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:10Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: admission-controller
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:spec:
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":443,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:10Z"
    name: vpa-webhook
    namespace: kube-system
    resourceVersion: "304"
    uid: 8b2bdf85-6f65-41c4-96df-25007e62108b
  spec:
    clusterIP: 198.18.177.177
    clusterIPs:
    - 198.18.177.177
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: https
    selector:
      app: vpa-admission-controller
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      meta.helm.sh/release-name: addonctl-metrics-server
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:08Z"
    generation: 1
    labels:
      addonctl.dev/addon: metrics-server
      app.kubernetes.io/component: metrics-server
      app.kubernetes.io/instance: addonctl-metrics-server
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: metrics-server
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:spec:
          f:progressDeadlineSeconds: {}
          f:replicas: {}
          f:revisionHistoryLimit: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              .: {}
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                .: {}
                f:addonctl.dev/certificate: {}
              f:labels:
                .: {}
                f:addonctl.dev/addon: {}
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/name: {}
                f:k8s-app: {}
            f:spec:
              f:containers:
                k:{"name":"metrics-server"}:
                  .: {}
                  f:args: {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:lifecycle:
                    .: {}
                    f:preStop:
                      .: {}
                      f:sleep:
                        .: {}
                        f:seconds: {}
                  f:livenessProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:ports:
                    .: {}
                    k:{"containerPort":10250,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:initialDelaySeconds: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:resources:
                    .: {}
                    f:requests:
                      .: {}
                      f:cpu: {}
                      f:memory: {}
                  f:securityContext:
                    .: {}
                    f:allowPrivilegeEscalation: {}
                    f:capabilities:
                      .: {}
                      f:drop: {}
                    f:readOnlyRootFilesystem: {}
                  f:startupProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    .: {}
                    k:{"mountPath":"/etc/tls-certs"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
              f:dnsPolicy: {}
              f:nodeSelector: {}
              f:priorityClassName: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext:
                .: {}
                f:runAsGroup: {}
                f:runAsNonRoot: {}
                f:runAsUser: {}
                f:seccompProfile:
                  .: {}
                  f:type: {}
              f:serviceAccount: {}
              f:serviceAccountName: {}
              f:terminationGracePeriodSeconds: {}
              f:topologySpreadConstraints:
                .: {}
                k:{"topologyKey":"kubernetes.io/hostname","whenUnsatisfiable":"ScheduleAnyway"}:
                  .: {}
                  f:labelSelector: {}
                  f:maxSkew: {}
                  f:topologyKey: {}
                  f:whenUnsatisfiable: {}
              f:volumes:
                .: {}
                k:{"name":"tls"}:
                  .: {}
                  f:name: {}
                  f:secret:
                    .: {}
                    f:defaultMode: {}
                    f:items: {}
                    f:secretName: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:08Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:27Z"
    name: metrics-server
    namespace: kube-system
    resourceVersion: "380"
    uid: f2109e7d-aa3d-4203-8e47-2254b81661ca
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        k8s-app: metrics-server
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          addonctl.dev/certificate: ebcc99280ec5fa3d
        labels:
          addonctl.dev/addon: metrics-server
          app.kubernetes.io/component: metrics-server
          app.kubernetes.io/instance: addonctl-metrics-server
          app.kubernetes.io/name: metrics-server
          k8s-app: metrics-server
      spec:
        containers:
        - args:
          - --kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname
          - --kubelet-use-node-status-port=true
          - --metric-resolution=15s
          - --secure-port=10250
          - --tls-cert-file=/etc/tls-certs/tls.crt
          - --tls-private-key-file=/etc/tls-certs/tls.key
          image: registry.k8s.io/metrics-server/metrics-server:v0.8.1
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /livez
              port: https
              scheme: HTTPS
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          name: metrics-server
          ports:
          - containerPort: 10250
            name: https
            protocol: TCP
          readinessProbe:
            failureThreshold: 10
            httpGet:
              path: /readyz
              port: https
              scheme: HTTPS
            initialDelaySeconds: 17
            periodSeconds: 2
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 100m
              memory: 200Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 300
            httpGet:
              path: /livez
              port: https
              scheme: HTTPS
            periodSeconds: 1
            successThreshold: 1
            timeoutSeconds: 5
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /etc/tls-certs
            name: tls
            readOnly: true
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/os: linux
        priorityClassName: system-cluster-critical
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          runAsGroup: 65534
          runAsNonRoot: true
          runAsUser: 65534
          seccompProfile:
            type: RuntimeDefault
        serviceAccount: metrics-server
        serviceAccountName: metrics-server
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              k8s-app: metrics-server
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        volumes:
        - name: tls
          secret:
            defaultMode: 420
            items:
            - key: tls.crt
              path: tls.crt
            - key: tls.key
              path: tls.key
            secretName: metrics-server-tls
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:27Z"
      lastUpdateTime: "2026-12-29T12:17:27Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-29T12:17:08Z"
      lastUpdateTime: "2026-12-29T12:17:27Z"
      message: ReplicaSet "metrics-server-bf86d96b9" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:10Z"
    generation: 1
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: admission-controller
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:spec:
          f:progressDeadlineSeconds: {}
          f:replicas: {}
          f:revisionHistoryLimit: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              .: {}
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                .: {}
                f:addonctl.dev/certificate: {}
              f:labels:
                .: {}
                f:addonctl.dev/addon: {}
                f:app: {}
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/name: {}
            f:spec:
              f:containers:
                k:{"name":"admission-controller"}:
                  .: {}
                  f:args: {}
                  f:env:
                    .: {}
                    k:{"name":"NAMESPACE"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        .: {}
                        f:fieldRef: {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:lifecycle:
                    .: {}
                    f:preStop:
                      .: {}
                      f:sleep:
                        .: {}
                        f:seconds: {}
                  f:livenessProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:ports:
                    .: {}
                    k:{"containerPort":8000,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                    k:{"containerPort":8944,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:tcpSocket:
                      .: {}
                      f:port: {}
                    f:timeoutSeconds: {}
                  f:resources:
                    .: {}
                    f:requests:
                      .: {}
                      f:cpu: {}
                      f:memory: {}
                  f:securityContext:
                    .: {}
                    f:allowPrivilegeEscalation: {}
                    f:capabilities:
                      .: {}
                      f:drop: {}
                    f:readOnlyRootFilesystem: {}
                  f:startupProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:tcpSocket:
                      .: {}
                      f:port: {}
                    f:timeoutSeconds: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
                  f:volumeMounts:
                    .: {}
                    k:{"mountPath":"/etc/tls-certs"}:
                      .: {}
                      f:mountPath: {}
                      f:name: {}
                      f:readOnly: {}
              f:dnsPolicy: {}
              f:nodeSelector: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext:
                .: {}
                f:runAsGroup: {}
                f:runAsNonRoot: {}
                f:runAsUser: {}
                f:seccompProfile:
                  .: {}
                  f:type: {}
              f:serviceAccount: {}
              f:serviceAccountName: {}
              f:terminationGracePeriodSeconds: {}
              f:topologySpreadConstraints:
                .: {}
                k:{"topologyKey":"kubernetes.io/hostname","whenUnsatisfiable":"ScheduleAnyway"}:
                  .: {}
                  f:labelSelector: {}
                  f:maxSkew: {}
                  f:topologyKey: {}
                  f:whenUnsatisfiable: {}
              f:volumes:
                .: {}
                k:{"name":"tls"}:
                  .: {}
                  f:name: {}
                  f:secret:
                    .: {}
                    f:defaultMode: {}
                    f:items: {}
                    f:secretName: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:10Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:12Z"
    name: vpa-admission-controller
    namespace: kube-system
    resourceVersion: "359"
    uid: 5aa1649b-89ee-4cb7-9e3d-e19065e9c138
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        app: vpa-admission-controller
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          addonctl.dev/certificate: 1ec016a5cd4a9f79
        labels:
          addonctl.dev/addon: vpa
          app: vpa-admission-controller
          app.kubernetes.io/component: admission-controller
          app.kubernetes.io/instance: addonctl-vpa
          app.kubernetes.io/name: vpa
      spec:
        containers:
        - args:
          - --port=8000
          - --register-webhook=false
          - --reload-cert=true
          - --tls-cert-file=/etc/tls-certs/tls.crt
          - --tls-private-key=/etc/tls-certs/tls.key
          env:
          - name: NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          image: registry.k8s.io/autoscaling/vpa-admission-controller:1.6.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            preStop:
              sleep:
                seconds: 5
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /health-check
              port: metrics
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          name: admission-controller
          ports:
          - containerPort: 8000
            name: https
            protocol: TCP
          - containerPort: 8944
            name: metrics
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 10
            successThreshold: 1
            tcpSocket:
              port: https
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 50m
              memory: 100Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 600
            periodSeconds: 1
            successThreshold: 1
            tcpSocket:
              port: https
            timeoutSeconds: 1
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - mountPath: /etc/tls-certs
            name: tls
            readOnly: true
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/os: linux
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          runAsGroup: 65534
          runAsNonRoot: true
          runAsUser: 65534
          seccompProfile:
            type: RuntimeDefault
        serviceAccount: vpa-admission-controller
        serviceAccountName: vpa-admission-controller
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: vpa-admission-controller
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        volumes:
        - name: tls
          secret:
            defaultMode: 420
            items:
            - key: tls.crt
              path: tls.crt
            - key: tls.key
              path: tls.key
            secretName: vpa-tls-certs
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:12Z"
      lastUpdateTime: "2026-12-29T12:17:12Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-29T12:17:10Z"
      lastUpdateTime: "2026-12-29T12:17:12Z"
      message: ReplicaSet "vpa-admission-controller-7b4bd4f954" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:10Z"
    generation: 1
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: recommender
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:spec:
          f:progressDeadlineSeconds: {}
          f:replicas: {}
          f:revisionHistoryLimit: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              .: {}
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                .: {}
                f:token: {}
              f:labels:
                .: {}
                f:addonctl.dev/addon: {}
                f:app: {}
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/name: {}
            f:spec:
              f:containers:
                k:{"name":"recommender"}:
                  .: {}
                  f:args: {}
                  f:env:
                    .: {}
                    k:{"name":"NAMESPACE"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        .: {}
                        f:fieldRef: {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:livenessProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:ports:
                    .: {}
                    k:{"containerPort":8942,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:resources:
                    .: {}
                    f:requests:
                      .: {}
                      f:cpu: {}
                      f:memory: {}
                  f:securityContext:
                    .: {}
                    f:allowPrivilegeEscalation: {}
                    f:capabilities:
                      .: {}
                      f:drop: {}
                    f:readOnlyRootFilesystem: {}
                  f:startupProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
              f:dnsPolicy: {}
              f:nodeSelector: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext:
                .: {}
                f:runAsGroup: {}
                f:runAsNonRoot: {}
                f:runAsUser: {}
                f:seccompProfile:
                  .: {}
                  f:type: {}
              f:serviceAccount: {}
              f:serviceAccountName: {}
              f:terminationGracePeriodSeconds: {}
              f:topologySpreadConstraints:
                .: {}
                k:{"topologyKey":"kubernetes.io/hostname","whenUnsatisfiable":"ScheduleAnyway"}:
                  .: {}
                  f:labelSelector: {}
                  f:maxSkew: {}
                  f:topologyKey: {}
                  f:whenUnsatisfiable: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:10Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:12Z"
    name: vpa-recommender
    namespace: kube-system
    resourceVersion: "355"
    uid: 6d6d3b40-5b63-4968-a0a0-a0482abf4e65
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        app: vpa-recommender
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
    template:
      metadata:
        annotations:
          token: s3cr3t
        labels:
          addonctl.dev/addon: vpa
          app: vpa-recommender
          app.kubernetes.io/component: recommender
          app.kubernetes.io/instance: addonctl-vpa
          app.kubernetes.io/name: vpa
      spec:
        containers:
        - args:
          - --leader-elect=false
          - --leader-elect-resource-name=vpa-recommender-lease
          - --leader-elect-resource-namespace=kube-system
          env:
          - name: NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          image: registry.k8s.io/autoscaling/vpa-recommender:1.6.0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /health-check
              port: metrics
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          name: recommender
          ports:
          - containerPort: 8942
            name: metrics
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /health-check
              port: metrics
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 50m
              memory: 200Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 600
            httpGet:
              path: /health-check
              port: metrics
              scheme: HTTP
            periodSeconds: 1
            successThreshold: 1
            timeoutSeconds: 1
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/os: linux
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          runAsGroup: 65534
          runAsNonRoot: true
          runAsUser: 65534
          seccompProfile:
            type: RuntimeDefault
        serviceAccount: vpa-recommender
        serviceAccountName: vpa-recommender
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: vpa-recommender
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:12Z"
      lastUpdateTime: "2026-12-29T12:17:12Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-29T12:17:10Z"
      lastUpdateTime: "2026-12-29T12:17:12Z"
      message: ReplicaSet "vpa-recommender-79856db4d9" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:10Z"
    generation: 1
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: updater
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:spec:
          f:progressDeadlineSeconds: {}
          f:replicas: {}
          f:revisionHistoryLimit: {}
          f:selector: {}
          f:strategy:
            f:type: {}
          f:template:
            f:metadata:
              f:labels:
                .: {}
                f:addonctl.dev/addon: {}
                f:app: {}
                f:app.kubernetes.io/component: {}
                f:app.kubernetes.io/instance: {}
                f:app.kubernetes.io/name: {}
            f:spec:
              f:containers:
                k:{"name":"updater"}:
                  .: {}
                  f:args: {}
                  f:env:
                    .: {}
                    k:{"name":"NAMESPACE"}:
                      .: {}
                      f:name: {}
                      f:valueFrom:
                        .: {}
                        f:fieldRef: {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:livenessProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:name: {}
                  f:ports:
                    .: {}
                    k:{"containerPort":8943,"protocol":"TCP"}:
                      .: {}
                      f:containerPort: {}
                      f:name: {}
                      f:protocol: {}
                  f:readinessProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:resources:
                    .: {}
                    f:requests:
                      .: {}
                      f:cpu: {}
                      f:memory: {}
                  f:securityContext:
                    .: {}
                    f:allowPrivilegeEscalation: {}
                    f:capabilities:
                      .: {}
                      f:drop: {}
                    f:readOnlyRootFilesystem: {}
                  f:startupProbe:
                    .: {}
                    f:failureThreshold: {}
                    f:httpGet:
                      .: {}
                      f:path: {}
                      f:port: {}
                      f:scheme: {}
                    f:periodSeconds: {}
                    f:successThreshold: {}
                    f:timeoutSeconds: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
              f:dnsPolicy: {}
              f:nodeSelector: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext:
                .: {}
                f:runAsGroup: {}
                f:runAsNonRoot: {}
                f:runAsUser: {}
                f:seccompProfile:
                  .: {}
                  f:type: {}
              f:serviceAccount: {}
              f:serviceAccountName: {}
              f:terminationGracePeriodSeconds: {}
              f:topologySpreadConstraints:
                .: {}
                k:{"topologyKey":"kubernetes.io/hostname","whenUnsatisfiable":"ScheduleAnyway"}:
                  .: {}
                  f:labelSelector: {}
                  f:maxSkew: {}
                  f:topologyKey: {}
                  f:whenUnsatisfiable: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:10Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:deployment.kubernetes.io/revision: {}
        f:status:
          f:availableReplicas: {}
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"Progressing"}:
              .: {}
              f:lastTransitionTime: {}
              f:lastUpdateTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:observedGeneration: {}
          f:readyReplicas: {}
          f:replicas: {}
          f:updatedReplicas: {}
      manager: kube-controller-manager
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:12Z"
    name: vpa-updater
    namespace: kube-system
    resourceVersion: "362"
    uid: 7590600f-e425-4f36-a554-9934689c0f05
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 2
    selector:
      matchLabels:
        app: vpa-updater
    strategy:
      type: Recreate
    template:
      metadata:
        labels:
          addonctl.dev/addon: vpa
          app: vpa-updater
          app.kubernetes.io/component: updater
          app.kubernetes.io/instance: addonctl-vpa
          app.kubernetes.io/name: vpa
      spec:
        containers:
        - args:
          - --leader-elect=false
          - --leader-elect-resource-name=vpa-updater
          - --leader-elect-resource-namespace=kube-system
          env:
          - name: NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          image: registry.k8s.io/autoscaling/vpa-updater:1.6.0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 6
            httpGet:
              path: /health-check
              port: metrics
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          name: updater
          ports:
          - containerPort: 8943
            name: metrics
            protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /health-check
              port: metrics
              scheme: HTTP
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 50m
              memory: 100Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 600
            httpGet:
              path: /health-check
              port: metrics
              scheme: HTTP
            periodSeconds: 1
            successThreshold: 1
            timeoutSeconds: 1
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: FallbackToLogsOnError
        dnsPolicy: ClusterFirst
        nodeSelector:
          kubernetes.io/os: linux
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext:
          runAsGroup: 65534
          runAsNonRoot: true
          runAsUser: 65534
          seccompProfile:
            type: RuntimeDefault
        serviceAccount: vpa-updater
        serviceAccountName: vpa-updater
        terminationGracePeriodSeconds: 30
        topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: vpa-updater
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:12Z"
      lastUpdateTime: "2026-12-29T12:17:12Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-29T12:17:10Z"
      lastUpdateTime: "2026-12-29T12:17:12Z"
      message: ReplicaSet "vpa-updater-698789dbb5" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: admission-controller
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:rules: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-admission-controller
    namespace: kube-system
    resourceVersion: "297"
    uid: e5f4f2e6-0fb6-4bf5-8d03-1aee086bea5f
  rules:
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - vpa-admission-controller
    resources:
    - leases
    verbs:
    - get
    - update
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: recommender
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:rules: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-recommender
    namespace: kube-system
    resourceVersion: "298"
    uid: a90dc7e1-d868-45f4-8136-329fd4042b14
  rules:
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - vpa-recommender-lease
    resources:
    - leases
    verbs:
    - get
    - update
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: updater
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:rules: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-updater
    namespace: kube-system
    resourceVersion: "299"
    uid: d5924694-6d56-4d2d-9924-164ba0d3b959
  rules:
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - vpa-updater
    resources:
    - leases
    verbs:
    - get
    - update
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - vpa-admission-controller
    resources:
    - leases
    verbs:
    - get
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-metrics-server
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:08Z"
    labels:
      addonctl.dev/addon: metrics-server
      app.kubernetes.io/component: metrics-server
      app.kubernetes.io/instance: addonctl-metrics-server
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: metrics-server
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:roleRef: {}
        f:subjects: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:08Z"
    name: addonctl-metrics-server-auth-reader
    namespace: kube-system
    resourceVersion: "257"
    uid: 2aee45c1-42bf-45e4-83d1-508020d9ac5e
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: extension-apiserver-authentication-reader
  subjects:
  - kind: ServiceAccount
    name: metrics-server
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:10Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: admission-controller
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:roleRef: {}
        f:subjects: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:10Z"
    name: addonctl-vpa-admission-controller
    namespace: kube-system
    resourceVersion: "300"
    uid: 75178ce0-fe00-46e6-aa5a-9f90d1668a69
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: addonctl-vpa-admission-controller
  subjects:
  - kind: ServiceAccount
    name: vpa-admission-controller
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:10Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: recommender
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:roleRef: {}
        f:subjects: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:10Z"
    name: addonctl-vpa-recommender
    namespace: kube-system
    resourceVersion: "301"
    uid: 6c0fe820-47f7-4cc8-930a-6fea56a5bad3
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: addonctl-vpa-recommender
  subjects:
  - kind: ServiceAccount
    name: vpa-recommender
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:10Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: updater
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:roleRef: {}
        f:subjects: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:10Z"
    name: addonctl-vpa-updater
    namespace: kube-system
    resourceVersion: "302"
    uid: 40cbe80f-6b1e-4a98-b65b-9fb968a432f8
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: addonctl-vpa-updater
  subjects:
  - kind: ServiceAccount
    name: vpa-updater
    namespace: kube-system
kind: List
metadata:
  resourceVersion: ""
---
apiVersion: v1
items:
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-metrics-server
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:08Z"
    labels:
      addonctl.dev/addon: metrics-server
      app.kubernetes.io/component: metrics-server
      app.kubernetes.io/instance: addonctl-metrics-server
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: metrics-server
      rbac.authorization.k8s.io/aggregate-to-admin: "true"
      rbac.authorization.k8s.io/aggregate-to-edit: "true"
      rbac.authorization.k8s.io/aggregate-to-view: "true"
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
            f:rbac.authorization.k8s.io/aggregate-to-admin: {}
            f:rbac.authorization.k8s.io/aggregate-to-edit: {}
            f:rbac.authorization.k8s.io/aggregate-to-view: {}
        f:rules: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:08Z"
    name: addonctl-metrics-server-reader
    resourceVersion: "252"
    uid: 93bac663-7638-4f66-b135-e8a2045a606f
  rules:
  - apiGroups:
    - metrics.k8s.io
    resources:
    - nodes
    - pods
    verbs:
    - get
    - list
    - watch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-metrics-server
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:08Z"
    labels:
      addonctl.dev/addon: metrics-server
      app.kubernetes.io/component: metrics-server
      app.kubernetes.io/instance: addonctl-metrics-server
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: metrics-server
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:rules: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:08Z"
    name: addonctl-metrics-server-scraper
    resourceVersion: "251"
    uid: f5b5f69f-f146-4cd6-bcfa-170c1a199f7b
  rules:
  - apiGroups:
    - ""
    resources:
    - nodes/metrics
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - nodes
    - pods
    verbs:
    - get
    - list
    - watch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: admission-controller
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:rules: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-admission-controller
    resourceVersion: "289"
    uid: 7a3bed02-b93e-42f1-ad67-36e79ee96080
  rules:
  - apiGroups:
    - autoscaling.k8s.io
    resources:
    - verticalpodautoscalers
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - pods
    - limitranges
    - replicationcontrollers
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - apps
    resources:
    - daemonsets
    - deployments
    - replicasets
    - statefulsets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - batch
    resources:
    - cronjobs
    - jobs
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - '*'
    resources:
    - '*/scale'
    verbs:
    - get
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: updater
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:rules: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-evictions
    resourceVersion: "290"
    uid: f9989743-44ee-407b-83d7-bd32d343e704
  rules:
  - apiGroups:
    - ""
    resources:
    - pods/eviction
    verbs:
    - create
  - apiGroups:
    - ""
    resources:
    - pods
    - pods/resize
    verbs:
    - patch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: recommender
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:rules: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-recommender
    resourceVersion: "291"
    uid: 99bd855d-6d06-4567-a2d2-3673cef26f7b
  rules:
  - apiGroups:
    - autoscaling.k8s.io
    resources:
    - verticalpodautoscalers
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - pods
    - limitranges
    - replicationcontrollers
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - apps
    resources:
    - daemonsets
    - deployments
    - replicasets
    - statefulsets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - batch
    resources:
    - cronjobs
    - jobs
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - '*'
    resources:
    - '*/scale'
    verbs:
    - get
  - apiGroups:
    - metrics.k8s.io
    resources:
    - pods
    verbs:
    - get
    - list
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - list
  - apiGroups:
    - autoscaling.k8s.io
    resources:
    - verticalpodautoscalers/status
    verbs:
    - patch
  - apiGroups:
    - autoscaling.k8s.io
    resources:
    - verticalpodautoscalercheckpoints
    verbs:
    - get
    - list
    - watch
    - create
    - patch
    - delete
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: updater
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:rules: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-updater
    resourceVersion: "292"
    uid: bcf5d987-aaf1-4ca1-949b-68b8e162bae1
  rules:
  - apiGroups:
    - autoscaling.k8s.io
    resources:
    - verticalpodautoscalers
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - pods
    - limitranges
    - replicationcontrollers
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - apps
    resources:
    - daemonsets
    - deployments
    - replicasets
    - statefulsets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - batch
    resources:
    - cronjobs
    - jobs
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - '*'
    resources:
    - '*/scale'
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
    - patch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-metrics-server
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:08Z"
    labels:
      addonctl.dev/addon: metrics-server
      app.kubernetes.io/component: metrics-server
      app.kubernetes.io/instance: addonctl-metrics-server
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: metrics-server
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:roleRef: {}
        f:subjects: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:08Z"
    name: addonctl-metrics-server-auth-delegator
    resourceVersion: "253"
    uid: 9bd55225-b332-4696-9edf-06bf11407764
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: system:auth-delegator
  subjects:
  - kind: ServiceAccount
    name: metrics-server
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-metrics-server
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:08Z"
    labels:
      addonctl.dev/addon: metrics-server
      app.kubernetes.io/component: metrics-server
      app.kubernetes.io/instance: addonctl-metrics-server
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: metrics-server
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:roleRef: {}
        f:subjects: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:08Z"
    name: addonctl-metrics-server-scraper
    resourceVersion: "254"
    uid: db03abb5-0353-4d24-85ce-fc1929422f49
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: addonctl-metrics-server-scraper
  subjects:
  - kind: ServiceAccount
    name: metrics-server
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: admission-controller
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:roleRef: {}
        f:subjects: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-admission-controller
    resourceVersion: "293"
    uid: 0d1aa09a-90dd-4c03-bcf0-4f628035699d
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: addonctl-vpa-admission-controller
  subjects:
  - kind: ServiceAccount
    name: vpa-admission-controller
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: recommender
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:roleRef: {}
        f:subjects: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-recommender
    resourceVersion: "294"
    uid: cda97c40-68ff-458b-8582-4012da069ebf
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: addonctl-vpa-recommender
  subjects:
  - kind: ServiceAccount
    name: vpa-recommender
    namespace: kube-system
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: updater
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: rbac.authorization.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:roleRef: {}
        f:subjects: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:09Z"
    name: addonctl-vpa-updater
    resourceVersion: "295"
    uid: ea761c52-5138-451a-a8f3-ff4961327aad
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: addonctl-vpa-updater
  subjects:
  - kind: ServiceAccount
    name: vpa-updater
    namespace: kube-system
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-vpa
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:03Z"
    generation: 3
    labels:
      addonctl.dev/addon: vpa
      app.kubernetes.io/component: admission-controller
      app.kubernetes.io/instance: addonctl-vpa
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: vpa
    managedFields:
    - apiVersion: admissionregistration.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:webhooks:
          .: {}
          k:{"name":"vpa.k8s.io"}:
            .: {}
            f:admissionReviewVersions: {}
            f:clientConfig:
              .: {}
              f:service:
                .: {}
                f:name: {}
                f:namespace: {}
                f:port: {}
            f:failurePolicy: {}
            f:matchPolicy: {}
            f:name: {}
            f:namespaceSelector: {}
            f:reinvocationPolicy: {}
            f:rules: {}
            f:sideEffects: {}
      manager: kubectl-create
      operation: Update
      time: "2026-12-29T12:17:03Z"
    - apiVersion: admissionregistration.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:webhooks:
          k:{"name":"vpa.k8s.io"}:
            f:clientConfig:
              f:caBundle: {}
            f:objectSelector: {}
            f:timeoutSeconds: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:29Z"
    name: vpa-webhook
    resourceVersion: "391"
    uid: ec98ebb1-189d-4548-ad9b-659f7047ea34
  webhooks:
  - admissionReviewVersions:
    - v1
    clientConfig:
      caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJoakNDQVN1Z0F3SUJBZ0lVVXA0WHZaTFY4TEpnRkpNeUMzTE0zTUZ4Z3Qwd0NnWUlLb1pJemowRUF3SXcKSHpFZE1Cc0dBMVVFQXhNVVlXUmtiMjVqZEd3Z1EwRWdUbFJXVkRKV1JUTXdIaGNOTWpZeE1qSTVNVEl3TnpBMgpXaGNOTXpZeE1qSTJNVEl4TnpBMldqQWZNUjB3R3dZRFZRUURFeFJoWkdSdmJtTjBiQ0JEUVNCT1ZGWlVNbFpGCk16QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJDaUVpUzBxVDFxWHZMU1NqakdNNlZUYTJWdUQKL1NKdElGSjdHRHR5YlloS2E3WE5VRXBpTXRud1hEd2pHcDFHUnNmcXFWd1NvMVVnc3hCRHhRcWZ1QkNqUlRCRApNQTRHQTFVZER3RUIvd1FFQXdJQ0JEQVNCZ05WSFJNQkFmOEVDREFHQVFIL0FnRUFNQjBHQTFVZERnUVdCQlNmCjdLVlBpOE00ZmVBYnU4VVhKaWxJQXgzVm1UQUtCZ2dxaGtqT1BRUURBZ05KQURCR0FpRUFzUlQyTzdGWnBpTW4KYzlMUGlkbkVoWXZHMkgzUGZ0dW9IdHlNZTBYUFgvZ0NJUURkTFZPakhvZHRMZVBrSkwrL2VDSVpIT282YWFtYgpTZjBEalZDY3JScklydz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
      service:
        name: vpa-webhook
        namespace: kube-system
        port: 443
    failurePolicy: Ignore
    matchPolicy: Equivalent
    name: vpa.k8s.io
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
      - key: addonctl.dev/addon
        operator: DoesNotExist
    reinvocationPolicy: Never
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - pods
      scope: '*'
    - apiGroups:
      - autoscaling.k8s.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - verticalpodautoscalers
      scope: '*'
    sideEffects: None
    timeoutSeconds: 7
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata:
    annotations:
      meta.helm.sh/release-name: addonctl-metrics-server
      meta.helm.sh/release-namespace: kube-system
    creationTimestamp: "2026-12-29T12:17:08Z"
    labels:
      addonctl.dev/addon: metrics-server
      app.kubernetes.io/component: metrics-server
      app.kubernetes.io/instance: addonctl-metrics-server
      app.kubernetes.io/managed-by: Helm
      app.kubernetes.io/name: metrics-server
    managedFields:
    - apiVersion: apiregistration.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:app.kubernetes.io/component: {}
            f:app.kubernetes.io/instance: {}
            f:app.kubernetes.io/managed-by: {}
            f:app.kubernetes.io/name: {}
        f:spec:
          f:caBundle: {}
          f:group: {}
          f:groupPriorityMinimum: {}
          f:service:
            .: {}
            f:name: {}
            f:namespace: {}
            f:port: {}
          f:version: {}
          f:versionPriority: {}
      manager: helm
      operation: Update
      time: "2026-12-29T12:17:08Z"
    - apiVersion: apiregistration.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"Available"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: kube-apiserver
      operation: Update
      subresource: status
      time: "2026-12-29T12:17:27Z"
    name: v1beta1.metrics.k8s.io
    resourceVersion: "381"
    uid: 22e56e20-e8c7-4d57-bb8b-459c221e3c63
  spec:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJoVENDQVN1Z0F3SUJBZ0lVTFdPM0NFUW9iR2Rvb0Q4cVRVRk4zalZCZlV3d0NnWUlLb1pJemowRUF3SXcKSHpFZE1Cc0dBMVVFQXhNVVlXUmtiMjVqZEd3Z1EwRWdRVUZFTjFRM1RGWXdIaGNOTWpZeE1qSTVNVEl3TnpBMgpXaGNOTXpZeE1qSTJNVEl4TnpBMldqQWZNUjB3R3dZRFZRUURFeFJoWkdSdmJtTjBiQ0JEUVNCQlFVUTNWRGRNClZqQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJOMWgwWG5yRlBiNE1zSjVpcFRxY3R0aWpNckYKYWp1TDdaK0cyT0pPWVcwdzFhQVBQSG5TQnBlL0ZGeGM0bW4xajRlU21ZVURFL0tBSGI5cE9OMkROVytqUlRCRApNQTRHQTFVZER3RUIvd1FFQXdJQ0JEQVNCZ05WSFJNQkFmOEVDREFHQVFIL0FnRUFNQjBHQTFVZERnUVdCQlF3Ci9wQ2lkQlV6U0g3SFQzU0tmNWVTa3NZdkVqQUtCZ2dxaGtqT1BRUURBZ05JQURCRkFpRUEwL29aVmR3NHdRNG4KSGJKWjJlaUhXT2NlbHdDaVJMUis1bVc3QlZOb1YxNENJQ1NOK2NYbXRXa0E5c295ZHFBY0o5a2x4MVlOaVVxMwp2bHBrcE9BQkpoMk0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    group: metrics.k8s.io
    groupPriorityMinimum: 100
    service:
      name: metrics-server
      namespace: kube-system
      port: 443
    version: v1beta1
    versionPriority: 100
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T12:17:27Z"
      message: all checks passed
      reason: Passed
      status: "True"
      type: Available
kind: List
metadata:
  resourceVersion: ""
---
apiVersion: v1
items:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt5OWVXK2p5Tm9IK2xXaS9IczdQU3h4VHp2Uy9HR0l3UkNidE1GbXFkdFhyOWdDbUdKcGd4Zjg2bnozcTZvQ0RGNFM5MHpQZTg2UlpxUlJ4eXkxUFBVc3YyZXA0bi92VXp2eDc1L3ViYy9MVXJlRUQ0bGZyaU8zZUNqODlkWmYzMys2ajlLMzdQN3BmKy9mb25WUi9vL241ekNyZk8vKzZaNmhtQzhQTlBQQURCYzA4MFQvL2tUOS9wbGxtQytEUjRabHdmMm5lMmovNUF1ZUQvMFNQNHAvRk80Nnlzc29TKytmN3YzVWRxQi8xeC9kSGZYNTYyZjYvdE45VWRybHByaC91bTk3KzllbmV6ZTAxeVVhZWVLWHRtZVhOdnE3bnU3WkxMZit1aUE5MForcHo5UlovNHZRdjh2WDJUYnkvUFZkOXRZTTVIUDh0ZmdjWlovdkd2cmRGWnM4aDVGZjNFVmxjZWY2NnpKNmkxeTc5RC9mZjdxMzgwaHYrOWt5K0VwK3ZOTE14azdUckxSUnh3VWFjdFAwWjgvZi9yYjJ0MUg5K1A5K3YzL0wxb2xkZnI5L29qOTl2M2VxNy9kUDMrOXRMNG5TNy9lZnZ0K3ZmYnZJVW56eEhmTGhSOTBzTGNxMUhhVWxhV05UWnZoNnZISDhkZXFYZm9HdjA1L1p4OC9zOS90L0lmcWllOGZCZjk5UUZPdi9RWDltaHArcEJ3bzlBRE0zdm45S054Qit1aS85SklkMjZSZjNULzl2dXdydHhkLyt4ODJTSkVzL2x6bEVwTWVMZGUrenhmWWx5QVV2MFN0ZjQxYTJLRlFlejJXV09Rc3M0ekd3RFJVNnFacGJqRkJJb3JKMUozSGdNRmJnaVdIdVZseGlHM3M0NWJtRFUzR1VMUXFVSk9xaHhRU0J5NnFoazZnSFNSUUtoeG5BYVpBckRxdFFraGhDWjhKQk41MEZuaWlzZ2NhRmtxam1GanNQUEFaU05zOVZEak9rSkQ2a2JIRVplT0p3aC9wMVVoWDZrM2srNWJtVnc5QTcxS2FUem9NWEVWSnV4UldXSVVPSGp3UExHTVRTQklUT1JJZHVOY3BzVXowY2Y4Y2JQc3EyYnliMXdxZmw3OU1xQytZYXQvZU1JUVdNT1JwelpSdURkQnB4RWpEMnBTU3EwQkYxQ3Bob3JDR1VKdDdXUlhQaXBhOU84alh3RXFId2pPWC9JMFZjNGliRFVwcDRtV1dxRU5GU0VpRWxUV1RvSkNxYWF5Rk45STBqNmdjWDAwa2ZTS0pRQVkyRExxT0VycWpIMDJqMFk4clNRend1all1QkFYSW5XUVpTb213ZGc5NDYwWUFDWmtoSjBhaEU0L2ZaSW5CTmZldUp5MkFhY1Y5Ulg2NjREeTFtR1Vpci9jYXBPTVl5OWpSWVBFWVNMN3ZtWkxtYlBTdXJrM0VQMytiNTczNUZCUURUalI3eUFmcjk5WWMwSGdkT3FwY1dtY3RHbWlBYXd3MWFLOEFnbWo4R21xZ1hqc1psRHJPUDNZcmJlQVlkQVZOR2EzNlFSRkE0akVDNTFTN3dtREJIUE9FeFE5b1I1NEU3a1hPMGRvakhac1p5UFh1Mk5oSlAxc1ZuQzB4M2tNQU4wRWFSeFF4THh4aHVwc21BZGd3WnVwRVVUTTJHVHFQWVJmdzZtUVd2S3dyeHlvdkxERGNTL3hpODhWemhzQjUwTVcyVW5TTkNhaUhDZzhlUElxQkp3YkV2bUVpaXZwZjRzQURHWXlCUHVOQk4xY09MTnRwamVrU2pnRHdIY2pkVktJbFhkNVlwSTU3cjBHNS9BQnI2blFYU2hJd0xpUHJLTnVqUXFjZm1Kbm9LekZDMEVaM1JldkFEWjhaVEExTXJJb2tQRTl1VTBkaWErZVRTWkJkNGlFNDZWeUZlOFBsUk5JMGtQQzgwVGpSK2llZHcvNFNlYWlMeEVweEdlU0pGbzh4bDlVamkxUmdZU3U0WVFvRmt3UkdGYmgrb3JkQVRoL21MeG4yVlJEcjArZEh1UlJ0bG5qaGM0TDRUbC9CV3ZaYkthcDVqbWhBZWhVNHk3OUJSM3dBZTArRDZHcWJjRm96M29aWG9oVnZWNjVnSU1SQ0hHNHRWaTJtaVFpOGFoa0JVdDg0cVEzUVBwcW04ZGRqNVpzNkVvWnZPTjR0RUtBbXQ4OUNkakRZMnF5T2Uyd0JUaFc0MXlKMXF1TEVNR3I1R2lEYWpqWnNNdHg0L2VDWjZiZkNLN3VFNUpNTE81UWRyRC9GVU1vQ2VxQittQ2R4T0diZ2h1a3VwMjZqMWc5YTJwUUZqRHkxVGdkTjRFRHJHOGtpRGlaZDdZaEJNa2N5YTNOWko5STNIdnp2V3JpNzdnbmdIOCs0WlRhL0pxTENSeEdGa0ovcks0NzJESkpMeFlCMG9OblIrRERSelRuU3RPUXNjVEw5ZC9jeHc1NGx3NnlSQzRTQzlqdTZaeXM0eUZLVFRpVTZkek9wbmhZMlREQ25MVkhPSEdSeHUwRmNsTU5VUWlBSmxhYzFhMDlBVGhkZ3kxZkExeUlKNnZQVzhCNXQyYlJxWmErbUpudE1Qcmlpc1dqa1RPOWNXaEZjNityQWppMGMrbFk1eitvTDZhT1RITmdZclo2TEg3L0lxbG9OQmp2UTUwbDBLWC9mQmp3TEw1SGJUcEtTUnJuUVNiQzgydHZGMTZ4akN4akk4Q0hnNjhoY1owWmYxTy8zNU5mMGMyeVQzMWExaENLWERqelpJSHpoSW5rVEVVeU9xb1ZNemg1WTN6bWpYWDdmbUdjc1liQnhXRGZINnAzMTZlT0lRV0FaZDFIcDBnM1FXTUFhVTlEenY2WjIyenhOOTBOcFdORjdNUDhyS1liRXNVRTZGN0R2R0RLd3R3cFhOYzVGUCtDZjBqRDNDQnlHeGtjdkF3dk9GRzFDMXZMMlJCREl2UytNd3Y3Z3NoMnhlSVlueUZsODNaZGpqRFdOK2cyMUJ1azVGK2k2U2VKcklxd2dOWk10c1k3aDVqYmpLU29UVk5CRm9Ud3kzYmdLL0VIbytidXhEU1BRR2ErMzVwTXlkcEpaalpGZHFucTdIR0x5WnRJYm1QbS9teGFMbjlNSWw5NTZkaVg3d1JMMWFKc01DTEpzeGVVZ0hkWFh0Wlg3dHlKWVVJWDVCNnlKdkhWSFhnR0hoOWJWTUxsZFplZXVab3kvU1JJNHNZN2F4VEoyeXhXRmxtem5oaFdpd2ZwMWcva1hydkVaclgrdkJIRVNqVFZkSG9EN3dXTTEzNWtIdU5iYmhWT1l4THlEZUJxS2VXS1plZUh6ZEI5SHhCOCtRZndCRG9keEQ5aUx4bzFJU2F4b0xDblJUa0Z1TXpsbU1zdldNQVZYemNFLy9kM2l2bGEzdUhHN1Q4VjNkYzFrWDgvRTRzSmpoeGhPRjNFbjBTbVpuQVVqMklXQm5nWlhHcmQ2dE1TNzBKMnBsTFlVS3NMTUM0NlZ4dmxoUWp4dHBEQ21FbVYzbWE2dXptM1plSm1vR1dveU9aR0xJT2xGY1NCTmt4NFBnUlJ3aUxQUG9UZVJ3YnNxcFczRzVFMkZaZWlHWVR6KzhOTHAvSWtPUTZnZGd6QXVFVzIxRHlSQUdjQ2V6QUJnQ2tzdkVFWVZVbXFpWmhleUhxV0RNN2hqQ1FCSUhXNC9uRGdEYmxhOEVHNHNLN1NiTEZsOWZselZRV0laMzZPRFlVdUpWM0pkYmpiNTh3N3BBMzgyWjRjN1hScHRtN2tjYks0ZE80a0dKVjlmQWpBdUpWd25PMWRDN28wMHp6Mm5TbzBNUG01RzF3SDFWd0VRMlFZRVNMNzlKMFNpYWFsSWdpeVgwZTNnTzhUN3lpWlFwTU9OQTVnY0lrOUV1bzhjU3IvYnNWcXNiRXlGMytGSFd4V1p1OVFqZGlsc1IzVHNQckdRWnVJeE92VVlqaUd5TXpBOTJscWxtOWR5Q0Y5R0RDSzlOMDNhdEFwbklEOEpzMTJ4Y2JkT3N3SnZBSFZqQ2c4VExoeHJQUlVkNm5kZ2FYbjJUbnJPaE5GRndudzNkNi80Q3VmYWgrcGlZeUR6cUM5a1lpUSt4dnRETVdTQWxFSytGYmN3N2ZjYjFHRWZ0V3Boa3pURXZ5V0xOR3cxTitUQjNFcVh3REJXdEQ4SktKZEs1clY4U2plTGFsOGxQeG5VWk54RTdSVGxVZm5DWXgyTi83OWt3RGZtYkF3cjVQc0NVRUMrRmJ1SWRwaEVuSTN0bUdTVnM3SlhMWUwyRjdGYzcxcHFPTjlnZ3JBc2ErME53ZlNKc0FMTnMxdUNFMTdtTHRLbjdpMnJiamYxU0xWVzJUZzhUamJZdkViZEVZOGFZMU5oREQrc2tqdmpzL0R3eitCanBKVVRIQ2hoQzdGYWpXT2JSM0VaSFg3V2xOL0toaHBYRWh5MnQzR29VeVh6UVcvc1g0c2VIdGpGQVBuUXM4MUxMVnkvbi9Oak1kZGp6YlNQRVQvMTNMNjk5VnRaMmVHTXhleHFJRjMzcHJueVdVMDAvZk5OMHBKc2FIZEhucjQvOUhrUlh6b2s0NUhPbFFPdGpiK1FQb3ZWczlIZ0grNmR1aGZTNGtpSDhBbmprZzJHZGluNVRNanZMcHp4WDY0YVF4akdGcU9hNVJFOXRVNkhjTk03cjlhSXN3MjM2YUhIVmkvWVl2RVREbzB5SWVtSWJneDd2MU9QcjhhQXN3aEpoV0t3YitFRTlMNFNGRVE4THRET1pCMENFSzY4amJ6S3lMUXhFT21kUXYzZEFOZ3Roc2M1NEVYOGVjUjh2VjhEd2NwZFZLMTlyTVVoMDlJTVZHaVMxSDF4MS9IZGVSVHA4NnpLUWN0aW1QN1VlNTZCL3I0OHpUblR6VjZLRHUyT3Y5ZkdMMXAyYkdnS3NzMFp4VFM5azg5TlRET01pZnpYUjQybUtuaisrZjlTVjdSaGoyL0NneS9iMWQ5MFBtZ3Rleno2dEJ1UmFqd2VKUGEzSDlFWGlaWVIvWWpmUmR3NnI1SjQ0ckxCTlEzaXM5ZzFJSDl6d2JaRmpySVI0SE9ITFJsK2l2d2xlT2M0VmlEQUZwb0w5ajNucnI5SmRqQnJ4Q2VHWjVVUXZISUhiT2lKYytZdkduMjk0ZkxEempIMnhGSWVGYlNpbmF4TnBCbmgxV0hYdUpzanVEYWlQWWxXdXFZZE9xdWJlSk1aeEplUWZrSGlVVkVnaTJMb1JrVGZMeEhid1kzMmNDclJsRENqYlZBY25XSVYyRWtnMVdNVTJGRXJpcFVoNkhnZFNRa1hTc3dDbkMyVC9DdnozckJwRkMwMEtac2FTa1hoNUlrV2pQVmpFZ1FUbjVQNUNDaVE0cXY5ZUJsSzhyUDhPdWp4K3NNMmN5T0R6K0J3TGlmc2M4WThVbHpuQ01Bc2pqbEJmdG9iYVZ2RzFwWWl2Q1hZZCt6cnltWkw3eVRMNHBuR2xaK3phMzdQRnFHcDkzRXUyZXFKdmNHeVZmMnpmdVJhM0lNL09MOFhCbkxsRzI1WkdmekcxTEQ3NkxWalBscDZ4VHlRK3BOd0Vsa3RXVDBBQ0h4djZTL3hqTHZGaDJoOEx1ZmVpdmM4cnB6Z2Q4WmpENnBYRjZJMWRENTJKc3BVbWFtZ3orcUhCMXcxdWRrMGR1cXg2bVBKRUI3ZDhPNWwxc0xTWGU4a3k4QmhoZ1B4NFNSd0hqamhrZ1NrRmpnaEwyN3pCTDAxbDZESkQyazBVMk1iTDZyZ25ZQ0FEakVkTVU2Si9SNUdiNkh1RWZiM0pMR3BpNmxLeXp4MEQ4YXQwcHFkYmZERlJjaUJpZkJFNnhwQjJVdlZRNjIxaWc4M1pwa3VqZnB5aHhlTVlzMDM1VVd3Wk5QYkhhbDE4YlBNRUk3K0RVZXQzNWtlOGVCbW5ab0RSa1M1TmJSTkFKeHJGTGdOamhEVmEzQ29LNWFuLzk1UFl0UmxMZmh6L1pmemE0UFZtYldxNjVqK0RaeHZhbmVHaHJnODllUStIM0xxMkRjMzZNbTZsRU9jN01GOFIyaDdmNCtVU0dQVFdUZVBvVkYvUGVCeWJ2amkvam00bTd5WDdyV1hPbWI1K3dUNVdpT2IwSW5xbzM4akhjZExSYnJvYUlWbEgvYlRqUS9yMG5FWWd0STFkOERMaEt0c1lVQ0FhUmJJNTI2RC9IVU12TVFiZ0EraFdjV0NiczhBekJqR1NSMHZqU21CNElXNTdVU0E1aWFVSjNIcjR1ckNSZVAyd01PTGYwUHBNVTZJTGFyb2UrV3ZTN1NORVdBYjZZNUNqK1VpUXhQcW5rRnAzMTlpdEJnMDlyL3B6bC9YcFVRZmh0UlJwNkdJN1FHUmV4cnBISi9xamVRNzVyS1pBSTl2ZHpWMWM4REVLMjZCemp5Y1lwK2JsRGRGWmFsLzJNZllpYlpKeEVQN3Y2S0ZXRHZ2NFJkcEowZG5hcDBpZUw4ZGllN2I0MkQ1L2twdTRJbDg5L212bmR5R3ZjYUtiYkZFNGFJdytPTXBLbDRhTmozRGt3ZmQ5Lys2N2p6ZzNLWnV6WEJMaFFSS0Z5R0VCbE9wY1prMS9mUCsxYXZOWURkNXY1bzR3VFdVWjhBQTBjcSsySzVIRXp6ZXVLR0RjMXZneHgvZEdjZjFjL2w0TXVjVUh3bGRpdDRrdXVERC90cjBQWThQRWZuVnNHbzdwY2NjMkR3UWpIdk40NmduUHR2ekMyaVJPMHF3TG9kbGsxc2I1Njk4a3pqaFJ0OFFIcnZIRlIzR0M0THFQMU1VT1MwWmZlYVpjOHhYMm1TaGd5cVZ0REVnc05hYWh5eW9oWVBTNXcreHppNDIvU0dNUU91SStzZ3hscll2RG1jTjRod1V6RU54VTNycEJmZ0NHUXJzSnBQeGxtL01tc1Z0amovaGc3aWFRc1kwOUJJd3V1SXdTT21pZFNZdzZzWXo5QVdBYXlkQXkxRzlPc2g4c2srSFdRM3BJMUErK3FWREFvTDVJRTdYeWpDV2kwOG95dWRCS1lHR2JhZzdNTmc4UXU4bHc5eHB4em55NW41blhzSlFnUThjWU1qaEdtY3BiQitmeTZkRGxkNEZ0UEFhTnoxN25qeWprbitKWXY4bFJOby96d3FGWFk2aTV6c25JcHJzcFFMek9PcXhlZ0hvY3RWOTdjS3IyZXVFd3d6WEN2VGF6RE1CRXprRjZDNTdpS2crdFp4ZlBmeEJQN1BNTFRFaCtZaFRiV0MrRUJmSmxrVjIwVEhWbGQvSkZVakxZQWxGZjREZ3lxMjdkU0Fxa2s1d1MrWDJTbjRsT1kyUkl4Z2NwYU9PV0NLTmp2c0J5ZVJvRDZieUhkT28xVEVQaUg3V1AxOGk0Wnd4cWJGKzMyWWx0ZHYzQ2ozUkd4OGM5eGhxUjM5bGlOMzFEOU1uOEdHczl6Uk0wZG5DaVFFTDNNbmNTVlhhclVlUVl3cTRUK3p1bDEyVWJNSkZwSjFtZXh6L1Ara0c4TnNyNjQ0K0RGN0x1bWMzQURSZ1BrLzY5MnYvcTBiaUxaK1VEOG9HQkp1VXZWK091RjJqeUFSMWNwRk9ZNWZXWTdwRzN6KzczN0J5ZUU4YmdwV1dPb281UC93RXR6M3ovN2pxY3hhU3Y1UXV2eGRHa0NiY0ZQRWNCZzk0aFBRYzBqblpKRGhIcitxNHVidkxjU0FjNlZSdVhyWDBTN25DVXc4dTViMnlyV2FUTDRiTWpDZ2VYcXZIUVNSenRocnozem1IbS9SamFzUjdwTEwvUjVDczZkTG1OZjgxWk56N1E1dXFSSER1R1hnRkcvK1lsZXVXaE9Zbkw0T1g0M3NZVmgvRkNGQ0pnN0E5OUhFL2lHUy9hTlJ4MktTY09Lb2VoY2I3NFJSc2hIaTZBb1ZBT2V5M25YNzkvYnV2Yk9YUjVwb2svdFhtZFN6cnpocHoyRWVjaTJkb2RkUnoyaFI1N3ZDdE5CTnBoMWNZbW9IdGZib2dsWDlOSDc4aUJzZ01HR2FmTDZKV1h3QlZZQ2l1THdmN1dhemVQMmNPYUV3VmFyRjRoUER6SE1xQS9lczlaM2FkTU83RndXQ1RERGJiOXoxbmdUV1FhMUhMdnB2cG1iaW82NnU4MUdqSEtZbmxRUnIxN0V6Y1owdTV6RmlpckpUMDd6T3QyRldneHVLNWw3aVpEWFBlSDE1UG9Fc28zT1RSV0RmazF0a0ZEdGVHcFVSZmpkOVl4Q2JjdXE3NENVMlVkVmw0M2EyaUx3NE0zSGtBUDE5b1ZYYXdTTzZuU3dWRks0U0U4WThvaXJwM0NkUUdoNUxBS3RVaDA2a0krNEFRN0RuQ2Q0UlEyc2xuSHRuV09kc1Q5QWhoS0JUcitEb2wvNm5NY3MyVDBsWnZvRi9EcTQrVjFQcW5KT09xRHdjNU40TGJHZTRWbEtvZTZ2cWtYWDBlNHhUYUc5WHJ2UTVkVlhyczV4eXU2NjB1Zmw2K1B6VW1HTWRBVjZJajZ5aE9IVmMxem5iVTZ4VEw5OGIyMHNhWUxOVEE0RnlVWHRqR2dmVjRpZFcwTnZkNm5EZVV3ZStnbUJOOGU4Yis2ZFVTOWFtUy96dCszT2IxM2FuOHU2NU5FU0JCT3hMNWxxMGNBd3YwSTE5L29QNUJ4dWVLd2NCaHZzR1JKemd6SnBzdXF5RWZiZUpNcitxZzdYNWJiT3VJdzlYVmw1eVo2Q01iSUIxQW9GL21UT0g3V3oxODRwSjR4YStKL2ppRThMcGtTZXBVVXpMUlI1SW5EbmNQc3Q0Q0ZVMkRpK08rRmVqY3Nod1RuUmFQSVkwTG9RSVJGQk1vMmxjUTJoTWdSa2QyUkZ4WVRRakRSQzdBVU5yN3BoZjRsUElNeHltQ0xmZm5XZjM0TXBMckdhWG0wRDlITEJUelM5emN2dnlmeFlSMTNQOGZkTWovbzJQcjRIVjJNK3FTdXlPL29nemhNRjZQSVcwZmNiejJjNThQK3pCclpkN2ZpWUYxVGpXc01iRU1KYS84R1ljSnVQWEFvaVFQb1ZSekNEWFY5QllrYk9jbFhJcHNhaCt4Qjd2QmM2RVNJUithQnd3eGdYU3RWV2dncm9IRXcxQzB4WlRUZTNFazgzUldSclR6Tjl3bTR2cFhFYzlRY0lKd3BEdU01MHV2TGpxeEVUYndaVnNCUXh4N09xM2d0ajlqR0lOVU1iK093TWdSakZmbTBHMERwajhpL0pYVkdPQTZPK1hlYXRqSVFnZ1ROSFZMK3hSeGozSXVCTzRhd0JqcWVOOEU5Q0hNYzI4b2FXK0F4dzhxdVJobkdmYndhNHZwWEpEY3NyaC9mZUh5bmJpVEZ1ZWJjWWdSY0EveWlOWDFpT2FTQTRRMnczWnVvQTFkY2ZwR0VNM3JpbUliRDdERU5kSk5EMktlMWxVaEdkV01RZWtpbVJTeGJuWG94dFVTNEZkbHRCOG5HUWlEWWVrSnFyV2FURXgrcGJtL0pJcnozWGp0Y3Y1MmVyM1V0VDFKQ1lISUhTUndIYVAwN3ZCc1FHNzhqZFQ5allhN2grTGZNQUZQQ01UTnBndVNVMndGakhsaU1VRGk0aG8vTFBmNHgwSEZlbStRSDNZckxMQk5BcEMra2laSUJZMS9nWE1sRUtaQU0xVGJoSnI4ZTZLalBVWStYa1cvak1ucUo1SERPREVzWDE5eVBvbThyYWo5ZHpYYlQxYWljOFZLbnhsallXWWFjT3lLa2JNUUxNYlpuYlIzZ0ZBTG9wa3FPN1F6R3R2c2NKUHJLTjVRQ0xIQXNDK250QmRLN3pYcTd6QjRDYy9UbDZKc2pIRFhjZ01uc2kvUzh2TEhPZHh4WXFSN2plSHhkajJVWmU5WXk0VUVTOXhENVFsZ2ZFSDhwZGFwZFc3UHJhMFN2MUxvcFJ6NlJ3ODREYkY4bThVWWFEemVncTZPSVRrRTRHdmtBS1ZrUHJrSVl3bUp2cXFXa0FZNERkL05WdmZndWRaSlgyaUhmMkRKbnVmUThKdTlFVkRrOXI4SGMxZGh2NjYzR0w5aG5mYzZDcFRpTVZSRWUzRlFuL2x4Yzl6L0tyL3F2anFGVGxvRmtkUncxT3Q5bE9XaVJlR1JwbWFIdUpBSmpHUkQ1SkdodGd4bTI4ZnJHRnZYUW1haVpyeU0vUkdlUUhVTGphL0xZcnhISE9STXY5RTJGdzNaaFIvQjZpNjJPZW9DeW1IRFcxQ09mNG95dUgvVnhQZmdmZjl6LzY5T0ZMVDkySGhYK2VodTUvdWZLVGpyYmZpeVR5M1hrTmpNUWw5cjNTTnE0SXZOYlNkaWFZN0oxQjhFazhteFQzaExoMUpHcFZyYWhIS1ptRStiRFlUSUVWVCs0MzVSZlNzRVV5b2lVb2Nzc3lWYUF1b3l6VHZrZVhGRmZFZlY4VG5KY3Ftc0lPK1Rhb1BHN0NWeTVGZDJvTGl5K0RpczNwYVlFSGpBMWxCWkR5cHR3aDJuOXpHczBvcFRuR1ZKWG9adDQwQk80clp2T2U4KzV5WkJ5a012MG5BWDZXSm0vemJOeXFsRXZwN1JIdjl1eW1CcnVUcFBpc2Q0aXdNem1lVk9HeXkzSGNJSEdheHNLUktKMXhTWHRsZDYzOEp5b3VZakFxdTRXQlVSbkdub1RPYmZZV1VsY1VaeU9qSWpiS1FWU2F1MnRSS2VzeFhoenBOMnhUT2VNL3FKWE9heStlNDI0NDdvMmM4SWkwYXJTTDlLa2JSdXRRWXJkVCtIbzhpd011TEVObW5hUUdDNUdPNlJLdllaKzhQamNhelRhejU1SGFPMVcwbGgvSkdZY1VyM3RhU1Njd3lLWGk2Uk4wRFVGa25DU3dIdkdJSGJFWlJOR1dtRmVTOGxXT0dBSWxTTkM2RVpjam1DNVpld0xtWjBSOTFwN1JHTkgxN0ZyRG5SbGJadmNjaUVvU0lYbElJMi9TQ0tDSmdyc3VmdUxtdGVhc21qeGZCMjZaYzExS2ZtSmEvZGV1WEp0aHNSaDVTR1gvbmwrdUs0dXlNN094RS9MRTNWQm9reGZmMGhvV1V5QVVBNkp2aUhVaVVSQ0ZEWjRkd2tES0dBOFl1dGlNUUd5U29XdllWRWhGdWw1dkp1dGxydHB4SDJySzVPSngwOTJyelJlZnhOMXc5NktJK3IxcmdDMHZCSTk0L3VWYlBJRWl4NUdnTVM2QkJ1OUV5MUM5L3JaeDVBQ3ByeXhUSG5RakVkNm51TXh2aERQNWZqK1NaVGlSWXU3bFlCdHhyb1RSVGhEbmNBY3QyUEVWVFdMMFVtMUtzbGFTL1ZZTFlaRXR5UlJodTM0YXUvNEpEcFNTQk1GcVdkNFRxOTk3cklxZEZLeWM5Rk5sciszRVdZeWxnSlhiSXBLNWpEREE5RFFQSWFVTFNLeHYxWTVlNndLN2xXZGtDd1luSnE0WFdRT0tJZEdxZ3lodmxHTVdZK1BqeXFtb2l0Z0tsdG5vbU5WaDlUTWJLRWZKS3ltNVhZT1V4UHZmSU51S2tQQTB5RVFWZlRlWVdvaTVJMnJOQ1BOR0pDMU5QYnlrdDhML2tSRjNtM29qT0Y4T3U1N3RzZEtWNXAybVdWSlBDdjY0SWtDNVptemtvd1RxVG9jY1lxdzJLVnE0VmIwQ3BneU5UVkFUanhoYVF0TWRUVmxqL2ZjYWtnNWs5bkdZbVVLZTlIaS9vREdYOHRLYVRQNjRKYjNjVllwNmxjTGRuaXJwWTFtRE9wTW9iNWNDUDJJNlVuR3RxbXM3ODcvcUtZMEd2V0x6Qy9scGpwOGIrM1JuRWkwVkNZNzlCS0ZjaENpWkJXNjNTRXJJdE90NWlCQmlFNkZyeFYzQUFiU0ZYcmxpVEJCQ0pORUhqQnl4cEhDYnAveWNWZkNCendtNDB3VldUT2lqb0VoeElqMmVOZFFoMS9JZXB4N0txU2FDOHNOTXRVUjJSMm5ROEMzbm52YlJqT1B1ajhzOHlleStBNi9xSWpHemIyZG0wQUcwV1pxbE5EWGFCeEp4ZEZqUkY5ZVJzK1dMalBJcHdhaTVid2tQRkhmNzZ5SDFhdEEvUGRCTHpMdmhrY1IzQmppYW9BajM0NGl3T3kzVmlJVVVoUUhVbnFFWmxKMGpGNjE4T3dxSElrN0dROWtpeERjUWJ5MXA1R3VJMlpheFgzWHZJaGdRYk56SFVkWFNSWDJJNmw2MStnbUkxN2JxYjVkUWJLSGRQZTFlVGU2YW1vcUE2eHJUeXNyKzNLNGtuajVTclFYNlp5bURYclY3SjZhR3AzeHZ5T1hUVlU1NnVzc212MVJwYmFJZHgzMFpLM05TRVZIT3lqeGNxMUhwTTR1RGZtNEM0WlU1U1NlcVVDQTVCVlhuNkIxN083Q09hM2E3dGlBWS9YUTVjelRjZGRRYkpFZFBVM21DVWZ1WHJSUjFNRFNxWWtyVEFxUDdOQ0xPclNxSTNZcWRFeXVRRElvaVVyb1JOek9NdVZEZlJJQjNVQndTUnh1bkVtTWQyOVpoaHBqYnhqdjZpZlZuQUJuSkUrd2lEaXNiTVBMblFqTEp1VlFPQ0lVU0N0cE4zdTJrTzZ2WnMralhWL25LU3MzRVhaQWJ5TURoRy93RHU0UVI0OFd4akMyRFRBNG94dXZJbjVLRVUrLzhSenRKUEJSTmJtdHhRUTUyU25RL3U2TURWZmVsNVlaQkxObWQzTGYwKzY2SEsyN01XOTIwdDNzV2FzcmduTXVldk9oaTl5azdxN0pzUXBkY2IvMURScnByVnQzT3NaV2RlcjZIU040emM1RkorMWh0RGJhY2N3cXlOQkxJQjZiSnNJRHJwWmZrc3JaMTJoVWRTcEFMcmxiWjlHK2VseTlIY096NkppOSs4bG9RR3hWM2FoMm0zRm8rYmhwNTUweDFsbHB0Q2JYZGhJak42VGRvWVAwNlRGcXhZK0NxZGJ1ckR5M0YyMG1jUFRST0dxOTFIRkw2OTBDaUdhTkxwUGFYUUxTY1FjS0w1TWRNTkZSMWp2dSsvYkNOWXhyTE1ORmNvUjA3OFlUTGVUS2ttcnFtT3l1bWNiQ3poVmFkN1ErRGFHemJvdFJyd3FaMEFucnpSNTlQcXBBc1dvZDJPamNONTdEbGUwbjY3RnYrZVEyZW1KOTRKbnlDcGl6YmlpbWliQkZFajh3bW9vQnFWc1Iyckc5RnN2UkJJZVBkc2lPSWZ2ckdNUEtSMzhqM1RXbWMySzdjZlZyaEhWL3A5K2JhUFllYmE1VzFaM3VRQi92ZXZ4S01rY25ZWnNlei82T1F4aUxMTEFuS3VWT1prV1B4MkVkdHNFN1dWVGNEbXIvU3ZpbTE3YkxxcUdicWpoVTRUQnlKeHZlaml2ekp1cE94VHM4dWQreFRYek9naW16ejcxRS8zSU1KWkhuM0dvWHVJeVNBU0pqa2k2bzh5VkxuYzNKRmZYS05vWXhvcFBEREdMM1VFY24rMzFqYk8yd090VjlUamwvTHJFTVdDQnNyWXNoV2xOOG1zdHJORHJVb1pRT3orTnhieEFlWGs3a3JaVXN6L21maEw4bXdNUTB4Zkw2R28yMmpnZ1pZR1pGN1h0MncyUUhpd2toRG4yTXc2VXVjSXUzWHo4WDVtU2NLN0xMbW1UUEdsMUc4QVFWa0NybjJoYWo4YkZ5NklyTHdHRWVDMG1VYVk4ZmJVbjBISDZSSmx6b3NncDBLeTRFNlhGWEhraGc1Ykp6akNFdFl6RG84VnhFb3ZEQWREY25mSXl6eHZnWlZwbGpuMlJ4enRPWWo4Y2U5SjZ6d0dleFBINlIrQ0YrMS8vek5NWlpOOXNRQ2xYVUM4dUVDMkFvV3lkUkd4c2FBbkYrRWF0YzBsZElKb0VwNXc2amR0b1pWZWY2VXMwZFE5OTZadTg1K3B5dlFHZ2JlK3p2MnNpK00rSFdFZWRma0Q0NG9XRW55Mysxa2dvdWtSM0Z0bVYyVFUvMWRVNDNNOXgvN2lTajNOd0RDS09WWUZsWCtuK2dtM0M4Z09mSVRnS2hYVlBvaWJNdHZvZDlRYnpqQ0svekF2a3JpN3F5cDlPM2x3d0x6NkRoU1gvbDhkUUZ0WEIzSjNxc3JtYTVvTDhPZFJYTTYxVzdIK0g0d1RtUG1naWJYTENQOWJ5UlQvc2FjVzNNcE5uZDJyMTJ6bE5OU0w2RWZrT3poRlJ6TmJxMXZmYnVTUm5IREZXei9wZkRvV3ZIZGk4R1FsVjhIRWlUSXYrenNmWGowUlRYbnVrNENTZGwrTGgvWG02RFc4aEJjWmpCeWhOMzVRVWdWTHFNVWxrbWh4MTdOT0hUSElTYnlLRlZEVUxQVkRPSGxYUC8vVHhFLzRpUG0vTkU5YmpKMFNTMEkrb0h3blJVNTJnU0Rpa2NSNHBrcjQ1N2Q0SEdGMGtvTnc2alFyY2F0c3hvMW95Q2FHYWwrSmtVbUNwK2Y2cHh5UEVnSlcwSVdBdEZKTUdteEtPM0ZTRXdHRnptUkhJOGpIcWwzWGxSYjdjc3BJa1hlcUtTbVhWZTV4Mkc2eHd2MDZFQmNZeCt5ZnJpWTF4NE9nWjRhNEJBeW1ScXgvY0tjSXpRV21Lbk5ocGxKLzJTWTFtaVVlU3l5Qm5TeTFkODlFMVFBbEV2Z0lIbVBXd0RNbE9OS3B0Z1JIK0xLRDVpcGh0bzZnUU82VXZLQlBNZmN1QXRRMjE1OWRMeEZJUmY2L3hVRTVCcGdyekh3TTR2b1FFd1F3b1lBMUlDWUFnNysyUzhBSmRES1BYeE9UUlcwTWo1cU11Ykd0NUFjd2dCNDFXRWZzdGowQVdYWDhvZkh6SEVDQ2xnWmJ5K09IQmIwWXh0NkN3T2NPSWNsSVQ0T3JwQmxydmpLRDN4YXdrTU5UOFBmbjk0Uk5EV01yelVUZlFVQnpSTmRUczFoTmd4NEtZenBuK2p2dmtsZWVtUGVMWmRiNG1YbXhMbTZHU3Q4MXQwM25sZWRmaUJEdHpoMGh5WGJ2UVpnRzRpNDdZQW95T2ppcmVuVEhtT3hXVnlBakowLzkrbis2ME5OejQrOXJSemRpcitEYU0zdjR5d0dmejYreGVLQ3UvLzllayt6SXBTOGN0ZHRvN3ZuOTVzV1BpZjdxUEVEbnowUnI2QjhGc0dJN2U2ZjdxWDNwU3MvTGIyQ3o4dDd6L2RyLzBnS3NvMXV0UDhXWi9sMmh4dEN2MVNTZ3ZmM2F6OXhWUnJXMS83T1l4Y3U3aC9vdi8xNmI1d1F6L0J4aGNqRnltdXZhUlFXbVdCbENDVU8vb3lyWVkvWEdhNG1ackt5aGIxMHRJR1d6ZHh0MkFpaHlDZGw3Tm5kOXUrVjBsRkhhMGZ1T0l5ZW8xR2tjT1FjNmFrYUllRkNCa0NpNVZ6ZDBLaWlPZ1pYTHZVMW10eVczQVJFVDFHVXlMUWlISHlabzhCOHBpUTUrYUpFTHFWMUNhRDYyZVJ0NGtRTTY0N1F2UHlHNVRXUkVlNjEzZ2tYSEFITk9tTHhDTlBMSWNXTzYvN0pmZXZqcitPcGt5am1nYjQrWjhaSzJuZlBYMW1VblJSWU5RNTV5TkNIb1FVcVJVd0xEd09xUnJXK3laZ1hkczc3Sno5SVE4Ny9RUWswdEE1d3dQUm9aSnd0Qm12ZnpUYjF2djA4cnJ1ZjlzLzgrS3NQUndSdW1GTStMazNiZGViVjN2K3hRM2phSjlOcWFLSGhGTmNZOTdVc3Q4eWx2NVpHZWtSOFRjbytUaE8rWElkK3czanZWampYblhvbC9TemUvVzZSemhyRnlGZWxGWlRodFNFMmMwNWtjenBPOTMyVHZZQTRESEtlQzhCa1cxNWk0eXdaVHhHMHlzOHZVeDFIS212TTNsWU1jb3N6dVRWR2ZoZEFKSmhKWW5qODRxRnBnQkVWRUlud1dlYVZmWFpaeGdBVHFQT1dFbDJIcTlWUjI0Nlk0VWJUOVJUWkFodWtzTzZJcUNweS9OcVpZMkFCcHJQdEQ2ZnFiTTNKejlXUU94d3JhdnlQS2RtVmIyZlFlelQ4a1MrUzdUT2pxbVhhS3prYkk4T1h5ZDA2SXV3OUF3cWF2ZUVuUFBWdGV3ejRkK09McldTNGRZUjlkQ0pwRUxpNVJpWXlzcE40SzZ1KzBVNmErelVkWWdJWE9QTXhra0ZnMXU1NTFuajNub2NvL3czNndSU1o5aVI2WDRVOHlZOTFYbSswMDczUEw5YjJ1azkzMmtIODIrMzF2Mkd0bHJRMFdublpPL0VEWExLOXZkVmRIUlcxTmtQY2N0NE9qWGMzZlg2Y0gvRVRUcjV3ejBTblhGZjJSZHprNzY5bktudDY0UE9YcmdiOUdEejdHa2JKM3ZaYnVEbGszMXVFY2tHMWZOTyt2MzJzVVNuZnY5WDRZa0p0d1dUV1NxSng3Yi9ibXlCSzNlV1YrZlM4TnMxYk5mRkFwZDBrK1laZXh6UnRaSWg3ZkZjRGJZZm96Nk93UFNNZ1VoNHhqTDI4MU1NQnhLaGNKbGxjUklGKzJoK1IvMW02cm1iNkxFNjBmRzU5RXVNWDFVYTE5TlRNSFdTWVhmdmhlQ0wrcXJKZXZmdDFNL1NwWkY3TmE3NUtIUUVybkpZanRoeW9pdkplUVBhNVhjdnpERTYzV2VtaTNybG1CZnNoeWxYbGhsam0xOUhFbStSMlJQZEtTK0JLWmRTU2wrS1RnL1AxcEtNR1FMa3BQNk5ORy9uTnJvVTNaUnpUOVRMcXp4eGhqbWFzNytsNG1LL2YyME4zL2RMTHZUbE1Yb09tSkE2eDNFZGJJVDNxZFVGdlVqZlBJOExzbzhyN09LVDNkdlZNV0c5U1NvREUzMWpNY3Uvd0J2VTVUNG1sNjV6dy9Qc3hXblV2L3Y3bE1ka2hDbTVvMjI4eFNaaiszRFVjK2QrQkxZZm5nai9hcnZ2K1JQSDg1OStnYzFZTm1meFlMMnd3OVUxeDdQRmxwdWVMdnBwL2ZvUnY4b3JkM0lUdit3OUE5T1Z1dUEvdG1kZy9jVjJvQ3VHMERIMHlqSjJwY3VxV3pmQmxSRTNyRi9uUEtTUDFnNzVOV0lQQjc3Y2JBc1NGYnFNVXRrbVI2cU5rQ3pISjk4QklPZTNyNEVaOTljdWJYWE5nRlROemM3MVk4cUZIcTdZSmJ4aFJxRmphZlFYOGwyTTBKa2E0OUpmamNwWG5mcGhNTzNmK2JjcXhOL1B1TzNaK01lMGluOHpxSEZwSk8zMXpLaG9icXJuNGRUTWR0TUZmSnRDK3ZjWnYyTm1KdDJlU1VqYWpuK1RlZWxJWSsxMi91enB3TFNwaUphYnMxSSs4cXYvMmpwQmNzWXNHUTlBZmxMekhSdmtiMTZxNFAyN1phK3dEUUE5RVpZMWo3OWN0V3N0cmM3czJrV2Rvb2xEVmhMM1c3dzNVUXlocjNFSXMxTlRIcDkvbmsxNXJzVFY3cFBaRjBrY0I3NmhoeVFMUDNwVUR0Yk9ydmNsK2hvWHVnaytZMnNEVEE4Q25zUG5FM240TFBZd3g5Lyt3V2VzUTZxUGNXdjhJQXFVaHpBTndaSCtDeDgyMzNqSlRHRzNNUTZZOTlZdmk2K1pQZG1YYjVOWi9xSmwrWXRRSUI3MFhtQ3hSLy9Xei8xNEVmYnVGTmIzcXZpM3QrZlJ1dFBPRCtNd0xsOTF1dTRqeTEvRThLdGo3Zzh2MmszOXhsSTM0enQ1VjQ4MFo5U2VZYlhtbTBsU3RIdVBEK3VxTCs5QXZoK2tIengraDg5cGRaa3duSzJXekdzY0NnWlA0anhuZEp3b21iV1FhR1dWNDNsWkdwMllac0VvRXlUZjgzZjk4TXV4bWt1NDZhSXZJSktxMTEzbkRIOFNiM0ZZdmRsTVZOUlZHNmtrcXFITGhNaFhhUGhwaXpjcUpUQnV6bWl6eUhkc1VyZml0aDd6ZUpQT1BOT1RzT3pxTHErdjI3NXVwanIxUStaNzl1WWpITmhaVTg3cHlwL0V5ODA1dXBHcFhWMWpmQjZWdzByZGMzYzNrbEJ2VUNKbmVOUjdVbXQvTDdxa0I3dm5CaXZRWW1YWXhBVXVyNk5RdVlrdytGZ1h0bTNoNm0rdjU3ZjJOa3hSVHNYaFdHdG5qekplN3hPZjlocE8vd2dUL1JsLytMSnVyZXJrOEZVN2c5ZHVaNWtxM2lGRDZERDRXK3dyNHJYT09RNFgxcFhFUHZCWkVOY3haSHRlMW0xNURIeEcxaFpFWE5pY0tUVGx1WU9Iejk0VkR0SkVoWlpCemdRQVpoZzZKbGNBYmJCeUdHcnJpWHJvYUQxLy9sem5DR1VyWHk5Q1VSNXBrVHRkYkVCMDlJM1BhdG4yWlRFOHdSZWhNMTMyNWRjMGk5MzAyZHEvNlgwNWYxbDhiWFYyUitlUitKL1EyVlh4QzNENlhHdStxZGM5TzZ0UHM1LzJMZE56dmRPem9RbU5DeXJhczZsdWlJVTV6Yk9udmxIZGxtcUdPK1JmNE1Sek9ydmtvM2ZwRTdxcEhQcmFiYmhqMlo1L1FVTnlQZ3ZabSsrWStIek8wQkYzZ1MwT0M4QmZpaDFCQ2hqME5aLzZCajN5Ri8zN2o5YWlIU2VTczl2am0xakdUOWVpYlF2cnNMRGwwZXQ2Q3pvcGlRVVlsU3pYZVlSWGgxV2J2d1ZmaFBpY2E0UVhWSEVJWFdxdzljYjZJejZQRWRMREsvR1Z0aXI2NXBqVEpheVQwajhkQ3ppZS85QWs2NDl4YXFmTDczOVJiaHZaK2NjdisxbS83R3F1Q3VmaG1yUGRITVpDR0lmb3h1Y3M4TXdSL2dhU3Nwb0ZqcWhqRzRMd0loQmhhcHU0WWpPMlRDVUQ1cXlRUkhYck5kL1RtK2diZ0o1bGxDM1NUOVBva3IxK3pQNEtmYkM5U0Mvd0c0N0R0dkhsRXVDenFLLzduQmRpbGowWjZmUE9oL0hsUDZPemJvaVp5NGpYYjgrWGpaRmVrOC8xeFArVmprTCtVdXpWLys0djY2empya3FzZnkvWnFSTXNlaEZQOWF1VFA5QkZsMkwwMnErSVI1enlHN2QxTUhZYmJBSCt6aStPUzVRZW9vMG9GQTVQdml2N04rU1NvbnEzbGVCUGNHSFY0ZVljS1NrUTFZQXAwTFlwUThmQTU3NGovL09JTnhJSUhmRzJlb3ZMY25qRTBoMk1keWwyL0ZmWEF4ZWprYlBIZFVvUzY5My94Qy82dTJOQlZVUEQ5bXd3R3RkdHhaNkJ6OUtTQVRQWWR2TXdxaGxDaTlYYjhmZnpDNjBmMk1kVkg5VUU0SFBObXR3MmJQTkY1NzZYbmdCVC9yUG5uTDBmNjdya3c5NlNDN28xai9mbmNwUS9rZnVSV1dEQTFKNmN4NGJ3TnhpUUQwMzBZYjhHcFphWlR0M0pmdmJNWGNOdGZmN1hFVGFoYnNyalgzcnZVajd3WkJkSjcvZTd2bTNhejZYOE1uMFpqMGt4dURoTWFwbHN2c2ZHMWpWTDlUY2s4UGZtTnNBUUtoeVBNcWkvUFk1NzBkKzh6VS9ybkNGNmxnL3BISERUT3pmOVp0K2pXemR6V3JmWExSVC9CZmIwSkE5M3JHMXBZeHkzMFFPZnkzazIxdTV1WUlSVGZvRy9jcHJEc2sybGQzWW1HdmV2eEJtWGJOaVYwdyt1eWtvbnRueExyb1BFdzNCOGZod3NUMnQvcW45THZBZkhweS9valBQNno1K0txWHNaYU9LWUlqNmpzTUNub1V6MHdwazBKN0VjNjN4UHNHcDlQaDNCcGVmZldVTjRkSUJQUU9saDB1NDNXSzc1cVVKeE12Ym1tLzJ5ZDBPOHFaTXIzUVV1cTY5czhyMUpaQmRJL3VaNXRGRkl6Tzk1S1N6SkNVYlBFcTNFZEU3K0ZpYTJWdGRsa3h6dHFlOTc1dGRleUpQOGVGa012L2J5Smxyb2FCUTkwUVZPTUEzNDFXRG85V0xwTFpkajNYc1RTcWpxdERQVlN1OGJmY3pWeVB3NzlaZWpNOW5vMUQvL0FubUl4NEZqd01yRmRhOXdJMDNxYjl4aVczTDh2dUZ4czBXWDNseHBtM0xsc05MbU5HNktONkx3bmZ4SHZjUDBOZnE2SmFkSmpRTWtheDdQSGRDL052K0J6UEZoMzJmdHhUdmpqVm5SM2t1NmQwMmh4T3MwMTJqUjB1amtGVkpyVTloN0wxcndwWnZibXRKSHVXeGpEZHJnYllyV1ZNdTIzNnBPektEajgzUnJRei9BTUpmaUE1TER1b0ZqTkdkdHFnZDhCbnYwK0NkcVhTN1V1ditTV0RuUkJmaWIxS21PZkt2bXV3aWR0UndIbmlpazlmZnZqbm1yNW1Tbkx0LzBmYkt6bU1XTDhFNStxbDZQTjJIdkdrUmV1T2tTaEZQRCttSnFwV3NLVlA3Qy84eTZGdms3NjNyOFp0MHYyei9SM2NudEhicmZBNnp4V2ZQdG9ZMDBIbmZydDQvZnlpTGY1enBJU0ErVG5GTW9pZnV0eCtpVkpKSlRSLzRPdjdmN2ZjQmI2bmpidXArVUtraitIcy9ySjkrbEwyQm1OUVRWTDdQN3g5d3kvcDVwYzhadzU5U2paRmc0NHBCdHZ0TnNHV284TllZYmZIaGpzeWt0K2hBZjlPSnVmVjBGMzZZUjdmbUhVVEZiU095YmRwa2ZQWEZZa05qU3BWekVuOGxyNHZsVGRmMTBFME1oM3drVGh6R2FiMU1IRGs3eVhmL0o4YnNMdnVndHRTSFhkTkYvWWg2dmd3dmZxVW45VTdGSVVtT3BtbUZPVG5sQmVBN0p2VkMwc2NZbTl2aE96UEc5K3FYemNlb0pJUFVVVjMwRHZIL0hHQkE3S0JSUmpUTzN4L3JhSlg1bVdkZmdMcExoOFhzRFdoMWJiZU1xeThnMHozSk1mZm1DN1FrVjc5aDArU2Y4L052MkwvdzFlVzYrYzY0ZnpyNDd4SE9oTk9uVnZkYjdtdFFjSk9SYXAxWTlXT0R6d1BFM1VmQzNDZHFjUmRkdmIwNmlxbjBHbDJuMHhuKzhya0FZYW1Fek92dHp0Y2JDQlg3L3BiNDdqb2Zab3I3UmpjSEJNdFhjWlVDT3p4RFhicGNOVlJ3aW4reVUveTk4ZjBQMkx2VC9OOFZuY0U0OWQySjE2eGhDM3Rpdm0rTjlGK1QxZEI5SHU3L3g5cnlMNURDRGJkMWZIVE8rckJ0SXJCM2pOc3FsNjIrUy84U2FhT0p3NDdCUzdUT1RlTzlGL2RtdllaZ0NFeDV1ajFkZjFyZTllT1dsT2oyeS8rZmxiWjc5Y2YvcC9pMkNmbkgvbEc0Zy9OZW4rOFJPb3plL0tPK2Y3aDhlSHI2bmRoN3AvcnFJc3ZUcGJrdC9UK01vOVo3dU5ISksvTWgxczAxYWZrOFR2N1E5dTdTZnZxZDNkM2FhWnFWZFJsbGE0TjkzZCtqMjU5Q0h5ZWNpL0czdFE5OHUvSWZVVHZ5bk85dnpzdFF0NFVQaWwrdklMUjRLZjczMTF4KzhWK1MyNnovZHhSdkhmeWlxb3ZRVDlBSzBIUjgyZlRZTmYvYjg3Vy80eDlQZHBUN3NQUCtNMmxtbmZ1a1huNlBzTnpkTDhpejEwL0xXRjZLMEtPM1UvV2cyNXk4bWRtb0h2dmZnVkU5M0V4OG0xNTRqcERwdjg3M3JsMGgwdHFMNHlCcDdVNGJaT2pyZ0phdDMzUDkyWEdzZWJvclNYNnNaOVA5WjZIL1RRdCs5czFKMkVLejl3Qzc5aHpKN3NMMGtTcC91dnQrWDY0My8vZjZuM3ZXOXFQeVRyMjRqZjlkLzlkMUZmMWo3dG9kbXR0NUFINjNqdzUyZFIrSTYyK1JrVlI4YUd0UzlvV3RydjhnMmE5ZHZua2d6enkvSW4zbm00YisyL3RwcGJnZCtTZjZBVVZIL3RiTkxOL3hIQ3Y3TDFkMDFuaXJjdFoyL3oxVGY3d2x6WG1TbDMrcjJMakxTVDdiMTcyQkxMa3E5S0EzKzRjNy9TTzVFNi9qZytSQ3B6QXd4YVFaOTFYOGphMVN6MWp0TGpoNjdvSWlhWGduWm4wNDdLVGJPeW5kTElneVhrZHYvUFlqNGgwLy9PN1RvTDJYUUQ3djd6MkhWZjNqMHYwS1hOaER5K3VyL2FRN3VzNjYvTC8wVXNjOUQvWG0wZWdSK1drWXVicUFkeS84TkU1KzU0Zit3NlgrSi8xM2t2b3ZKazJmcnNnV011Skd3TFBPQzlJOXVQdDA5UHJMMXozVldabTRHbis0Vy9EZHlxYlRYZ1Y5K3c4KzFMeFkrOU4weVc5ZjBqNzhXRDNhZW53L3ZqSi9zUEM4Nit1KzUvYXJYUDN6MTM4Wlh6VW1JVDNjMCtibU4wQnBQb3FMTTF0VTBTcENIejF6Z2xnVDVJTk11bmQvaG9MdTdvbHpicFI5VTliUHJETUlvRFphNVo1ZCsrMzVpNzdYTk92RHJ3ZFNYbHFtOXRTTm9POUIvdXFOcWZxNXlINnZkWXl2b1JuTzBjb2ZiV21iRUJEMWp5RE1HNlp4WStYVG5PNjQ3SERKZktkOGR2Tm1zMTd3RCsvTytuY2YrRkovOUpWNzcyYkRSQit0NGQ5ZXlEdnJQemRMU2psSi9mU1RHdzUyOURycTBlYmg3ZUtqUDRuekkxLzZidjE3NzNvUHRlV3UvS0I3UVNoWi9TR25wcjFNYlN0OCtqZmZ0bjVPc0tORklMN2UxUVNvZzgveUhvclRMVGZHQXRPQWZPSjdVZTV6TTRRRjUzWENEbHY0UGVsRDBIeUVIaEpJR2FJb1pVUDNiSlN3ZUVGczh2RVhRLytNM3YzUi9heTRWNksvUDdybzhmeU5mUjF1NzlCOWl2N3I2WXV4WHh4ZnhrYWRQZHljbm1mN1dYNE9UbjA5YjZ2UFh6L1JKSTkvYU0xT2Y3cnBIcGg0Zmc5R2I3MVl1OUR2cmhBeUhyNVZaM3J0MmQxZEEzeis5aHRTQm02VmU4WFEzNkxhNjlWTy9LTDZ0TTZmZjhwc2R3YzNhWDRScnZ3Z3o2RDNkZmVuZVJpWko5TXVUVG5LN0RKL3Vma090SGs3dTlBMVpaMVJ1NkNQT25pd1czN1R1clRKSy9HeFRhaGRHL2I0c0hBMXZzN3d0enhOemVzSXdkK2ZtdVNIdW1WWEdtdEMzdmVoV290SFV6VlJEN1ZaL21XeFJHcFdSRFo5OWFGY3Q3ZWpmZS9QeTExSG10VGVaRzZuZWo0SWRyLzdZK0VWWm5Nekp6VGRvOGxUU3Y1ejRTYmF1bnU0WWlwcEZ4MXRZbktPeTRyTzA5UGQ5K3RnUVpydHY2MmdiUVQvd3g0VnJRMndQbnU3dzBjRGRSMTA3dDUwSVJtWGtuNDdIVzU5SnljUGRhRHJ0VDhYMlhsTllxVmxXQ2hIMDY0akxYVjlERmFXOUxqZjVMWXZQVXRUL3JjeWNyQ3g5NDhxVy9qcUpVa3pWbVY4VVNCL1Z1a2l3SVhSc04xNWsweXdvWHRQeGVwMTFSRzJid1UzaXo1RGIwNWU0QkYzNlJtYldVNkxuWWxmQzR0SWk5TW1PckliV2h6UFk3UFZNWkZZODNjRW8zZXliQi9KMWxHRzJnblpSS0owbzJvTkxBaGdQN2pwQ0hoNXMzcmpPaU90Tk9pcHEvL0xMWU1BK250eFNzaFR4elNtMzRIdkx3bCtmdlZYNExrSVIzOVlac2pVOXBxaXgwaVpGYS9ic3Y5a2JXQjVIMkhVMmxYYzBZWm5sR2N5Q1Nzc1JUZmtzUllndTZxN1VBNEZGRndoN0dTM2VnRFVhVUJqN3V4Ny9OWU41OGF1bmsyVUx6ekRETHZUVFpWcllaVlM4UlFSRmFtN29leHZvajlKcVo3Y21tUEJmZDBJWGVLcnczZldKMUVXbG4vU245WEFYbzVHZFlZT2poRjY0MVhtcGh3djZMNTNjSXNPNXRIQVBlTmdYZkxlb1JoaFhvbG1qYjlJL1VZTC9CRzl1U3p0K2FkT2ZUeE9iTFFCM2JXNlRlb2lmcHhwVlRqV2FWNWVldklpNFoxV1hsOW9TeUhOS1dLcjRIbFh5TVMxclN6blR4OHJ6WEZkb1FBbXN0cFE1UUVGOUlYamZacFFpTEkxaHBETHExcUhtajY2dTZtcjhlTEFoNEFIVVdZOVNVbU1KcHc2ZHkzNlM3ZFNsd0dxbSs2Sk5jZ0dNYWQ2bFBHNm02OExjREJWZGgrWXlLYVBaU3Y4QnhoNEw2UEZPTlR4Vlh3SmhzUkxVR2EyS2h1bEp0cWk4TG93YytHUDZoN2JRRlgwTTJVV2FjN01nTi9FOXM3a25vM3VQK0I3MGZzd05vQ3hYSEt1eUhsQUZvQzZYcXVBTGNtYkVudVlsY3JsWWNkR2Nrc2RMWGVIblVOQ1hDOFZRUlZYaElmZ3hoN2t5aituSlBJVjdsVllVNVJseWdOSW5jMHBwZjN1VUxzMFhuRHhmeXE4ekk5Z1o0cUJTSVJjcFkvcWdyZlRjRmRTOXhhcVViZVNLRzFzdmxwSFRpMmZQZnFIY2FrSGwzd3pkM1hrSElaenIzRndUQjR0NXlzRXBCVVJmbkZHTzhiaTNWeXBjTWpUUWw2b3dwVXBPRTZXQk94Nit6bUwxVmEvS0gwdW84dW9vVitZTGRUSmZDRG9ZcTZ5NmxMWWVMUWh6MDVQUjNPYTZ3Z05xWUdpQ3JNeGpJWGtkNjgvcVdKak1kVUdhVWtLcUxnVmx2dUthOTlPbDdpRmFzSHcwM00wWkdNK2gvbVZKQmF3bXpBOUxxa3dVUTEvWXJBSzhXUDh4WDVZOFlMeTlMWlkvRmpTSDZNc0JhaURQbHlxdnhrS3VMc2U3S1RPMDlVUmxsWW1uS3VMaml5YktMOFpLaHZZeU5CZU1BcDJKOTJ6cjhtd1pGYlNqdSt3Y2dsZUh0dmJLV0pIbnRQTDZ3aWlXWTZxbVRZMEhMak1jZ0luQVdWUTJzSm45NDB5SHI3YXU3MmU3bkhFbTNOb2REN2w1bkdlem1Id05acXJSd2lLZUIzTksxL1F4RkxXbHd1bmpKZWJ6NlR6N0EwbEhRS3pyZVZrQXZ2R3ROdWF6S0kyU1RZTFJKYm9aMVYrTDBPSW9YMHcxM1Y5SGIxVUhITllHczFaRzExMkg2OXJzSkZ5M1BRWnBzYmgzcmpWanJBZDMvK20rdm5IL1JIKzZiM3U0ZjdydmRISC9yLzgvQUFELy8rdnczbzRQdWdBQQ==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T12:17:08Z"
    labels:
      addonctl.dev/addon: metrics-server
      addonctl.dev/stamp: eada0254c3e710a7-1
      modifiedAt: "1798546628"
      name: addonctl-metrics-server
      owner: helm
      status: deployed
      version: "1"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:addonctl.dev/stamp: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:version: {}
        f:type: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:08Z"
    name: sh.helm.release.v1.addonctl-metrics-server.v1
    namespace: kube-system
    resourceVersion: "267"
    uid: caad1930-085d-4af6-b5d8-43d888cf09b3
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt5OVozT2oyTDQzK2xWY2ZuT3FudHNCa05YVGN0VitJYkJKbG5BTFNhUTd0NTRpR1pBV1lRUUs2TlI4OTFzcmtDUmtxOU0rdmMvMHJ0bzFiUUdMRmY3aDk0Lzg5MjFpeC83dC9hM3RlV25pRnVEOUxyTnYzOTFHeVV0NmUvL2Z0eS9SSmkvK3IrZG5JQzE5Ny9iK2xxR1lUKzlwNWoweld0RE1QZjNIUGZYSGg4K0RUd1BxYmtRTnJkdDN0OEQreWdjOEgvZ0Z1aFg5a2J1YktDdWlOTG05di9VVDJ3SCtqZlpsZkVOLytQU0J1bjEzbXhkMnNjMXY3Mi96YmVadmN0L3p2ZHUvMzkyNm9iMHA0SVJqdjdBOXU3RGh2OG5TOElwMi9pYkhvOUlmS0RSVTkxMkwwTC9SL0UwUnVUYTQrWko2TitOdGtlYXVEZnpOaDV0cWQyN3liWmFCeU05dm9pSy80ZFNIL01aT1BQU0hDNTk5aVZ5NzhEL2N2cnUxczBpcjM3aGowQytaMXBvRFhvNmRKR2xod3lua2NNYlZlejU0L3U3anh0OUY1UGIvL3ZQMkpkM0VkdkhuN1QzOTdzOWJwL3p6OXY3UFc5dUxvK1RQMjNkLzNtNThPMDhUOU9QcHBxSHJicHJreGNhT2tnSS91QzFTOVB0NjYvaWJ4Qy84SFAxT2Z4amNmUmo4ZWZzMzNGTjRyWm54bjF1S0d2ai9vajh3b3cvVWV3cmVBRkozZlh1ZmJBRjRkMXY0Y1Fic3dzOXY3Ly9mZXVmckh6LytYemVONHpUNVVHUUE3anc2b0Z0L2tPK2Vnb3ozWXEzMDUrektGdmpTNDlqVU5LYUJxZDhGdHE0Q0oxRXprK0Z6U1ZCMnJyZ09ITVlNUENITTNKS05iZjBBSmh4N2RFcVdzZ1dla2dRdE5Ka2djQWRxNk1UcVVSTDQzR0dHWUJKa2lqTlFLRWtJZ1NPeXdFMm1nU2Z3RzJ2T2hwS2dadVpnRm5nTW9HeU9MUjFtUkVsY1NObkNNdkNFMFI2KzEwbFU0SXV6Yk1LeEs0ZWg5M0JNSjVrRlR3S2czSkxOVFYwR0RyY09USDI0bGtRcmRFUU51T1U0dFEzMTJQeTkzbkpSdW5zeHFDY3VLZjZZbEdrd203TUhUeDlSbGo2RGN5NXRmWmhNSWxheTlFTWhDU3B3QkkyeUREalhFRWlpdDNQaG1qanBzeE4vRHJ5WXp6MTkrZjlJRVJ1NzhhaVFSQzgxRFJYQXZaUUVRRW1pREp4WWhXdk5KVkhiT29KMmRORSthVU5KNEV0cnpnS1hVVUpYME5hVGFQelhaRUNQMEx6bTdOclNyY3lKbDRFVUt6dEhwM2RPTktRc0k2U2thRnpBK2Z1RFBIQU5iZWNKeTJBU3NaL2h1MXpoRUpyTU1wQldoNjFUc295cEgyaHJjUmRKbk93YTRuSS9mVkJXSi9NZXZjeXlQL3lTQ2l5MGIvU0lDK0Rmbi8rU0hoOERKOUVLRTY5bEs0bHdqOEVXbnBYRndEMi9DK2FDbGp0ek5uV1l3OW90MmEybjA1Rmx5UERNajVKZzVRN0RVMjY1RHp3bXpDQk5lTXlJZG9SWjRJcHlCczhPMHRoVVgyNm1EK1pXNHZDNStJTWM3YnNWZzYwMUgwY21NeW9jZmJTZHhFUGEwV1hnUmxJd01hcDlHcTlkU0svaU5IaGVVWkJXbmx4bXRKVzR1K0NGWTNObjRBRVg3WTJ5ZHdSQUxRUnc5TGh4Wk0ybG9Ia1hpQ1ZCTzBoY21GdjZYU0NMYk9nbTZ2RnBQajZnL1lqR0FiN1B5dHhFb1NSTzNadUdER211dFhlSG96V0hmNmVCSk9KNVdZSzJzblU2ZE1qYzNGaExMQ01VYkxqUDhEeTRvVFBscUtFeHp5T0pDMlBia09IY3F2VmtrcmdQUExoUEdsdENXdkM1Y1RTSkpMUXVPRTg0ZjRsajBmdnhmcXF4eEVsZ0VtV3hGSTFUZDZCRkVxZXVMVjNKSEozUElTODRBdDkrQnh3cjlJUlI5alJuUDBzQ0hmcmNlUDgwSDZlZU1GcWdkOGN1cGkxeWxzcHFscUU5d1RRS25Ialcya2R0YTNGb0R5NmZZY0x1ck1kRGFNWmE3cGJrSEdOK2JRbWpyVGxRODBtc0FpOGFoWmFnN3B4VkN2YzltQ1R5emhuTXRqTW1ETjFrdGwzRWZJSDNPZ3RkY2J5MUJ4cWt1YTFscU1BdGg1bFRqcmFtVG9QbkNPN05lT3ZHbzUzSERSK3dYQnMrdzJ0b0RURy9kN25oeG9NMEZRK0JKMmpIU1F4MkV3WnNzZXhTeUJoRVBzenJzZWFXZmdDbW9ZREplaGc2K3JMWkE5SExQQ0VJSnBCbkRYYm54TnJXNDE2ZGExdVdmWUswZzJqM2JFOHY4U2kvbFlSUlpNZmF5dU84b3lUZytTQVpLRlQ3ZkJmTWpSbVd0Y1kwY05EKzdjazlvNzBuZ0owVDg3a0Q1VHE4WmloN1UxZWdUTWN5Vlp5U2UvbXRFNDhvMDFBemh4a2VyNUJYaFdXb29TWHdsRG12enBvR25zQ3ZUVU1ObjRNMElQTWw2eDV1NjdPcGVLN2VUM2lmZG5RRmZsWHptZEQ2YllGcHBTVVBXN3pZMEtuVXJPa1RmRWZGUDdZK1hEbWl0bjZWVmhFZkRETW96NkhzVWpqeURtNGNtQWE3bjhRRkRXV2xFeU45c2JYMXp6dEg1N2VtN2dHTG95Ti9rV0o1U1o3cHJxOTZUek1tdnE3dWRKMHZIRzY4aGZMQWdmd2tRSm9hVTlVK1ZXdW9hZU5zNzdyblZ0MWo2c090TTFCRGRQNUpkejg4WVdTWk9wMFRPYnFGTXN2U2g1VDBNT3ZJbmZxZEovS2cxcTF3dm9oK2xKVXpRTHhBT1NYVTd3Z3pER3dCckd5T2pYeE1QNkduSHlBK0NMR09YQVltV2kvWVdtVk4yMXVKeCtzeTV5eWlGM2ZBUXAyWFM0SzhRNzhiTXVqUWhqNjdRcmRBV2FkQ2VSZEpISTM1VlFBNjFHVzJQdG8rUjJ4cHh2eHFFdk8wSjRRN053YWY4SDdlYmUxamlPWEd3RHh3Y1pFNU1lRmpxRmNJVFpNNUJpOEdQWWRybjFYckdzRDd0TnpGMXg0Y1VUdDZnbFl1NDFGdUxhczVlVkFHdFdWdFA3MjJlRXVLSUwzQWM1RjNqcUROTGQxRTUyc2FiS1lPNUoxbmpEOUpvaHlaK25SckdocGxDNlBTTmpKTUM5Rnc4eXdpK29YbnZJRm5UK1JnWmtYamJWdEd3SGVndVJxdnJBTmZxM1RES2M4aldvQzBiUWxhYkJwYTduSGtIVmpHSHoxZC9zdlNGY285cGs4U055NGtnZXd4cndBM3NUS1QwVmlUVVhhZVBxUUlEWGZrZjR2MmF0NXFyK0U2R2QrV1BmMnltRnMvQmlZejJub0Nuem14VnNxRGFXREZoOUFhVEFNeldkZHlsMkJjNEl0cWFTNzUwaHBNYzRTWEhyUEZncnJiU28rQWdwalpaVDdYTXJzYTUwbFVVNnZHNkpBblJnTW5XdWVTQ1BWNEVEd0pJNGhsN2p4UkRtZUduTGdsbXprUjRxVW5qUG0wNDFNbCswVVpXSWwydFBSWkRuR3JyU3NweEFDdU9BMHNuWWQ4R1RzQ24waWltcHBRZnhnS3d1eU96ZzhsWWJqek9QWm9JYjN5R1dOalFhSGRlRm5qNjh1OFp1V203aDFiT0xhUU9CVzl5eTNIbjc0Z1dhRHRaOHhvNzgvSDIycnRqWTZWUXlmMmdNU3BHOHRZNXhLbllwdzdoOCtPdDlVNkozRm5IenJZREo4RmVsZHBHVkFuS0VEaTVCY3BHa2VUdVJUSVFnSDhEcDZEdEE5dEltVmlHZXRBNW9ZUWs5RXVvNjBsVHUzb3JWbzJ4bnptY09PMGpjM2M4ZzY0SmJ2Q3NuY1dtUEV5Y0JtTmVvN0dBT29ZbVJ2dVRVTk55ZHFDSjhFREVLOU5rdnFzQWhuekQ4UnNsM1FjMFdsbTRJbGdieTNCVWVMa0k4RnpVYk5mSjdxR1UxK2toM1FraVFwNlo3WHY1SDJCVEd5b0xpYkdQQS9mQlhXTXhJVklYc3lOYVNERkFKMkZyYzlhNzF5VE9ZN3JzekR3bVNOYWtnVkNHOVdlY21IbXhFcnU2U284SDRpVkNpaHphN3NrR3ErSkxaT2R6S3NmTjJFOVJUbFVkblNZdStaOXIrbXdPYlEzaHhTMGZTeERnclFVdXJGM25FU3NEUFdacVJlZzBsY3VnK1FXMUYvMVhNaytYcUdEa0N5bzlBL0c5VEcvdFpobGRRWW50TTcyN2cxNVgwUjBON0pMNTRteWN6cVlhTHg3aXRnbG5EUENwUG9CZUVnbXNkaG01MmFwenEyaFhJTDdXRm82djNiTDhWcm00TnJHamExYTd6ZTBvVWFseElYMVhybmxPSks1b0hQMlQ5aU9EMjE5Q0czb3RjeEpOVjA5bmROanRkWlJ4N2FOSUQxMW4rMC8rN1FnZW5ock1nZmFFbnB0NlRaL0ZwTzVkdnd5MTZCc3FtUkVsNzdldG52Z3ZySk94RUtiSzdIbVhld043VUY0bnBVY2IySC94QzJoSEZkU2lGOHNEdHBnU0tiQ3Z5bDVNTTBtSEV0a1EwZ2puMEpFYUM3V0V0dFFLRGRaWitTOEtGTjNxM2ZVdU9wcGZoYzhSYU9HSndRdHR2VmhoM2JJL0RvMEtBdWdnQmdXeVFadVNOWUZzVENrWVo1MnhGbGdDV0RsdGZoTmhycUZBVkRtRE1selI2aXpJQlpyelJmU1o0UDdPTG0wZEM5ekIycnB6MnNNRWpWMnNFSmJNYkdEeTViOXpxbFFodTljQmxET29IcWZTdVk1N0Y3cjRvd1QyZndaeStEMjNJazhmcHEzMTZhR0ZwSlo0elhaTDZqemsxTU00MEo3TmRiV2t3VGUzenpmeU1wNmptdGI5NEE3Nk1wdjhoNjRGblNlM2IwYTR0ODZOSWoxS1puVEo0bVRJZjVadTdHMmR3Wks1Z21qRXVrMGlNZUliWURmd1k1ZUZobkNTcERHSWI2czVDWDhOOFlyelZvdEFTU1dvU0Q3WTFiYnEzUWJvMFpjakdsbUtXcTV3N003UndBcmYxSFo4eFdORC9lZWZzaVh3aWkzZGVYMGJLSzViajA3QTNYbXhsRHZEYW0zZkZXdW9ZVk9vbWFldUVaK0pXZ2ZZSCtVbEV1Q3RYTWp6RyttZ2ZUZzIvSTQ0V2xUSDFLMm9RNVBzQXJ0eElDcXNJcXRLNVRFU1pIMDhCaElNUlZKRHp5WUxLRCt5OUcvcCtVNFdzeWxZS292R1ltVFJTa2FINnpGT3BEQURGOWZTSUVFeHVUZnkwQmFMOG0vZ3phTkgyMGp3eno0OEhpT2hZUkRCdWxIV2hjWnhEQUxmUjNCZDlsek9MYUtmbHNLNkRmZUpyNnZoczZVekkrWHdaYzVXM2o2dnY1N3VoaVh0WTNicDZ0RmJZdDhxOXhkL2N3bHZ3VytkOWJuQjNObWM5bzI1L1FuWTU2dUc3c0Z5ZG5DMHcreHhJV1VHNE5pT2RCaUt3WjMxZjVMM0YwbWNXSFNuUXUrOWpSL25WWk9jVHFrTVdlZ2xTYWpWWG85ZEVSbEo0bHFhRFBhc2NMWEZXNTJEUTI0QS9VNDRiQU1ydWxXbkxhd3RKZDU4VEx3R0g0STdYaEplQXdjWVRTd0RDbHdCRkRZeGhWMmFTSURseG5SYnF5QTJsOUcvSjRXQXhoTHYwTjdpdVh2T0hKajdRQ3hyeWRPbzhxbkxzV0h6TkVodlVwbmNyckdGNktTV1FMQ0Y2R2pqMmduVVk5RWJtTWRiRXkzN1QzcStobHFQSTR3MjRRYnIwMmRSdllZa2NYTm1DY1krUldNU3A2Wk5YaXhINmVtRnFOQldaclloZ1djYUx4MkdiQ0dXS1BHclFKZm5OcC9YNGxkcTdsa3pmejc4V3VGMTZ1eklmdWFmUTJlcmZidURBKzFiV2p4TlJ4eTdkbFdlOWJsY1RNQktONkI2QXJ2YmZNY0p4ZVdUdS9jWkIyZHl1c3BoM3pUdmV0cnlXYjhYSHpZbWNhTTZjb1haR09GY0UxUGdnZmZHL25JVHpyZVQxWmp5T3Z3UGZYOG9EdzkzeU1ydFBWOThDU3lwYTBQS1NzYVI3SXgzY0wvTzdwV0lBekFCY0F0MTRGdFRBTlBINjRoUDVwenRyQjBMMFJqTDNMSUoydEpCRHNQL2M1dkpVNDdMdlQxUjNnK2t3VExBckt2RFgySjdYZUVFTXNBLzlISzRIb2tnSDM5RTBCdDJtZnNsc05xUHkvYWMvM3l0SkZCNkN3RkdyaElEMkNlbDVIczBiRDhxTzZETnF2QjAxQjN0Mk1YUFRaR2J1dDA1bkVZNHhCYTNtS1pwWFo1SDJFdlBDYWVCNmIvbGh5cStiQ0xYNlM5RkoyZGZRTDV1ZDhYMjlIRnpmamNTV3ppQW45MTZLOWVYMDljNDBRMjJRSi9uRFBhc09HVjloNVdOa0pEZzYvYi91MW43MUJzVWphbW1TU0FveVR3a1RPd2dFUmltV1QvMGZYbnNvNWpWWGkvV2p2RU5LV3BnNk0xeDllSVhva2ticloxQlI3aHRzcU9hWjRicjhsOTJXcys1Qm9mOEoreDNzYXlvR2Y5OVhoditvYXgvbXJwTk9UVFk1c3hqeGdqTm5FODlZUm1hM29aMk5oUFVwMEwzak54V3Z2NXlkL1l6eWlxTzJ3REUzenhscDhndUd3anRiSERrdEZXbmlFVHVrSTJFMlVaY21IclEreExYZFBBSFNpaHhXZ3poemxrNW1EOVNYcTBRa2M0UkthdWJEUmhOSFVZNzdoZ2hyeWJ5RHMzeUk2V3J0QnVEQ2gvV2NlOHNlOVdQMEE2bUxreFlHejlBQ3hHNDExR0NSMTR6dGhISFp2NjRXaWhQWktCcWF0Zm5QZ3dYTWFqblFmbGtLQWRmVU9oTEozNkpJbHE2ZWxMdUU4cjAyQkRNd2E1YmFpWlpkUnhnTFViai9iUEVldk1sb2VwY1FsTDhUSnc5QkdEZkpTSnZITlFMSjhPWFc0ZjJQcGRVTm5zSkg1RVFmc1UrZm9ObHJJNUZCY09QWUtoWmhvclE1M3VKaGFrOVlFejBIS0x6SVBZdFVlbnJIL1BIV2EwZ2JqWFpwYUJKY3FabFZ5RHA5alNnK2ZaeHZOditCTzc5QUppSEo4WXIyMGtGOEljMnJKUUw1cUd1ckpiOFNJcEh1NHNRVnNnUC9KQTNibVJGRWduTVNYODkwbDhKanIxa1VFZUh5Wlc3YmVFR0IzUkJlTExVeDlJNnprb1V5OWhHdXovSURaZXhlT2VQaVRZbm96WjhtMjI3Y0szWkViTHhtMThqZER1ckxHYnRzWHlaTmI0V2svakJKVWVGQldBOTczSW5GaVYzWEljT1RxL2IvbitUdmVyWHdlSU11M0V5M1AvNTlsN0lLMk4wKzc4MThFVFB2ZlVac0RXZWh6RjNXdkUvdXJzY1J2UHlrZG9BMXR6S1h1NjZIZnQyWk0zOXNHRk1vVlpYdmJwTnJSOWRyMmo1OUNhRUFZdlRHTWN0V3o2Ti9ieXpQWnZuOE9aVC9wU3ZQQ1NIMDBTMlozRnNaU2wwM3NvNTZ3NVM3czRob2hrZlZzV1YzRnVLQU9kc3ZiTEVwdUVQVFo4MkIvN1JycDZBR1U1ZUhBRS91aFNCQStkK05HdWlIdnZIV2JXOWFFMStVaG44WTBxWHRIYWwrdm8xNWkyL1FOMXJCN3lzYU5ycGNWb1g3eFlLejI0Sm1FWlBEWFBiVjFodEY0SWZHVHBoMk1YeDJOL3h0UDhFZzdyaTRsYnBjUFFLRjc4TkI5REdzNHRYYUdjd2FXWVAzbitYTmZYYTJqVFRPVi9xdU02ZlRMemlwaDJnM01oYiswYkdZZHNvYnNPN1VvaVR6c0R0ZElKOE5xbkszekpsK1RSSzN5ZzdDMGR6OU5sdE5LTHdjcGE4aXVUUWZiV2N6dU8yY0dhb2dMTWdWWkNQRHhEUEtEZGVROHBlYWRNTzJ2K3VJaEhXNlQ3SDlMQUUyWGFJbnp2SnRwMlppZ2FmTjl6TkdhVXhmS29qRHZYUkRjZTBlNURHaWlySlQwOXpzaTRDakFabE5jeWMrTVJ5dnRENTRsbENlVWJMSnpySE5vMXRrNER0YUtwY1J2anQ4NHhEbmZ1UUgyMkRIWGdET1JOZFlhMk1EcDZqMFBnb1Z5N3ZJMVYxazZpdEhDVWtuc1F6eGl5Z0hLblVGNUFLRGtEaFZyRUd0VVREempCamtPVVp6Z0JGVzhTMzdiRzBvNXdXRmk2VWxvdGV3ZjdQN1VaOGxreTJzcU50UjY4ZXRkL3ppYzVHWTA4R083ZEdPd0kzc3ROUXptUy9LYU9meDNpRmxzZmtmTStoTzVBZVc3SEhDL0lyazlkV3I0OE55Y2VyUzFOQVk2Z3JUeGhWQkthYTUzVktaYnB6dStwOWpYMTVNQ2dXSlNjMi9xUTlqa0o1N1ZWKy9YNjNsQU9jd0J1alBGdGcvL1ZuU05vWmNYN0pINWZ4L1JleWYzcGx5Y3hIME9jaUd6TFdvNVlFUGREWEgrbC9ZRG41UXFqM0dHODRYS0FZMmFRTjkyQkNtMjByU2Rla0VmdDlRN1luU09NRWw5VDltNnNoZFlqdEFFVXlvWDJKUEtmZGVNWERzNW5UQ3YvbjZQemQwdW1BRjRwQmRQNU9QS0UwZDVoRGp0ckFDYVdnZnkvUGZsdWlBOHh6b3ZHa2NlRXdBRVFpL0NVYlNpeHJmT1JJMEM5SXk5TUpnU1dxT1hXa3QvNmhoZjZmWGdHWVpUaER0bnl0ZjE4RjBna3gyblo2SWZvcVFlUGRPM04vdWNrTGlSKzkzUGNMWFBEbHE1ZnZ5S0w0VHVwQy93N2ZzTVAwOFlvOHM0UkRqc1B4Zm1RUGJPQit0MHRXVUJ5cWxHT2dhMHJJYkZ2SUNaczV3T0hrakFFWHNsQzNFRHlLN0RmeUlrL1k5NmNzMUFmWkE3SGhrNEVhV1FXT013UWtGeXB3b1JZQWM2RG9hN3hLY1A1Wms3c2FhNEFkZVZwdkk5SCthM1luNk5tRnNTWndtZzlnM0o5MmVLVnFQSTNnOUxTMVVjUHhWVzhta1pzZlpqTWRXL3JER1JnUGFyUXB0MWFsSFlIN1Z1Y1o0VDg0SWgrSjBuTkE2RVZ3N1VEeXUrTk1hNDdQbkJINXplV2h0YU5jUS9FSE0xWWFhVUxQR1pVMnVVNFJiaVBVME9VL3dyNVpvRHl4N2NlMThvYlNWQ3NPVE1aSHVVQVA4MnJkeUkrcEN6ZEd5SzlKNnBEVjFoK2t2aXovVVErRFljNW9EM1FEQlppbjFwWFFoN1Y5R0hvUVo0V0VHKzE4c1hVQXVKV3FMY2R5QnNMSG1OckVlZGFUY1VURzRtTXR4eEF2UGZhT0d4M25JNnRkU2xPVWdETFlJK1M4QmpBODIvUmJvQjEvQjduL1R6eXN6bnlmOHVNWlVqSVp5YUprRS9admFYUEFwUGhjd2ZsOExHWng5MEZHb3ByNC9pZ1c3S3BhVmdBeWd0SlZGSkxQK1FvVmlJcU9lUWhvaE91c3VzdERiNXozS0ZsYU51NGpGWkFQcHd4bzhKRk9mZmo2TXVLT2t4VzAvMWtOUzZtbk5US01lYjNwaTVuamdBb0c5TENHdW16T2c5d0FpemdKa3FHOUF6Q3RvZk1pcldWcnl1NXRVQytMQ2kzRjFEdVZ1ZnRNZ2RnR2VOUGpXME9jZFJvYTRuVFQ5TEQ4c284MzhmQVRMUTE4c2VUZkN4VFB3eE1BeHdsNFFDZ0xZVGtBYmFYRXFmYzF6bTcvaHpMRlNLYk1tZ1RPWU5aZ1BTTHVONUtqNk90MVpaUldLWkFIQTF0Z0FTZkIxdENER0VPcnNxbHBDM2tCMjdIcXpyK1hlb2tyclNIdHJGcFREUHA0UkUvRTFIRjVEd0hjMCt3Mzg1YlBUNGhtL1VoRFpiQ2FLMEs0T2dtR3JibjF1VDk0K3lpL2Vyb0dtWHFrRmNmbzBybXV3TVdtTmdmV1poR3FEa3h6NWc2Z0RZSlBOdGdpblM4dHJVRkxYUkVOZlUxYUlkb0ROUkRjSDVWSFBzNVlsbEg5RUxmVUZpa0YvWVlyOWZZcXBFRGxNbUUweW9mK1JSbnRPMm90L1BCLy9XdjI3L2Y5Wlg4aEQ3SS9FM2VVL01Uc1E4by80VFV0NWhWTEp2UUYrWmp4QmVvN3FlVno0NWlOTVQvaGZOMEVXK050cFkrcE9SQmxXTmU1eDRHN2R6RGxsL3dJaTE1Q1J0MmMraTdzYzlXL2g3RXoxdFBNQU1wc2ZibW5NSngwdlA4K3d2WUF1SGtxSlBEbDV6SDlTYlJPT3JrdlViWDU0bWV2YlBXVDFJVkw2ekcwaXU3ZmhKREczWGR0dS9iTWMrdHhNbkh0bCt4d2QvODN1V2tPa2Z3dGZWY3NCbWlIcnZva28zeVZveTlReE50WDgyRVl5T0lsNng0VkpLWXg5Nk5SeEdVQjYva3YrYmRuTlZXYkF2N2h3dkxVRXRiVjQ1TFlWUkNYWE1oMzRseGhjZU9ILzhrdjZQSjdXekgxaHJNR1ZxQ1dscUdjdXptajhrNFBpUEtPelBXenVZa2lkclJncko0SUZNU3A2RmNCeWlIM0Jpc1hKcmR1Y2tzUS82VFdJczlRd0ZWUGcraXV5cDNwcGV1KzJWY2s4dFZ6NXZrRzNVd0V2bHRIRlg1U25CTmxUN1VhaHVKNUlEMSs0b2lIR3VTT25GWDA5QW9aNkNzVEIxaUkzY25HOUFPeFBud1Q4ZzI0Wk1XSDFYMU9hd3JzclhNZjZycWZHTHZpREhYWmYrWWlmSjhXN3pRNHJObXZlT295WThjVmpuSFViUG5KUCtMNU5wS09OWUw5N0NSTTlGcGJyRlU4V3RUc3pYdjFvcE1jZTRTY0JLY2h5K1ZPUGZTMU5YQ05oUzBWbExqaUhBandsR01CbHh4R3VDWXEwS1poa3E3SlR1MWRCN1NVV29aTXBnUVdZeHJFN1c5SmZBVXppOFo3V3lVZjQ3NVN4SkNnSE96eDhGa1h1ZkhQOCtXTkwra1dYWkdMWW5OZy9kSmhlZS9TT3U4Q3lzR3dCSFV1bzZnK3QwMDJFeUx0ZEpsQUtyWGducTV1aVp4Ykd6cldtN3hhQTgvUVQ2cS9JQ2RlcDVYYUxpVGN4STFkbTd0TTQxYS9sTk9ic1VLRWFacnhiNWxuRHNaOWNWa2xaMW55Q3NMMCtmR01xcFkvT1Y1WFk0QllpemhDSUN4OUNGd0I4b015VFdNRFZOUFZQY3F5dmRtLzBBODg1QUdFeVlFcG42Z2JJNWUyWUsyc3NzOXhOdWw5NUFHdFh3WUlQOEY4cXM1QTQyQzczU1k0ZG85cG9HQ2FpcXMwTllQdEJ0clN4dktSU2FFTnVJbjZjRzhaTGN1U1N3WnJja2llUkFRYTV6UTBpZVN0N1J6T1hablJYWE56czZKMGZNWXU4M1pIT2NJOS9yZ2MweXpGU2FsUTMrT3I2RTQ1VUFHMEQ3cTVCclRGYjFmSWNPeC9YMWVGMXJqU2hYS1Vxajdyc0tmbDJvU2lBeEY2N1FNcWNENmR3WmxBK1hRMERhRU5zN3BlOWVCRkI4QXRNL2RpTVlZa0tNYm1wdlQ3ZnFnNkxSZTZKcG5rUjRSdEJEWDNselNZVWdtUXQ2TTRMMldvSlVUSGVQTGlkSEU0eWQ2RzhOSWdaU2cyRWNsYzdKV1BRbVVYZXVKUHRyV2VLK3FweW5abFEzcGhWbFdOZ2Z4dDFKRkIwTWhISHkybjBYRDgwdDgvN3lyVjdETmlURVh5WjNJUFlZZnV1V1lZRDk4N2VrMUROYlVvS3pQNmt2T3NWYXpsOUU0eGJHVlpVZFBQTFhyUVhwMTVQb0gxcTgwZVZLeVdQc3FVUDM2RTY1amZxV21wWThlcFV6aVFsVHYveVNxdXlXcGdXL0ZERDlMMEk1aHRQSnBYdnNjSXl1R0dBMzVCV1A0amluWDV3dnN6OGV5akpCeVk1N0ZkUlFRS3ltaEU2T2Fvc2lhc3pzck5xczZxYU5sV01DTitWeHExbnA4TGxuYVNlRDVzSm5IN1pIY3dtZmI5ZDk4V1R5aVhCaHNxK0JZamt4ay9KdDVJUDExZ014MGxsVTFjUXZMa0tIOUIyWlZqZGxYMnB5VE9WVndNYiszdGRxdjhFa1MrTDByVGpzMnJpcEFtVElhT3ZyWHY2TmwxOVkyZmhXM2VFVVdWajd6MGpLc0RPbjNkWmk1ME41SXdCVGwxanlrd1RUb3hIYmc4eXMzMWtKUHFHSmc3QkhTc0Nkb2lWL2hpY1p2VnN2KzAzcWliaDFUWHh5eXo0ZDVXcXNxWFl4M3RHenJ5aWZmOVNPZnhYWGFQdVhhM3c4Y3lHY3QzeDd4Zi9mRkNFbE0rRkk5TGNGVDdYajJNVzFocWZGNUxRdXlkNGZ0MnFScS9BWjNMc2J3YjVRLzNja1B3ZmdNMlNJbjcwSC9uOHpaUHlxN284WWc1YjR6dnlYQktOZ3VvUUhFdmVaQW1TSDdScVJIRStRTEcxRU9vK3ljaHpUUUhwVlo0K3ZILzNjSGF1Z21LdTN5Yk9rd2NpdWVXTS94T3pGVGQxMnVvSlcyUGxxMzhkTjBkdmJPMk5SQjdoa3kwQVFvU3hYVTMrSTVHalBUaDNGM1RKeG5CZmZqNk5ML25qVjRBaWdzZlVSNy9Ka2Y4VUpkY01zZkYzVnlTQ05UbjU3a2owTmJyUGFIWXZwdCsyQTZmeE9meUlsK2hyakFZWVlyVDlnWHB6YmZxUStsOHpjbmgxVWRiMzBONjVOaU1xZWVUbTBOTjVaRHN4eUducUdtemtET2ZCSW5uTVQ1SGVtdDBKYlZxTzRhWXNNTC9ObnBWVkR0RFpLZmlaWlhlWEdUT1F2MUFZNlB3MzNuaTVYRGpFb0xqbmxTRDI1VThmYVdEZk1jc1E3R2F0cXh1dTdGV21rbWVDd3NPelh2WjcycmRSM0ZqeUg5NndOVWgwMHdPanQ2MGFyNEY5UzdNaHJIWWpScXdyRTBsclY0Zm5Xc0QyR2ZObWF2TUFEVnFqZG4wVGdtTTlxNXFLYjk1S3pvNnAyZDNOQkFaekNXYzN1dUl4K1VnZllGMmdKRjI1YWU2RzFiV3ZhSWpHY3NRNDd3dUI3dytEN2RnUHpPbCsyK3VoOUJsMFl1eGdZN2ZsUHYyTXBaNlBZQnFQMzF5QmZXclordjhoVndIbExwNlFkU2I0cnlLWE1IMm9VUWk4N1pyYVZyNjBuRUtzNUFCaWdQUklEWUN0bGJNZHdMWitDKzVYUHR6Ty9VTDJiRy9LcGxUd1FTbGhPMXo1RHNWVlhUQ0gvdjlHcHEvSzB0ZjBxNy93dXV2U1M4RDdGcWxRc3pxK1ZJRTkvNXVqUHF4VnB2OTBEbzRMQVpjNkRkZ1FwY0FQSEg4dHBlREdzc3E1RHN4ZWRYOXpMZzkvYlNLNTJCdHNkMHlkT2VNRHFhREk5aWgyL3l4d0N1QmZmbWNvWFJ1dVZ6ZzJ2c3AzdUlseEdHM3djZWcySVFGK1JOSGtuZzBudlpuU1ZPYzBrZ3RVVW9sMEU3VGxvWUUrZldkZml3VCtZbGxqSExTZjFhTG9sZTZBbEthbHlTSHdhN2R5L0tDalcwb0N5SGRnR2Ftd3J0Z0oydjA4QkoxTTdjb0swQThZeUxjc1cwMk5NUFI4dFF2MzkrY2JPZkdEdlh2aVVpMzBkYk94NUY4TjNvdi9SRldZdnlpaWNjTzBDNEZNbXE4VXA2UlBHOEZlUlJoNkZhOG54SjhnWkdBd2ZGeWRCNmtZMm9BWlNqQUhIS0VmY2tVMU40eGhZVFZMNUZSQytUb0g5TlVwUkdsL1NMRktVN25JTytqUHIzVHZWT2N6Mzc0MVMyRjBkNUhxWEplemROaWswS2dMLzVVTnB4TjJoVktad3FVTEp0Qy8xWnh4azBCRTdNUjQ2Z3JkdEJFRTg0a09JbkdUZVppaFhLNGRqTUhTaDAzZVJOVUJCVFdURjI0anlYN05IU2w0SEphS1VuZ0JnVE56VFFVZkFYT2VYYXhhbXlRSndUK0QwNEtBQUpUZFNPL1k0TDlnMEZKdVc0QVJ0U0FLRWx6S0NnUzZyazF0cDVKTGFib28xS1hNRERva1pycldET3dOTGwxR0ZHbTBtQ2dnNXR4OGNGNFg1M0JnU2gwSFowY0VSZ0xLS1JFZUxHbzl3UlVEQWxRZ1kzQm9NWHpnZU9jV0kwUk9PNzU4VU1OM0ZwTzI5YmpsOXp3Tkp3WEdYQkZ2Qy9kY0ZWTkk2bWkvRitvYStqSjBTSU1uSGV0UU1DYUwzbkRqdTBWMnYwVGxUNExXamx4UENBR1ljN2g4bVJnd01WVmlDSG1Bd2NZUlJhSEwyeUREVG5DQ1ZYemlVQzFHWEtFYWNGb2hXT1JrbVN5QUhEYUpSWmpwcHIwTUFYRHNkSnJKUm9QeE0xZDBzYUtrVUcwdHhFTDRBUDN4ZU5nQ2VRZTNWRWw4ZkpBTjZMbkJqVldqc09xaHJNbzNYQnNaR2o1T3pjYlgwSTF4cGFYRDMzcWdBZnVCRmQzeTkxUVgzZGNBQTErc00wV2QrTGVNV1lCUjZqUmJZdzJ0bmxzRGFtcWdENXBETVhOWE4wYmVjWjZzS0NOSThhUnRaQndjYm9UcVo5OCszYmE4emo1Sm9yeXBrWDg1UTFwemM0QVU2RnYvZWRJM3FPR01oUnhhK1RLcmlyMTRGaUFwUXYzZE00VHlzNTBIWkV0c0ZDWDVCYkZqQlk2UXVzMUFrUFo0bkNzNnVCQ0FZaC9RWVZVcTVkbytrUktreG5BQTNPSVhXMThVVFc4TGJqU1YyMUFwSE5QYld6VXdaZURKRHNtRVBBSW94S2Y0a0J4M00wTGx0R1NOK2N6aEt3eVBwN0FuUGZsS0N4TnNzZjVSUlNWNWVidTQwRHFXbWFBdHc2cWIxeDFKd0E0YjdnTmxsM1BmNWh5ckdmSlZFdGJaM3FPS0F3R0lIeVFUMmVPektRRTZvS0hpS254bXRPSVZtczlVdE9Fb2gySmpQS255TjJPYVBaRTJjVVNjWmtTT0t5VU9tR2FkNVpQMEJqa3VaaDZ1cGJIVTlTeWNxZU9BMnFaQjVKVUZKTFZ6YVN5SWJ1UUlFR1ZtVHAxczZObDRGdHpFaHl2bmFVZUhXNmhNQ1J3VTJ2VUpCRDlIYVN3Qi90cWdrUWtydHM1aUdhTXJjblRyZWpoNXB2YXZzbFNoUllmanJiQjFGZHVieXlNNWtDNEwwa2F4WkN5aFBaNDh1NXcycHZHWExtTUkwTWZZN0doN054THdjSjk5UHhpV011MWtKa1JCbks4UWZPODNJQXMzVmZPeG44UWhGS0s5a1A4czZaWXhQSjJoWS9IYVpjazdoOWVsKzNnSzIreGpqTWdYWjBUU0hGM1o5ZXBWY1I2dVI5UUFybFo2YWhwcy9SZUdjWjZncnJhNnhua05HQkVydEhXd2NsbDZ1bHAydXR3ajFyNTRoYTBSUmkxbnhlOFIzVVh5ZjhxaUJIZWwwQTBqNUhVcWl3SU01Y3BIT00xbnoyWjJlVWVZSlc5RG1GQ2Y5RFBVcldPMXk1eWF4cVB0ZjZUZTNoYlN5cklDNGthMEJCbWFxcFVmdTNWNDM3S2dueVJKZWQ2cjhMemd6eXpCVU8wQWpUVzVYQWhKKzk1TXhvMnhMMFcxZ2UzbjhTOUlWeXJJMGRJTjZxbWhZaWZmcmJHZnB2YzRaYWUzTk9oNVpBUTVzUWpsdDBrZ3pBTmM3UkgrSkV2SkRRdWZIZE5JNzl4THZLUGo1SjhJQzBISnJ4QVhTYVNRaFg4MEIwTWg0cUtDR0ZKU1hTUFZDK28rWmtGKzI3a2dUOWlUMkY5dnZrV2JxNmpoSVdPazF0bW1TMmxTdEMzcEhvcVVCRm5jWWtuRlJPSDFqRm5rdlpoYUxLQ2lPZDhIZHYwazl2b2ttRmNaRlRNYmtRbU9zNGNadG4raDEvTmQ1NWs0NWRZYlIreTNGMHlVRWxSZklsNXhUd29BMGkva1NuSWRPU2NVYmZldzdROXJ6RTcxQzJFV2NUNUozS1FUdTZ0QjQ0TGdYdENVZGtkNWJRT0ZhaDNUb1prR0JGeno2NndtdnIrNkh6d0lHL0FidUQ5dERWemtCdUgxU0JjNkkvMFcrV0FHV3pDb3lyazhPM21XY1hWOGtSajloUWwveHFWUUlTbENNa2FRamlYTW96cHNHQ1hMUFJCeVZJMFlMNGhweU5jS0k0OXNmeGE0dURlcWxxQXQzWTJJM3Y2dk5mT0hHNDQxY3JVUkduanBKalVDSWI5bEdoWWhRaXIxSHlPdjRvUWFKdFViSmJyQTBrb1VxU1lTUEx3STErVFAwdWNKakR1aXBLeHdFWWlLSFZJeXBnSWI2OWJvRTRsQ3VkQkRJY0tJbFFZdEZKc0VTdWRFakhoOWJzL1VXWmV1eVJxYzFZUWVVakluc3hsM0JCOEJ6SjF0QVNsUVU1cTRnVTIvNEkvMXV2VCtvVlhGUmM0M1A1K3VkL2pEL21BcjQ4d1hXVkxkS3IvNGtlNlFTUU92YkwxOGxTamJFdXlJd3oyY0RYL2wzZ3hXQkZpdU92MXZsZCtydU1lUzNEeXN4QjFjVGtwMlBZYnBCMGRtMVNWSGNQM3NhMGJ3YkJkcTExOStnMHduUGFCYjFmU3RHcmVoNG5oYXpkY2dUMVN1Ykgydms3Qm13VmxLcHNJU3dQaFNhd0tnbWttRTlVVXlTSGF3ektvc0pWOGtFZmxKQkxaSG5WL0RkeFkzNkxmQ1hvdm1IdXoxRVNjRjQxbldwOHZTaEJkTy9HSTlRd3JCVm92cFNZMG1xNkg1SUcwRTFCbFZ0Q0d1bzBkSWhPaWpBSS9VRXNhdTQ4aHM4OGNWcWdwSGRVeUZ6TlM4cjZHMEplMG9zN0cwUlFNMTVTakxoRFRGTWRrZFRaMGkyQVhYV1ErYnBnMVVrWE9PUThyNEpJRFNQaVNILzlsWVRMVlFRNWRxYmpUVVZmT0VMRWhEcWhBa21RUTVQSkEwOGZybXdCUlhEWHRRTy9SK0YvMGEwUVY1Q3FPNmZFV1pmWHJPbUxnWlJLZExuelMxTXhqaXA0UWNzcDNERU1XdURqeCt4clZhSGRNZXdoZ3ppTUZWZDdjZEdJZXFBcE45R2dvRVdkMktBQmdqcCtka0FMenQ1NGp0aDJ3SEZ0R3dvYUF3T2h5eFYrdG03aXpKQ3ZEWHB5SVhEbmRiWjdBK1Nhd0F6Sy9udWE0NkRiaGYwNUN4cVpETzY4SWdreWtCNkNvZktBdng1Z0dUSm9BcFExcUF1Nm9LNnFFaVpWTFkyVDl3OUpVT0I3anZCNU9MNE5nWXRJQW5hdjBzMEpMN1lEaytzT0w3UjU4NnI3VHpxUlZOblZid1ZVTStuaGNUOWRMZmZmdHFmNDJjb0Irc3BabjFTMzd3T1hnVVpvUlgrb2NqbUg5SXNNTjBIYmtpK1BsZFlpRDB3bTNEa0RCVlZkT0FNMXRRd3BxQUtHMXpzajlyNFRwdW42WndUcWF6bzk3NWpVeU4wNlNOdW1pZDVBQ3dUM0NBU0tQYzlBWmNsM0E1bW9Jd1A2OHBtSGd2M2Q0UHZ3S0VQRnlkd0ZsWktHY2d0WFlPUHFXZFFCRW5Xb091d1FDQmFVbmFjZjF1VExHUkV4a0VvUHJsdmdFMU1IMjFQRHdXSElsMDlJdC9FVzcrN01PQVBtUUwzWWtlV3NJenQ4NytPSWRrK0FYeXRRWHdWNHQ1YWdNUk1HZ3djRThnY3M2c0tDTzIvSWp3NmpIUmZ4aUZLTk1ITUhzK2hTbGFsY2ZabEtuRUxEQllFVTFRajNFT2dnZnNNS1BYUkZ6TmRQbkZxdDZ6anB2Ny9iUlJSbjVhRHV1czVBL2VLaGdQUWU2clBNSlJVWFZ3VlNyd2FQNFRWRzNDdEdiUWRBSTlEY0FpbmtXbU93VEVBTnh2Qlh6MGltTEFFelIxZlFWcmdxOGp4NGFScnMvamw2TTdIazZUd0x2QjJFdzRHY0Nibm5PUnBUeXNNMGwwUTFkR01QZUh3MzRITWg4TllmYkc3TnFmNGl3T3VBWC9FTUJBUzNGbDN4Y1BIZ01NUFkxajI2ZXZaYXAvYlREMGh5cWJLZmljSGRTcGpBdEZlZjdhQTJMcW9nRGpJR0swY2ZBZlF0dWhuT29WRmhHVjVkZVlLQnZubW9qUVVHcksybEZsdVl2ejVKajhPZEU1TXF6aWJRMTNUTHdnSFRSdmZFWi9lME90K2NKMlZVWDRDQ3VxOGxRN2M5MmVqTk9JS1MyN3EyOVI3aEdGWm10WUpLZGJlelJUdlExTm1maGpmYVFhclh2dnAyZ1Y5T2czdFZscjN5TUR0MnZucFdkWVpxNUd3clVOUHBmdFg3SmFsV2g2S0xYYU11ZE0wOGwrZXJzKzU0dFd4c1BkZk9KcTJDYkpjTldMekhuWXFtVTdxNmJPaFdEbHY4LzBvbjFHTlF5bHhkOGt0VjY3enJhREtqUFR3bktVcWo1dm0rek01T3RmaVpFeHlmZlR0N2QzaVduZmp0R2JKdnJHbStEelNOZlp4cEt0OTlsN0tDenp4SDQrZ3Brbm93MC8vMzduWm5nNjFQUGl0TVVoeTVPc01SL295L0ZPemQzaGVicmYvdU5renpRdkdMZmJwWjM5Ni8yQ0QzMzkxdS9BeEVycDNmM3ROL3Y3dHRmZU1ZalF1aUY3K0lFREw3L01jbmlncHYvMzUzRzhWMjRNT3IyUmFBTHltSTNQTDIvbFo2VWRMaXk4YlAvYVM0aGVNR1VWNXM0SlhxbngvV24vTVBVUXFIYUVXYWV1YlpuUlB4Skw5NUh3R002S1BXZGdTMkc3K1pXNUNrRy8vMjNXMldib3JiKzg4VVJiMjdoZXRLdDhYY2Q5UEV5Mi92aDMvLy9lNDJkME0vUmtBVENRWnA3VEpLYXVsMEtLM1NRSXFoTWhwL21wU2p2eURqVEF4bFpRdGFZYzZIT3pkMmQ1WW9oMVl5SzZZUDdxNStycFJ5bkhXSVN0TWllS0FWK0pLaVBZcENXWUoyTkFkeTVvb28yb2p1UWEyTTZ2WnRxRHdhR2VSUTBYa0NXSm42SHJXbmtSN2JYbjlwVzQwSlFaZU4yOWlGRHMrV2lBQVQxSVk1cXRzNXovRzlyaWp2WEFHTkM5d1NDcGk4eW9LcjJqcTBmbnQxTGZnNk5LZ1pwYlFORmhFODJqdmc0VSs5b1hXcHFSdHI3VlpOK0JNKzg3dG8wbVNMZk0wYXlMek83dm1qa3kyUXRENi9BNFZnS2EzZFdJdlIvS0xwanBTQVo4UWp0R3Q5VGloNmFiK0hJeTBtcmhnRDNaZFFlWGNlcUExa3BSelJQS1ZJTFMzZFJIc3FsU1BTK2hVUWI5V28rem1icEJHRWxiSm81aWYzdDVxOFlxNjliU2hMZVZTZnlhVldrZGZzNVlXV01LMTVyM0EweThJbHgrVDgzdGlYczJkYTQ1MUdqYitmaHRjSXhOSFlhSk1COWpacVcwdW8yMGlTVDNWclIwalhrMGhxblR2eUttWlZXK0RsS2M4SjJBSFdwdi9MZkltdk4wNEhkQzFDbnp1QnZNckprY09NY3ZSNWlXaC9rUjh0QXh2bkpETzkzZjZsOVBUaGNSSzF6djVjSGtTb1RCM3VLeWV0Smd3dTk3R3JUL2d5cEszTEdlMDNKZFJYOG1CVk5uekdnNTBXSHRlTjFkeC9PcTl1MjVVcjF0ZSsvMnlmdGc2anRrSGJOYlJjdFNqdWtUV2ozRExrMmxOOXhWZ243VTNQNXRkcWhYak5XbHV0R2MvTzg4M1dwTmZOOTYzMnBPY3k5Q2ZLSWtKZjdWYldWNHpyVlBlZXovVzhyZlFWNDUxR0tGcnRUQ3VRM3BMTmRhRGdSTy9KcUgweXhpL1Y1N3c3Y21sdEdjcktqY0dldE02RThvTkhrU3h4aXRzZnhCcjZSSmhiNHZJZlNmUlM1T0RydHNrcVNYdUZiVmVPOG10THdPZHM2b2VaRzQvMldHWmpuaVd0SHRyejJaL2U0M2N5Q2VYR3FZZjJzTDArZVFmcDN0VHZvc2tsWE1XRUFHWFhWcTFHMmhGSlVhYWRaTG85bHcxRWxsMnRRNWQ5c3FxV1kxZndReXRqL1l4M08yMkZyaHVydWY5MFh1MTJHZGVzcjNQLzJUNmRmWmJpQ3RsU3RkYzlXK2VKREx0aXJFRzNmZlA1L0ZweTdDcitxMXMxOThua3F2M3h3c1VsY0Evd25WQW5vSXliSytmN2x1dzhvNk1Mc3VzYURObmZhdTlzM3lHUFY1VUozNlczU0d2ZmpneTdZanpjcmtWb2RGZVR3Vnc1a2VwemZhMEs3RWZZTEZDL0FKTHRVMkhKYWkybzBzUXAyYTFsdU1SWi81UHRsMWpib3BhaCtnenZZMnROWmp5Q3RCODZrWlJma09tR0xXZ2srSFgyaVZpVW9RVG5mM3FHbFR5NzR0d0lOdXlUVjVVc3U0WW5Xdml3RHpzMm55eThicXo2L3JONXRUK1RmczM2T3ZlZjd0TnBtL3Z2d3dzbmN1d3FPN09MRVUvbjE1WmwxL0JnZ3c5NzVQSmJXTzI2K2I0aFA4L2xVci84dW9ZT0xtREZYcHhXdDN2L0h0MEZaU2pibFdOWDRld3VSanpUWHllZnRmZ0cvTE5FbVlpanF1SVgyU200elZvVDdNV3RIUitiQUR2SDdoMkIzK0tzSEo1cXRkUXF5ZWY4Y1ZsNDlMcXNiZ1drZm9BdEh1NjhzdmZ6WGl0VFArUlhKTEQ4Ykp5SzI3R2UvZDVkTDJwdG8zdFFYK1VubFMyditBVnhjSiswd0h0cm5lMGcvYzZKT2pxS3JKMkd2RjU0T2dYZmNaZytTRlRQUGFFdjFQZmdUN3QwSE5abk11eTgrdmFNWHNIV0U3UUUyaXlYNkhVdWpBYVNjTmloMXZBOUxlRkpaaGFoV1g0TC8rK2lUeHBpSG5CMHNMVjFtbmFnbkhoNHpQRm5IY0xNTWJRQ3ptRjZaRTk1OTZ5cStHemVTVlhoL1pxdVJSbThPQUNkVEFOUCtCeVlWYnQwSmdSMSsrb213MjN0TU5xUkJQRkRKMUVHaEVhUjNzZjd6anJTR2lST1BDcXRPWHEzZ0JJL0FIM21mK2dQTGwwdjA5cStpek5kUjNqMG0vd2JmRXRIOXZreFVWSUxvYVc0TzdjT0w1MWkrWWJIMm40d0V0aWFkWERaYTN4bGlkTkVFcHF4ZjdZUEQrR0c1Y1cxWENjZkw5dnhjOUxTSnpUakVlMXhXTjZmNE5SdmxIOVhyYS9CYllhV3ViRzJWa1VOdFlCY292aUlTcU9NZVlyUWRQT3BEOTZITkdKVTUzT0NnNzlxWDc0Umk3Kyt4ak84cHdsYTZWVDJlQnVYRzNKcEdtc2tpNkF0NFZ4bnM1LzREK1dsWmNpRmxOQ2puc3JYMGRsWjRqa0RLOWJLbjdubjlkck8zNDk4eGFqYTh4Sk5YT1diK21GbmVJVys3cjdMWTdUTVlrTHFMWjMxcG41WmpQY3ZGK2VFYlQ1THQ0QUxiYnZyN0t3THRFSDF2MFBzKzcyblF2NzB2czdmYkMrKy9Tb2Y4Z0Q1UUYveEkyTWZxU2VBN3gzM3RkaFk4N254SDZBemx0V25uNUZjMkFkbXNtNjNUZnJaK0JKVktWNUJMd2RQUi92YVo4dlZsWTNmT1E1d2hSQTR1bGFhK3I1QXJWempLK05FZzlibnQ5ODZ1M043Nmp0dGlLNjlOZUhZeUorekc4dFlkOCt1OGNzTVNXdkFudGd5RzNxaUN0d1kwNFlSaFk0NXB6OU5PV3BvekVObm9qOFcvbXBjUEd2VVh6cFQvenY3VW9hdXdRMnZ2SGY5MTZSY2Y5U3B4MEtQNjk5VHZhVFppWmFGRXlQZFR4YmdaUUxvUDZiY25wa2F0RE9iMDNZejl2cWpYSGU0YWUvdDIvVFpqMy9sOHpoRTNPMXc5VVBPQ1dCLzFVbXN0N0ovK3JwdC9XemV5MjNkQWloQmJkNm4zL3B0aFd2c3UxTjd4NSt6dVlrck5ETW5ZdE1KeHhhbzhFS2NvcXBEWDlkQ04ySXp0eHpmS1VkemI1UFBZUGx6Tm5SeEcvMnRaWGpBNGxoa0szcTR1MGptNG01SXNTUUFhdEpqZTdvQ1Qza1EwMkFjNlQ5eG9ZTnBLRThOZnIvVmo0ajJOaytMejZrdEhvb1hjWm85emRQc2ljOGhEWHBQSUQvQS81TDcvbnJpRCs0RWtHdmwrdVBMdzNqVEd1Y3YvZmhZUEdzMGVVZWFQUW5oWjhjNEhKL21WNzEzTFFWcHIrN3FrU05yRzlyYmczTWZxbHUxSjc4WU0wZDBTUHljM2hGOXdvN1JVT1d5YVV3RGx3bkQ2V3JKUEs5RFh1ZXcvWG0yajZLU21ndUpWbFlaV3BjNXAyUER5QmxGaFB3OWErY3ZuUGtudnpPbUorQ3VaVmhQa1lvNVZFRGlEUENudnl6eXFRVzBCNElhdWt3SWJZV0tubllld3BOZ1hWVm5tVXdZdXNrc2NYSEMrbFV5ODB4T2dxSXR1N3l1YlB1OG5XalVYekxYMFRkdjRjRFdtYkxPaWEyKzlYUTZndGpObUY4OFkvVDVjMVNBTkdlcis3Y1NUejUxU3FwWWNVdFZZdTlGZlhLd0ZUUDhFYmJwYWJ0WGtqdjFzKzFURkxjY0tCbnFrRFcvMW44L090cUd1dnZoZVZOeHhXL1grREdxZTEvM1NmYm5QRjNXV1QwMlR6ODJyTWRxUG11QlkwUnVKN0dYZkFLUGRvUjk5Um5nWS8xcHdvNE9BNVNsMDMyNjZHMGI2bHRzKzU1WVZGVmc4S3JjUE9mdm1yZWYrTHhvc0VqbXRIRUoxZzlYM2d2bGZVSy9lcTRrdG9JK1RYdFJkdmJxNWw3WmlUNXBnd3Bha001OERQRDQrMXdTRmRwa0FpVC9QVUVMblRrcTJBTyt3QmV1Y0FDb2tucytvaXlkTDA1NGRXOGFLbVVaTXBFN2Qya0w2MEZNMSt4RmUxOFduN0Vldk83ZTdDbjZuSDJodXpJVzdtMEhGNVpEenorT2MyWEZqMDZ3SmRKSjU3THQzRWY0QS9RVFczMit2VjEwOHRQOWI5MU9mTjhWN3laajhiNklPblVjZSsyVXMvM2hTemZtaDlmNjh5eURwMjFEQnVoekhXS05nUXZQVUtxVzNlaVRBbjJZcnUxL092ZXhYT3VMK2VveitEcGZZVlU0ZG4zOEZQSDRCUjlMcDhEc2Rielg4YkZqdi90NnVQTWVxMzlyZHpiKy9GZmVWNmhtR0ZTLzM2cjVWTnhwam1ib0puTG9ZejkrMjFmV3Z1ZUlQdmtXdTlGWko4VVd0dTM5KzNVTW5MZnAvVHY1dHVLZFhCTGtvWVErQmRUTmc2alBYUVM0RzFZZnpqakZ5ZnhQMFJ1N3A4WG94Q1lPbmNteWl6a05JOTlQSHN6RGkzWWlOeGVmVzNZRys0Mlk5R283by9wRTBzNksyTENTamM4UlM3c2NTem5sbUptV2JHNWhIWEtjb005QmVSbHBUMDZ3K3o2d2hCSEVJUGhUZnFqSVhENmF6S2drTm5LdjMrSTc5Z2ZiTU9mMGhuMlc5U2U5Y2R2MFY3Qnh6UnN0MnJ2a1QzNExVMytqekxyQ1g0dyt6WGg5VEExOXJqNDVreFAvTmhrRjdWR1YvSGNoOXNxczV2T0haMzd2V2s5MXNlZ0Z2OUJYeUtKK2YvYVA4TStlMHBzd0lsMllSdXNtbDRHbTNRSDZyR0NPT3k3TmZyenZxSlRKSjZDME8xZVVBU25FdkM2bkdNV1o2dmdaNnBhTThrMGF2Q0dnVDJHS1h4RlhPdDJYR2t1Mzg0bFAvT28vNGp4d041ekExR1hjR2FacER2RHpjK2QrUUF6eUI4VDF1bkVURGNwZEN1cjJNOXNMeFlRU0dWaVBLbzE0aWthMVptc1BGVEY2c3NVTWQrMjFxRVlJeklGVzY1RFhZc2dYNDNZWGJjeHI1ZXgzeHVuZU9zUDZQZy9ZdXBkNjUzVXZtWk9vd0dLMEVzdXBibDRMNFptN1ZyeHVQeFV2NGJZdS9hUDQ3amZFby9CejhsZkgyMTZ6YlhGZWJaWFBCMzZZdkp5UjVnb09ZOWJOSjVDZlM4UzFlN2dqUE1yMVAwckNFSmlrZHNqNTJYVjdGK3pOYjhnM09jMVhid3ErdnkxM3M1VmJJNytXZy9QOSt2Unkvbm50NDdocVB4NGhaam1QQTdZL1VRaHh5Zyt3VjA3Mm1zNWNCamZlV05SMkcvaUJPS092SnVhVkdxRitYcW5uZjUxUEZ2bkRFTCtZYzNaMm1wLzZQK1B2YWNYNDJqSkQxSEtIWjNlT0FGWVZadTFkOXl0MU01VWYweDVvOFB5QXg3R29MclhLdFNTNTRqMDVhMVhYVEVRN3NnVXhLNDk4SktpeENjS2pzY1lndjd6Um1uTVZYeGN2Ky9EMHNqdDNKOUVLTTlaS0NWQnYrNXZFSnZZODRkaWpweXNwa20xUUx3Z1VpZ0ZNdVRzYStmd2VsWmsyeDgxNHBxc2xzOURYK045TEw4TStRUm80K3FnOHMzM1A3Tm9xQm9ianZsVzg2OHZnMFBvN3o1NzRZckpZZXN2bG8rYlp4c0Z4OUVKUmFYV21hdlJubmRGNFE4dUxKNXI2MklxSHJidTR0YVA3OXVlOGNWSUwvWjM4TUp1emhXM0lKZHdUVzc4TFhHaXZNcGczV25YVWRmT0Z6bjRMZE9ZbThzNk5ocWQrMDgwenRHZVJQenhFbU5FV1Zjb1ZwNThtNWVjcVJvUGlvNUtJZUM1OWkrZWUrRmZpVGZQaHkwU2ovbnJoRDY1T28zTmlKMHNybk9qbUoyTmV1QVpQWlU4UFdYMUdYOHBnMS9BbFhmc2FKdUJ6Z1dLWTBlZVBiWjlCcHpiNXBDYmlNb2E1bVB0Y21QcHdTSElXVWYzR0JOZCtGRkJQMWZsSEtNN1Z5ZDA5VEIrNmROQ08xL3d3WHptV0JZbGJzckdIYkNza0t6dG5hYUpQdGJ0YjNGMTN4RmlHWE5xNkNpcDUwcWFiazlqaWljOGlTTHQrNjI3ZUF6NlA3TFBCSHh6RUw4dkhRbzBmQzJ1VmVVLzB3VFhtNi9TcnpyVmN2M0t1M2RxODcvU3RMVW1OWXYwVkZIa3dEVnBkeTBrY2tud3FyN3dMWnZOV0U2dTZQbk1XV0F4QXpmR2dIRVl4Si96cC9RSEpEeTlzNDZmWXZhVmw4TFNGZlJMWDFEOFU1SXNZMFF1aTIycGRYL21zMFZON1VNVWRmNGpleDdGWGVCWnczRW5Fb25OcWZacWRmQkxUTy9aOFdZMnBHdVM4aVE4Nk5EM3FpWTJqUEovRGRPV05MdEJqWHczbGQ4VTFjWjYwU21wMGlBOEZyNUhVQnRlMVM2ZXg2Vi9aZi9mMFdwNXJ5d2ZYWjdPZXk2SmZNbzdYemYzcXJkbjRWbDhrMWp1OEx3RDBKUVhrWnpRZ3R0clh2c2JLOTNqWjUvaEtYTG5IWjJycFZveHl4MTZ2elFBUUQyS2NLQkdjT1ZxWVRBZ3NVY3RKRGNVTTJubVdJVDg3alk4RlZMN1Z5cTlpeldYdlBNYlU1YS82eTBPdjZmVGtlanYveWhyajc4dFRRSFhwL0tyNVFtWGQ2REZIWGUxSkhybWxEMWZXbkkwaDVySUVFSlBmS0VsQU5kL0hTY1IrY2VJbGJuUW1vRnFET21iUnN0dnJ6K09UaHFISFNtNzgrcktDRG4xZTJWaUdlMGFuN1JxdU0velZSKzgvMUhaSC9yRFUwb2VhazZCUDR4NnRHT0FHd0Zmemh2em9VTkFtTzZGLzBQdzkwNGREaEIzT2FvMStvbitHNU5lcndxZ3dkYkI5R3l0My9YMDkvSXI4M3kzZldiY0gwMVZ4bDNEbm9DN2dVRDVVdFZpOXNnRzlTeE53VGV5VnRXVHRNNUVjWnJnak5FWDh2Y3RlK2RuSllZQTA4alYxS0wzeXR0dlVzTS9IQXYvN01zdHdwL04zdHk4UjhQUGIrMlFMd04vdmJ0MDBlWW1DMi92L1BtMzBscVhlT0VuU3dpNmlORUVkNW9wMDdTZTM5N2Y1d04wTWl0dS8vLzc3M1cxc0o5R0xueGUzOTdmdjM3Ly9NN0d6U1BNM2VaUW05emM3K3M5a0hTWGUvYzNjMyt3aTF4KzdicnBOaWorVDJDOXN6eTdzK3orVG14dTdlUXY2KytZR1h2NFEraUQra0ljZk56N3c3ZHgvbjlpeGYzOWplMTZhdUFWNHY4dnNOMjdPTTl2MTcyL1dXOGQvbjVkNTRjZndBV0E3UHFoZVZJMzJ3Zk4zSDlFZjl6ZjF3SGFXZllBUGJ4Sy84UE1QVWZyUlRlTXNUZnlrZ1BNNC8xRHhwY2VpSkMvc3hPMmQvZm5kc1ozWWdlKzlkOHI3RzlFSDhhWDc4SDZRZ2VvLzNsK2EyS1VkK1VlZFdvdkVmNG5ET3BuUDd6TXE3bTlJRDhsZjRueGFjN242YkRhTzdYNnd0MFdZYnFJajJuelNUUE5qYzJvYzJPYUZ2MUZUNFA4V2hqL3AvTnJEWDVDS215M3c0ZXJmMzloWkpHelNiWWIzNHYyTnZTM1MzTFZCbEFUazlPRHZHejlQdHh2WHIrN2ErWnNpY20yUXBWNzFnTC9KNGJXZHYzR3F1d0svd1A4QVVVNyt0YmNMTit4Nzc1KzNmOTcydlNsTHZid2FKSTZLalowRVB2bUJkRmFGSk5Pczdic21ZV2RaM2pjSnovYmpOTW45Z3J6Wjh6T1FsckdmRk4ycE5IZmtoVjM0TDF0US9mS3RNM0x3aGZNcHVaczBXYVVPZVYzMXIyOTl6WC85bi8vcWU4bC8vWitQNkdqL3EzZnMzd0xnMTVIWkhaNzNkNUdMOXZFMVJuK040VDVXSTV5ZXU3dng3Y0wvTnY1RkEyLzhQRHI2cDhObWhDNS9FOVF2QmRRNlJOV1oyRy85OFZ0L2ZMLytPQnNtOW90TjVPYXZFRTUxbks5TTlIcmE4SGZWQ2Z4b3FxdkZ4Tm5vbCtiNFBYenpFVkxMTnI4a1ZYL2t1OXpRZDlkWkduM1Z2clUxUjJ0aW1CT0FqeFRLYjlIL2EyS0plbEsvUmY1dmtmOFRSUDdYeWVZZUtmSzlrb09ORWk5S2d0L2VpUDlCYjBRS2ZOVi93UnRQNk9PVmM0UzM5U2lBcjNoaHZuVld2bHRnY2RidlR2eWhudVYvTGtuK2g1Z3pQNDhBTysvNVNycjdWaWY1UDVmY2ZuRUk5ZlBJckg3SFY1TFl6L0x6LzNidy84K3ExTXZIZVJuSHUybTY4YUxrbEFSUGtSbmErZng2eitBYnd5cHducFdOOE1wNnJwdEdqV0F4WWYvRHFmYy9RL3YrNTlKcWF4bnYwYXQrRStyL1JyMzluMHVnclNWOEsxbitBdkw4bTFuanQyMy9Ld09SYjBYRC95dk0vZDkyL3ErRk5INENNZjZxcHY5dm0vL1h3QTQvZ2VUK25XNkFzMVRNMzJyMkp5WmtrZytIdjNaQ2VlYTdhQU95ZEZPMEk5SDNOMkZSNERBVnZuaC9jM2MzSUg5dTBpSjFVM0IvcytDKzRKOEtleFA0eFJkMFgvMWc3Z1BmTGRMTmZUM3YxNVRsR2JIWVdaYTNSTkJESFEzN1RUUy9VRXA4VFVGVmNQTCtoc1ovN2lJNGpCamxSYm9wSjFFY0ZmYzNUQTlkeEhiaGhwUDJ0cjVKS3pjM2ViR3hDejhveVJQd1FwUUVTeVNUNmxGaSt6RGZiZ0tmVEluOHRFenNuUjBCMndIKy9RMUY2TGZNZkNRbG0xSGdoY0tQTTlDTTJDRTdOTTB6MGp1akN0ZmZGTkZMNU1KUmJtamZwZWhQOXREMTd1elJ5eCtqNmhuUVhmMGJoSFhWQnRXM2ZRc05majBkWGtGak56YzFyY0Qvd1hmYVVlSnZtblcvdjdFM1FYc2IzdCs4ZncrRno3OCtVeFRWL1huakIxRmUrSnRLeXYzcnhRYlltZEsrQjZTMjl4NGV3YitLemZia2FnRnlkT245U3dUOGYzMzBDL2RqOVZNTy8vWEIzUlRuVDJTYmFHY1gvdnUxWC9ZOXMvYkw1aGsvMlhVV2c3ZERHVThmNTEvRzNHTno2ZVptWjRPdHoyL1MrTDc5NjgzTlMrUURyMUw1N2YrZHF0WHVWZlRZRjdzSTcydWkvVkJ6Y0hOekZOdVFPL0JlYnNvSzk3V3lNejVlb3JGNytzT25EOVRKVUYrMkFIeEpRZVNXOXpmU2k1SVdYelorN2lldGJRVFJpKytXTHZBN0M4bzIvcnhJczVORjVzRDNzN09GNTc2YkpsNStmek5zajdyekV6L1B2MnhTcHp2eWl4MkI3Y1pmaEJzL0QxUGczZDk4YWwrR3VrcndpNU9YWkdqalBvYStEWXJ3UGNwZk9ya0JLVHFTZXRhK1ZFU3huMjZMZWM4Y0svM3pHczgxV3JnaW1acExzRzd0OHNITnVhcXU5dk5NUS9jUE43cTdPeCt1WjEwWEJ0ejR0aGYxYjN6aFp2UFVYWi92YlJjalhMRnhYYTlQOCt0Zld6OHY4cFBoM1d4N2Z6T2s0dTZ2c1Irbm0vTCtocWFvYWRSY3luMTN1NG1La2t1VHdqOTBaMm9Ea082L2JLSmRCUHpBZjRUc2dBVDkvYzJKb0xtNWNlM01kaUlRRlpGL09oMXZjMGJWNzIvR2swbDNKYmIzbklCU1RkT0NqNENQTmV2OVRWZGk1WVc5S2JiWlZSVGVwWkhNMzBTcFYrOHMvYzJuVlBpYm1EanhwbjZlUTM0bnZNN2JBRGkydTE2a2t6VEluNVBIelNadGtmVXVCZHZZbjBJYm9rdmRNZndKaTZtdUxEMG55Z0xrZlp2VzNhWWs5Zng1RjEzQS8zV1ZVcHJmMzRBbzJSNnFHeTZUd1dhYmpITmlaWDBhRGdkM0o1ZVVOSUduZG5wVzZOb3k5emRuVCtXK0N4WHdsMDBLbFU2WFlUQUUyU2FRRlI3OEYzc0xpbWFHYlR0TWVST3NvZkhTTEFWcFVNNHp1RmRjbWtESUZMVlA0RDNHSFQwYjFnL0t2Z3A1UU95MTl2Y2RlcXVtOU9TWDl5ZUhFcVo1QVErNnVYa2Yrc2t5eWUwaXlsOGlETmJtYnVoN1crQ1BrM0p2MTNvV1UxZDdXVDBVay92dTVvVEtvOEtQdTR0N2Y3T0dNenZUL1kxTzZMblVlcWlqL0xzUG5WekMwMmtPc2tYNC95dzc2RCsweVBRbld6MG5zL2lWalIxVTUzNS9nOHZjZjRBOWMwWVFYMDlDdjVMMUFuemI4emZ2MGRuM21TanQ2KzhycElQWTdsOFhvOFhYUEkySTlsOG5QUHUveXlwcDdjMDNHeVAvS1daREw0Mi9iUzJNN3BpZkJPLy9qVHZ3QS9FLzgwL0Uvei82cUM3YkU5OW9JUHpUVUhzUE0vOTBzTjRyUVA0ZEdQMmZCV2Yvdy9weC9HUVkyNXJCQ1lRbGJPTTN4VGx2b2MvdmdKU2RRL202SS94ZkJDWFAxdldQQjVCa1IvN1hnOGV6azc4R09BNStBOGQvdXVQNE4zRDh4WURqQ1NQL2ROQjRKamorWndCajVXY204dnhDaXRwMEM5RmlFdWc0SHN5aFZvMWJmUGZ2akpGL1I1b1IrUWRKYnErbXEvcTd5TitUMDZ5enZCRUJ1U0R5a3dLZkZOa2YxMmEzaVFmcFlqS25pc21jNXRTbEp5OGk5a0hWNU9WOGFja3ppbCtxNkJwVmNHdGFuaS9sMUY0ckR6Tk5vUzJLSDh5WE1tdFJRTk9NTWFXTGxyM2d6YnZGWTVhbzYwenhsOVBqNHBFNkxwYlduVFdZN1QxS1NmUWxtRGgwSnZ0eHVsZVgvR0J1dUU5ek1lT3RSNXB6S1krZGFoby9NMEpGMDRDeGpJdG91dEwrc2g2OWdVVS83bFhkV3pxOGJHaHI5VW1qNWVYQzhDUmJVSjRYZW1iNWovUmY4NFdtYUk5Z3NFZ3lkaHBrQnJwbVZOZGtlTzBPWFFQZVh6UGRVcFlyZHFBT1BFdmxMWFc1VkhtZmwxTjk3YzI5V0M0V0t6YWFVZkxqVWxPNEJXMEpPdEFVaDg4RWJrMS9tb0ZNbWExcGNaYUFnMG9yaXZJQVdJdlN4Qm1sMUg5N2xDYk5GcXc4VzhvUDlsTExsa2Yyb0Qzd0IxMjBwa3RhK2N0ZWU0b0NyS1c1a0hWdk9YdWEwTXFUOXdpRStjb1RWVkVkbWdDa2MrWnhvRDhPTmRWZ3M0V2hiajA2ZlBTWVRIUWZlSEdaS0xGcjhMcEhLN3VwcGlYdUlPUlVNVlJkM2FKbmErV3ZKVkE1ZFp3cHM0VXF6aGE4WmoycUEzVXA3VHlhNTJlR0o4TzF6VFNGczZpaFB1ZGxaYmJtNCtkSDdVRjk1TVdaeGtzVGlrL1VKYS9NVm16MWZMTFVQRzRHbEpoYmVSTU5zTm56STBWWnNjYWF5ZkpPMDhJbld6L0lNeU00YWpHOW5DMEx6bUs4Z3kwVWZ5MW9GdTR2YTFIRHA5bFM1VlNLejlRbGYxeUNXYms0ZW9LZXNObEN2M3N5ajJDNkZNRGFXV3VwYmxqaWRCMGNsNEpGZWZwSThrU2dXQXZXWFBMQnpxSVVlYmxVMXd2ZSttS3Z3NTBscWxOTFl6Zno5WDR6WWJTSHVaWkpDK1l6WStwOFlRYlp3bHF4anphd0hzeUJQSGZYb1BTTzFJaUxNRTJyeStHajlLandTNkRLNmhvOHpEU1Z4N3hBUFJIckFhdUhXbXIzWnZ4VkYvcGwwbGxXSHdFRE5lUU5rblRqZC9pOGxWT2Fva1RSZVk4bCtIaklObjZldHlRckNZK2R5NzFxR21ubWIydzR6TTFENnVkS1dqd2VTQ2VKcWxJRzk4eG9WNVMwdTBDMGJZYm1hbVU3NE5FN2x6ajFjYndnVnNvcFJHdzZnZHpjNUc0S1ZUUnBXdEUzaGY0dUp2MFRJc084T2FQM044c3ZENi9NNzNKUGxOTVo1NUhuUDc2OG9KVGVHeVZOc0psOURwZHYzOTN1OEd4djcrbDN0elhSM043ZnRxam05dS8vUHdBQS8vLzBEb1EyY2lFQkFBPT0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T12:17:09Z"
    labels:
      addonctl.dev/addon: vpa
      addonctl.dev/stamp: 23bd41cb22714e3c-1
      modifiedAt: "1798546631"
      name: addonctl-vpa
      owner: helm
      status: superseded
      version: "1"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:addonctl.dev/stamp: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:version: {}
        f:type: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:29Z"
    name: sh.helm.release.v1.addonctl-vpa.v1
    namespace: kube-system
    resourceVersion: "392"
    uid: 5dc6c6a5-45ab-408e-80b2-10be51ecb541
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt5OVozT2oyTDQzK2xWY2ZuT3FudHNCa05YVGN0VitJYkJKbG5BTFNhUTd0NTRpR1pBV1lRUUs2TlI4OTFzcmtDUmtxOU0rdmMvMHJ0bzFiUUdMRmY3aDk0Lzg5MjFpeC83dC9hM3RlV25pRnVEOUxyTnYzOTFHeVV0NmUvL2Z0eS9SSmkvK3IrZG5JQzE5Ny9iK2xxR1lUKzlwNWoweld0RE1QZjNIUGZYSGg4K0RUd1BxYmtRTnJkdDN0OEIrNHdIbTg0ZlJIOE0vR0lhaVBzTUhQQi80QmJvVi9aRzdteWdyb2pTNXZiOTFRenNKL0p1OTc0UnB1djVRUkxHZmJvdTU3NmFKbDkrK3U4MEx1OWptdC9lMzlmditmZ2NmMmhSdzdyRmYySjVkMlBEZlpKVjRjVHQvaytNWDBCK29EOVRaYXhlaGY2UDVteUp5YlhEekpmVnV4dHNpelYwYitKc1BOOVZHM2VUYkxBT1JuOTlFUlg3RHFRLzVqWjE0NkE4WFB2c1N1WGJoZjdoOWQydG5rVmEvY2NlZ1h6S3ROWWRQYUE1MmtxU0ZEYWVRd3hsWDcvbmcrYnVQRzM4WGtkdi8rOC9ibDNRVDI4V2Z0L2YwdXo5dm5mTFAyL3MvYjIwdmpwSS9iOS85ZWJ2eDdUeE4wSSt2N2grNjJVMlR2TmpZVVZMZ1ViWkZpbjVmYngxL2svaUZuNlBmNlErRHV3K0RQMi8vaGhzTXJ6WFQvM05MVVFQL1gvUUhadlNCZWsvQkcwRHFybS92a3kwQTcyNExQODZBWGZqNTdmMy9XeDlEL2VQSC8rdW1jWndtSDRvTXdHTkFwM1hyRC9MZFU1RHhYcXlWL3B4ZDJRSmZlaHlibXNZME1QVzd3TlpWNENScVpqSjhMZ25LemhYWGdjT1lnU2VFbVZ1eXNhMGZ3SVJqajA3SlVyYkFVNUtnaFNZVEJPNUFEWjFZUFVvQ256dk1FRXlDVEhFR0NpVUpJWEJFRnJqSk5QQUVmbVBOMlZBUzFNd2N6QUtQQVpUTnNhWERqQ2lKQ3lsYldBYWVNTnJEOXpxSkNueHhsazA0ZHVVdzlCNk82U1N6NEVrQWxGdXl1YW5Md09IV2dha1AxNUpvaFk2b0FiY2NwN2FoSHB1LzExc3VTbmN2QnZYRUpjVWZreklOWm5QMjRPa2p5dEpuY002bHJRK1RTY1JLbG40b0pFRUZqcUJSbGdIbkdnSko5SFl1WEJNbmZYYml6NEVYODdtbkwvOGZLV0pqTng0Vmt1aWxwcUVDdUplU0FDaEpsSUVUcTNDdHVTUnFXMGZRamk3YUoyMG9DWHhwelZuZ01rcm9DdHA2RW8zL21nem9FWnJYbkYxYnVwVTU4VEtRWW1YbjZQVE9pWWFVWllTVUZJMExPSDkva0FldW9lMDhZUmxNSXZZemZKY3JIRUtUV1FiUzZyQjFTcFl4OVFOdExlNGlpWk5kUTF6dXB3L0s2bVRlbzVkWjlvZGZVb0dGOW8wZWNRSDgrL05mMHVOajRDUmFZZUsxYkNVUjdqSFl3ck95R0xqbmQ4RmMwSEpuenFZT2MxaTdKYnYxZERxeURCbWUrVkVTck54aGVNb3Q5NEhIaEJta0NZOFowWTR3QzF4Unp1RFpRUnFiNnN2TjlNSGNTaHcrRjMrUW8zMjNZckMxNXVQSVpFYUZvNCsyazNoSU83b00zRWdLSmthMVQrTzFDK2xWbkFiUEt3clN5cFBMakxZU2R4ZThjR3p1RER6Z29yMVI5bzRBcUlVQWpoNDNqcXk1RkRUdkFyRWthQWVKQzNOTHZ3dGtrUTNkUkQwK3pjY0h0Qi9ST01EM1dabWJLSlRFcVh2VGtDSE50ZmJ1Y0xUbThPODBrRVE4TDB2UVZyWk9odzZabXh0cmlXV0VnZzMzR1o0SE4zU21IRFUwNW5ra2NXRnNHektjVzdXZVRCTDNnUWYzU1dOTFNBcytONDRta1lUV0JlY0o1eTl4TEhvLzNrODFsamdKVEtJc2xxSng2ZzYwU09MVXRhVXJtYVB6T2VRRlIrRGI3NEJqaFo0d3lwN203R2RKb0VPZkcrK2Y1dVBVRTBZTDlPN1l4YlJGemxKWnpUSzBKNWhHZ1JQUFd2dW9iUzBPN2NIbE0welluZlY0Q00xWXk5MlNuR1BNcnkxaHREVUhhajZKVmVCRm85QVMxSjJ6U3VHK0I1TkUzam1EMlhiR2hLR2J6TGFMbUMvd1htZWhLNDYzOWtDRE5MZTFEQlc0NVRCenl0SFcxR253SE1HOUdXL2RlTFR6dU9FRGxtdkRaM2dOclNIbTl5NDMzSGlRcHVJaDhBVHRPSW5CYnNLQUxaWmRDaG1EeUlkNVBkYmMwZy9BTkJRd1dROURSMTgyZXlCNm1TY0V3UVR5ck1IdW5GamJldHlyYzIzTHNrK1FkaER0bnUzcEpSN2x0NUl3aXV4WVczbWNkNVFFUEI4a0E0VnFuKytDdVRIRHN0YVlCZzdhdnoyNVo3VDNCTEJ6WWo1M29GeUgxd3hsYitvS2xPbFlwb3BUY2krL2RlSVJaUnBxNWpERDR4WHlxckFNTmJRRW5qTG4xVm5Ud0JQNHRXbW80WE9RQm1TK1pOM0RiWDAyRmMvVit3bnYwNDZ1d0s5cVBoTmF2eTB3cmJUa1lZc1hHenFWbWpWOWd1K28rTWZXaHl0SDFOYXYwaXJpZzJFRzVUbVVYUXBIM3NHTkE5Tmc5NU80b0tHc2RHS2tMN2EyL25ubjZQelcxRDFnY1hUa0wxSXNMOGt6M2ZWVjcybkd4TmZWbmE3emhjT050MUFlT0pDZkJFaFRZNnJhcDJvTk5XMmM3VjMzM0twN1RIMjRkUVpxaU00LzZlNkhKNHdzVTZkeklrZTNVR1paK3BDU0htWWR1Vk8vODBRZTFMb1Z6aGZSajdKeUJvZ1hLS2VFK2gxaGhvRXRnSlhOc1pHUDZTZjA5QVBFQnlIV2tjdkFST3NGVzZ1c2FYc3I4WGhkNXB4RjlPSU9XS2p6Y2ttUWQraDNRd1lkMnRCblYrZ1dLT3RVS084aWlhTXh2d3BBaDdyTTFrZmI1NGd0elpoZlRXS2U5b1J3NThiZ0U5N1B1NjE5RExIY0dKZ0hMaTR5SnlaOERQVUtvV2t5eCtERm9PZHc3Yk5xWFFONG41YTcrTnFESTJwSFQ5REtaVHpLcldVMUp3L0tvTGFzN2FmWEZtOUpFYVFYZUM3eXpoRzB1YVdiNkh4Tmc4M1VnYnp6alBFblNaUWpVNTl1VFVPamJHRlUya2FHYVNFYWJwNUZSTC93bkRmdzdJa2N6S3hvdkczTENQZ09ORmZqbFhYZ2E1VnVPT1Y1UkF1UXRpMUJpMDFEeXoyT3ZBUEwrS09ueTM5WnVrSzV4L1JKNHNhRkpKQTk1aFhnSmxabU1ocHJNc3JPMDRjVW9lR08vRy9SWHMxYjdUVmNKK1Bic3FkZkZuUHJ4OEJrUmx0UDRETW4xa3A1TUEycytCQmFnMmxnSnV0YTdoS01DM3hSTGMwbFgxcURhWTd3MG1PMldGQjNXK2tSVUJBenU4em5XbVpYNHp5SmFtclZHQjN5eEdqZ1JPdGNFcUVlRDRJbllRU3h6SjBueXVITWtCTzNaRE1uUXJ6MGhER2ZkbnlxWkw4b0F5dlJqcFkreXlGdXRYVWxoUmpBRmFlQnBmT1FMMk5INEJOSlZGTVQ2ZzlEUVpqZDBmbWhKQXgzSHNjZUxhUlhQbU5zTENpMEd5OXJmSDJaMTZ6YzFMMWpDOGNXRXFlaWQ3bmwrTk1YSkF1MC9Zd1o3ZjM1ZUZ1dHZkR3hjdWpFSHBBNGRXTVo2MXppVkl4ejUvRFo4YlphNXlUdTdFTUhtK0d6UU84cUxRUHFCQVZJblB3aVJlTm9NcGNDV1NpQTM4RnprUGFoVGFSTUxHTWR5TndRWWpMYVpiUzF4S2tkdlZYTHhwalBIRzZjdHJHWlc5NEJ0MlJYV1BiT0FqTmVCaTZqVWMvUkdFQWRJM1BEdldtb0tWbGI4Q1I0QU9LMVNWS2ZWU0JqL29HWTdaS09JenJORER3UjdLMGxPRXFjZkNSNExtcjI2MFRYY09xTDlKQ09KRkZCNzZ6Mm5id3ZrSWtOMWNYRW1PZmh1NkNPa2JnUXlZdTVNUTJrR0tDenNQVlo2NTFyTXNkeGZSWUdQbk5FUzdKQWFLUGFVeTdNbkZqSlBWMkY1d094VWdGbGJtMlhST00xc1dXeWszbjE0eWFzcHlpSHlvNE9jOWU4N3pVZE5vZjI1cENDdG85bFNKQ1dRamYyanBPSWxhRStNL1VDVlByS1paRGNndnFybml2Wnh5dDBFSklGbGY3QnVEN210eGF6ck03Z2hOYlozcjBoNzR1STdrWjI2VHhSZGs0SEU0MTNUeEc3aEhOR21GUS9BQS9KSkJiYjdOd3MxYmsxbEV0d0gwdEw1OWR1T1Y3TEhGemJ1TEZWNi8yR050U29sTGl3M2l1M0hFY3lGM1RPL2duYjhhR3RENkVOdlpZNXFhYXJwM042ck5ZNjZ0aTJFYVNuN3JQOVo1OFdSQTl2VGVaQVcwS3ZMZDNtejJJeTE0NWY1aHFVVFpXTTZOTFgyM1lQM0ZmV2lWaG9jeVhXdkl1OW9UMEl6N09TNHkzc243Z2xsT05LQ3ZHTHhVRWJETWxVK0RjbEQ2YlpoR09KYkFocDVGT0lDTTNGV21JYkN1VW02NHljRjJYcWJ2V09HbGM5emUrQ3AyalU4SVNneGJZKzdOQU9tVitIQm1VQkZCRERJdG5BRGNtNklCYUdOTXpUampnTExBR3N2QmEveVZDM01BREtuQ0Y1N2doMUZzUmlyZmxDK214d0h5ZVhsdTVsN2tBdC9YbU5RYUxHRGxab0t5WjJjTm15M3prVnl2Q2R5d0RLR1ZUdlU4azhoOTFyWFp4eElwcy9ZeG5jbmp1UngwL3o5dHJVMEVJeWE3d20rd1YxZm5LS1lWeG9yOGJhZXBMQSs1dm5HMWxaejNGdDZ4NXdCMTM1VGQ0RDE0TE9zN3RYUS94Ymh3YXhQaVZ6K2lSeE1zUS9hemZXOXM1QXlUeGhWQ0tkQnZFWXNRM3dPOWpSeXlKRFdBblNPTVNYbGJ5RS84WjRwVm1ySllERU1oUmtmOHhxZTVWdVk5U0lpekhOTEVVdGQzaDI1d2hnNVM4cWU3Nmk4ZUhlMHcvNVVoamx0cTZjbmswMDE2MW5aNkRPM0JqcXZTSDFscS9LTmJUUVNkVE1FOWZJcndUdEEreVBrbkpKc0hadWhQbk5OSkFlZkZzZUp6eHQ2a1BLTnRUaENWYWhuUmhRRlZheGRZV1NPQ21TSGg0REthWWk2WUVIa3dYVWZ6bjY5N1FjUjR1NUZFejFKU054c2loRjQ0TzFXQWNTbU9IckN5bVF3Smo4ZXhsSTZ5WDVkOUNtOGFOdFpKZ0hIeDdQc1pCd3lDRDlTT3NpZ3hobW9hOGorQzU3RHNkVzBXOUxBZjNHMjhUMzFkQ1prdm54TXZneVp3dFAzOWQvVHhmanNyWngrM1MxcUcyUmI1VzdxNSs1NUxmQTk4NzYvR0RPYkU3YjVweitaTXpUZFdPM0lEbGJlUG9obHJpUWNtTlFMQWRhYk1YZ3J0cC9pYnZMSkM1TXVuUEIxNTdtcjlQS0tVNkhOT1lNdE5Ka3RFcXZoNDZvN0NSUkRXMUdPMWI0dXNMTnJxRUJkNkFlSnh5V3dUWGRpdE1XbHZZeUwxNEdIc01Qb1IwdkNZK0JJNHdHbGlFRmpnQUsyN2pDTGsxazRESWoybzBWVVB2TGlOL1RZZ0JqNlhkb1Q3SDhIVWR1ckIwZzl2WEVhVlQ1MUtYNGtEazZwRmZwVEU3WCtFSlVNa3RBK0NKMDlCSHRKT3FSeUcyc2c0M3B0cjFIWFQ5RGpjY1JacHR3NDdXcDA4Z2VJN0s0R2ZNRUk3K0NVY2t6c3dZdjl1UFUxR0kwS0VzVDI3Q0FFNDNYTGdQV0VHdlV1RlhnaTFQNzd5dXhheldYckpsL1AzNnQ4SHAxTm1SZnM2L0JzOVhlbmVHaHRnMHR2b1pEcmozYmFzKzZQRzRtQU1VN0VGM2h2VzJlNCtUQzB1bWRtNnlqVTNrOTVaQnZ1bmQ5TGRtTW40c1BPOU9ZTVYzNWdteXNFSzdwU2ZEZ2V5TWYrVW5IKzhscURIa2R2cWVlSDVTbjUzdGtoYmErRDU1RXRyVDFJV1ZGNDBnMnBsdjRmMGZYQ29RQnVBQzQ1VHF3alduZzZjTTE1RWR6emhhVzdvVm83RVVPK1dRdGlXRG5vZC81cmNScHg0VysvZ2pQWjVKZ1dVRDJ0YUV2c2YyT0VHSVo0RDlhR1Z5UEJMQ3Zmd0tvVGZ1TTNYSlk3ZWRGZTY1Zm5qWXlDSjJsUUFNWDZRSE04ektTUFJxV0g5VjkwR1kxZUJycTduYnNvc2ZHeUcyZHpqd09ZeHhDeTFzc3M5UXU3eVBzaGNmRTg4RDAzNUpETlI5MjhZdTBsNkt6czA4Z1AvZjdZanU2dUJtZk80bE5YT0N2RHYzVjYrdUphNXpJSmx2Z2ozTkdHemE4MHQ3RHlrWm9hUEIxMjcvOTdCMktUY3JHTkpNRWNKUUVQbklHRnBCSUxKUHNQN3IrWE5aeHJBcnZWMnVIbUtZMGRYQzA1dmdhMFN1UnhNMjJyc0FqM0ZiWk1jMXo0elc1TDN2TmgxempBLzR6MXR0WUZ2U3N2eDd2VGQ4dzFsOHRuWVo4ZW13ejVoRmp4Q2FPcDU3UWJFMHZBeHY3U2FwendYc21UbXMvUC9rYit4bEZkWWR0WUlJdjN2SVRCSmR0cERaMldETGF5ak5rUWxmSVpxSXNReTVzZlloOXFXc2F1QU1sdEJodDVqQ0h6QnlzUDBtUFZ1Z0loOGpVbFkwbWpLWU80eDBYekpCM0Uzbm5CdG5SMGhYYWpRSGxMK3VZTi9iZDZnZElCek0zQm95dEg0REZhTHpMS0tFRHp4bjdxR05UUHh3dHRFY3lNSFgxaXhNZmhzdDR0UE9nSEJLMG8yOG9sS1ZUbnlSUkxUMTlDZmRwWlJwc2FNWWd0dzAxczR3NkRyQjI0OUgrT1dLZDJmSXdOUzVoS1Y0R2pqNWlrSTh5a1hjT2l1WFRvY3Z0QTF1L0N5cWJuY1NQS0dpZklsKy93VkkyaCtMQ29VY3cxRXhqWmFqVDNjU0N0RDV3QmxwdWtYa1F1L2JvbFBYdnVjT01OaEQzMnN3eXNFUTVzNUpyOEJSYmV2QTgyM2orRFg5aWwxNUFqT01UNDdXTjVFS1lRMXNXNmtYVFVGZDJLMTRreGNPZEpXZ0w1RWNlcURzM2tnTHBKS2FFL3o2SnowU25QakxJNDhQRXF2MldFS01qdWtCOGVlb0RhVDBIWmVvbFRJUDlIOFRHcTNqYzA0Y0UyNU14Vzc3TnRsMzRsc3hvMmJpTnJ4SGFuVFYyMDdaWW5zd2FYK3RwbktEU2c2SUM4TDRYbVJPcnNsdU9JMGZuOXkzZjMrbCs5ZXNBVWFhZGVIbnUveng3RDZTMWNkcWQvenA0d3VlZTJnellXbytqdUh1TjJGK2RQVzdqV2ZrSWJXQnJMbVZQRi8ydVBYdnl4ajY0VUtZd3k4cyszWWEyejY1MzlCeGFFOExnaFdtTW81Wk4vOFplbnRuKzdYTTQ4MGxmaWhkZThxTkpJcnV6T0pheWRIb1A1WncxWjJrWHh4Q1JyRy9MNGlyT0RXV2dVOVorV1dLVHNNZUdEL3RqMzBoWEQ2QXNCdytPd0I5ZGl1Q2hFei9hRlhIdnZjUE11ajYwSmgvcExMNVJ4U3RhKzNJZC9SclR0bitnanRWRFBuWjByYlFZN1lzWGE2VUgxeVFzZzZmbXVhMHJqTllMZ1k4cy9YRHM0bmpzejNpYVg4SmhmVEZ4cTNRWUdzV0xuK1pqU01PNXBTdVVNN2dVOHlmUG4rdjZlZzF0bXFuOFQzVmNwMDltWGhIVGJuQXU1SzE5SStPUUxYVFhvVjFKNUdsbm9GWTZBVjc3ZElVditaSThlb1VQbEwybDQzbTZqRlo2TVZoWlMzNWxNc2plZW03SE1UdFlVMVNBT2RCS2lJZG5pQWUwTys4aEplK1VhV2ZOSHhmeGFJdDAvME1hZUtKTVc0VHYzVVRiemd4RmcrOTdqc2FNc2xnZWxYSG5tdWpHSTlwOVNBTmx0YVNueHhrWlZ3RW1nL0phWm00OFFubC82RHl4TEtGOGc0VnpuVU83eHRacG9GWTBOVzVqL05ZNXh1SE9IYWpQbHFFT25JRzhxYzdRRmtaSDczRUlQSlJybDdleHl0cEpsQmFPVW5JUDRobERGbER1Rk1vTENDVm5vRkNMV0tONjRnRW4ySEdJOGd3bm9PSk40dHZXV05vUkRndExWMHFyWmU5Zy82YzJRejVMUmx1NXNkYURWKy82ei9ra0o2T1JCOE85RzRNZHdYdTVhU2hIa3QvVThhOUQzR0xySTNMZWg5QWRLTS90bU9NRjJmV3BTOHVYNStiRW83V2xLY0FSdEpVbmpFcENjNjJ6T3NVeTNmazkxYjZtbmh3WUZJdVNjMXNmMGo0bjRieTJhcjllM3h2S1lRN0FqVEcrYmZDL3VuTUVyYXg0bjhUdjY1amVLN2svL2ZJazVtT0lFNUZ0V2NzUkMrSitpT3V2dEIvd3ZGeGhsRHVNTjF3T2NNd004cVk3VUtHTnR2WEVDL0tvdmQ0QnUzT0VVZUpyeXQ2TnRkQjZoRGFBUXJuUW5rVCtzMjc4d3NINWpHbmwvM04wL203SkZNQXJwV0E2SDBlZU1Obzd6R0ZuRGNERU1wRC90eWZmRGZFaHhublJPUEtZRURnQVloR2VzZzBsdG5VK2NnU29kK1NGeVlUQUVyWGNXdkpiMy9CQ3Z3L1BJSXd5M0NGYnZyYWY3d0tKNURndEcvMFFQZlhna2E2OTJmK2N4SVhFNzM2T3UyVnUyTkwxNjFka01Yd25kWUYveDIvNFlkb1lSZDQ1d21Ibm9UZ2ZzbWMyVUwrN0pRdElUalhLTWJCMUpTVDJEY1NFN1h6Z1VCS0d3Q3RaaUJ0SWZnWDJHem54Wjh5YmN4YnFnOHpoMk5DSklJM01Bb2NaQXBJclZaZ1FLOEI1TU5RMVBtVTQzOHlKUGMwVm9LNDhqZmZ4S0w4ViszUFV6SUk0VXhpdFoxQ3VMMXU4RWxYK1psQmF1dnJvb2JpS1Y5T0lyUStUdWU1dG5ZRU1yRWNWMnJSYmk5THVvSDJMODR5UUh4elI3eVNwZVNDMFlyaDJRUG05TWNaMXh3ZnU2UHpHMHRDNk1lNkJtS01aSzYxMGdjZU1TcnNjcHdqM2NXcUk4bDhoM3d4US92alc0MXA1SXdtS05XY213Nk1jNEtkNTlVN0VoNVNsZTBPazkwUjE2QXJMVHhKL3RwL0lwK0V3QjdRSG1zRkM3RlByU3Npam1qNE1QY2pUQXVLdFZyNllXa0RjQ3ZXMkEzbGp3V05zTGVKY3E2bDRZaU9SOFpZRGlQZGVHNGZ0anRPeHRTN0ZTUXBnR2V4UkVoNERlUDR0Mmcyd2p0L2p2SjlIZmpaSC9tK1pzUXdKK2N3a0VmSXB1N2YwV1dBeWZPNmdIRDQyODdpN1FFTnhiUndmZEVzMk5RMExRSGtoaVVwcTZZY2N4VXBFSlljOFJIVENWWGE5cGNGM2pqdTBERzBibDlFS3lJY3pabFM0S09kK0hIMVpVWWZKYXJxZnJNYkZsSk5hT2NiODN0VGx6QkVBWlVOYVdDTjlWdWNCVG9BRjNFVEprSjVCMlBhUVdiRzI4blVsdHhiSWx3WGw5Z0xLM2VxOFhlWUFMR1A4cWJITklZNGFiUzF4K2tsNldGNlo1L3NZbUltMlJ2NTRrbzlsNm9lQmFZQ2pKQndBdElXUVBNRDJVdUtVK3pwbjE1OWp1VUprVXdadEltY3dDNUIrRWRkYjZYRzB0ZG95Q3NzVWlLT2hEWkRnODJCTGlDSE13Vlc1bExTRi9NRHRlRlhIdjB1ZHhKWDIwRFkyaldrbVBUemlaeUtxbUp6bllPNEo5dHQ1cThjblpMTStwTUZTR0sxVkFSemRSTVAyM0pxOGY1eGR0RjhkWGFOTUhmTHFZMVRKZkhmQUFoUDdJd3ZUQ0RVbjVobFRCOUFtZ1djYlRKR08xN2Eyb0lXT3FLYStCdTBRallGNkNNNnZpbU0vUnl6cmlGN29Hd3FMOU1JZTQvVWFXelZ5Z0RLWmNGcmxJNS9pakxZZDlYWSsrTC8rZGZ2M3U3NlNuOUFIbWIvSmUycCtJdllCNVorUStoYXppbVVUK3NKOGpQZ0MxZjIwOHRsUmpJYjR2M0NlTHVLdDBkYlNoNVE4cUhMTTY5ekRvSjE3MlBJTFhxUWxMMkhEYmc1OU4vYlp5dCtEK0huckNXWWdKZGJlbkZNNFRucWVmMzhCV3lDY0hIVnkrSkx6dU40a0drZWR2TmZvK2p6UnMzZlcra21xNG9YVldIcGwxMDlpYUtPdTIvWjlPK2E1bFRqNTJQWXJOdmliMzd1Y1ZPY0l2cmFlQ3paRDFHTVhYYkpSM29xeGQyaWk3YXVaY0d3RThaSVZqMG9TODlpNzhTaUM4dUNWL05lOG03UGFpbTFoLzNCaEdXcHA2OHB4S1l4S3FHc3U1RHN4cnZEWThlT2Y1SGMwdVozdDJGcURPVU5MVUV2TFVJN2QvREVaeDJkRWVXZkcydG1jSkZFN1dsQVdEMlJLNGpTVTZ3RGxrQnVEbFV1ek96ZVpaY2gvRW11eFp5aWd5dWRCZEZmbHp2VFNkYitNYTNLNTZubVRmS01PUmlLL2phTXFYd211cWRLSFdtMGprUnl3Zmw5UmhHTk5VaWZ1YWhvYTVReVVsYWxEYk9UdVpBUGFnVGdmL2duWkpuelM0cU9xUG9kMVJiYVcrVTlWblUvc0hUSG11dXdmTTFHZWI0c1hXbnpXckhjY05mbVJ3eXJuT0dyMm5PUi9rVnhiQ2NkNjRSNDJjaVk2elMyV0tuNXRhcmJtM1ZxUktjNWRBazZDOC9DbEV1ZGVtcnBhMklhQzFrcHFIQkZ1UkRpSzBZQXJUZ01jYzFVbzAxQnB0MlNubHM1RE9rb3RRd1lUSW90eGJhSzJ0d1Nld3ZrbG81Mk44czh4ZjBsQ0NIQnU5amlZek92OCtPZlprdWFYTk12T3FDV3hlZkErcWZEOEYybWRkMkhGQURpQ1d0Y1JWTCtiQnB0cHNWYTZERUQxV2xBdlY5Y2tqbzF0WGNzdEh1M2hKOGhIbFIrd1U4L3pDZzEzY2s2aXhzNnRmYVpSeTMvS3lhMVlJY0owcmRpM2pITW5vNzZZckxMekRIbGxZZnJjV0VZVmk3ODhyOHN4UUl3bEhBRXdsajRFN2tDWklibUdzV0hxaWVwZVJmbmU3QitJWng3U1lNS0V3TlFQbE0zUksxdlFWbmE1aDNpNzlCN1NvSllQQStTL1FINDFaNkJSOEowT00xeTd4elJRVUUyRkZkcjZnWFpqYldsRHVjaUUwRWI4SkQyWWwreldKWWtsb3pWWkpBOENZbzBUV3ZwRThwWjJMc2Z1cktpdTJkazVNWG9lWTdjNW0rTWM0VjRmZkk1cHRzS2tkT2pQOFRVVXB4eklBTnBIblZ4anVxTDNLMlE0dHIvUDYwSnJYS2xDV1FwMTMxWDQ4MUpOQXBHaGFKMldJUlZZLzg2Z2JLQWNHdHFHME1ZNWZlODZrT0lEZ1BhNUc5RVlBM0owUTNOenVsMGZGSjNXQzEzekxOSWpnaGJpMnB0TE9nekpSTWliRWJ6WEVyUnlvbU44T1RHYWVQeEViMk1ZS1pBU0ZQdW9aRTdXcWllQnNtczkwVWZiR3U5VjlUUWx1N0lodlRETHl1WWcvbGFxNkdBb2hJUFA5ck5vZUg2Sjc1OTM5UXEyT1RIbUlya1R1Y2Z3UTdjY0UreUhyejI5aHNHYUdwVDFXWDNKT2RacTlqSWFwemkyc3V6b2lhZDJQVWl2amx6L3dQcVZKazlLRm10ZkJhcGZmOEoxeksvVXRQVFJvNVJKWElqcS9aOUVkYmNrTmZDdG1PRm5DZG94akZZK3pXdWZZMlRGRUtNaHYyQU0zekhsK255Qi9mbFlsaEZTYnN5enVJNENZaVVsZEdKVVV4UlpjM1pueFdaVkozVzBEQXU0TVo5THpWcVB6eVZMT3drOEh6Ynp1RDJTVy9oc3UvNmJMNHRIbEF1RGJSVWN5NUdKakg4ekQ2Uy9EcENaenJLcUptNWhHVEswLzhDc3FqSDdTcHR6TXFjS0x1YjN0bGI3RlQ1SkFyOTN4V25IeGxVRktGTkdRMGYvK25lMDdOcmF4cS9pRnEvSXdzcG5YbHFHbFNIOXZnNHpGOW9iQ1ppaTNKcUhOSmdHbmRnT2ZIN2x4bHJvQ1ZVTWpEMUNHdllFTGZFclBOSDR6V3JaZjFwUDFLMWo2b3REOXZrd1QydFZwWXZ4anBadFhmbmt1MzdrczdoTzI2ZGMrL3VCQS9tczVkc2ovdSsrR0NHSkNWK3FweVY0cWgzUFBxWXRMRFUrcjJWQjl1NndYWnRVamQvZ3pzVVkvbzN5cHp2NUlSaWZJVnZrNUQzby81TTUrMGRsZDlRWXBOeDM1cmNrR0FYYkpUU0F1TmNjS0ROazM0ajBhSUo4WVNQS1laU2Q4NUFHMnFNeWEzejkrUC91UUEzZFJLVmRuaTBkUm03RkUrczVmaWRtNnE3TEZiVFMxa2ZyTm42YXpzN2VHWnM2eUQxREJwb0FaYW1DK2xzOFIyTm0rakR1am9uenJPQitIRjM2MzdNR1R3Q0ZwWTlvanovekkxNm9DMjc1NDZKT0RtbGs2dE9UL0hGb2k5WCtVRXkvYlI5TTUyL2lFem5SenhBWE9NeHc1UW43NHRUbU8vV2hkUDdtNUxDcTQ2MnZZWDFTVE9iVTA2bXQ0Y1p5YUpiRDBEUFUxQm5JbVUvaWhKTTR2eU85RmRxeUd0VmRRMng0Z1Q4N3ZRcXF2VUh5TTlIeUtpOXVNbWVoUHNEeGNianZmTEZ5bUZGcHdURlA2c0dOS3Q3ZXNtR2VJOWJCV0UwN1Z0ZTlXQ3ZOQkkrRlphZm0vYXgzdGE2aitER2tmMzJBNnJBSlJtZEhMMW9WLzRKNlYwYmpXSXhHVFRpV3hySVd6NitPOVNIczA4YnNGUWFnV3ZYbUxCckhaRVk3RjlXMG41d1ZYYjJ6a3hzYTZBekdjbTdQZGVTRE10QytRRnVnYU52U0U3MXRTOHNla2ZHTVpjZ1JIdGNESHQrbkc1RGYrYkxkVi9jajZOTEl4ZGhneDIvcUhWczVDOTArQUxXL0h2bkN1dlh6VmI0Q3prTXFQZjFBNmsxUlBtWHVRTHNRWXRFNXU3VjBiVDJKV01VWnlBRGxnUWdRV3lGN0s0Wjc0UXpjdDN5dW5mbWQrc1hNbUYrMTdJbEF3bktpOWhtU3ZhcHFHdUh2blY1TmpiKzE1VTlwOTMvQnRaZUU5eUZXclhKaFpyVWNhZUk3WDNkR3ZWanI3UjRJSFJ3Mll3NjBPMUNCQ3lEK1dGN2JpMkdOWlJXU3Zmajg2bDRHL041ZWVxVXowUGFZTG5uYUUwWkhrK0ZSN1BCTi9oakF0ZURlWEs0d1dyZDhibkNOL1hRUDhUTEM4UHZBWTFBTTRvSzh5U01KWEhvdnU3UEVhUzRKcExZSTVUSm94MGtMWStMY3VnNGY5c204eERKbU9hbGZ5eVhSQ3oxQlNZMUw4c05nOSs1RldhR0dGcFRsMEM1QWMxT2hIYkR6ZFJvNGlkcVpHN1FWSUo1eFVhNllGbnY2NFdnWjZ2ZlBMMjcyRTJQbjJyZEU1UHRvYThlakNMNGIvWmUrS0d0Ulh2R0VZd2NJbHlKWk5WNUpqeWlldDRJODZqQlVTNTR2U2Q3QWFPQ2dPQmxhTDdJUk5ZQnlGQ0JPT2VLZVpHb0t6OWhpZ3NxM2lPaGxFdlN2U1lyUzZKSitrYUowaDNQUWwxSC8zcW5lYWE1bmY1eks5dUlvejZNMGVlK21TYkZKQWZBM0gwbzc3Z2F0S29WVEJVcTJiYUUvNnppRGhzQ0orY2dSdEhVN0NPSUpCMUw4Sk9NbVU3RkNPUnlidVFPRnJwdThDUXBpS2l2R1Rwem5rajFhK2pJd0dhMzBCQkJqNG9ZR09ncitJcWRjdXpoVkZvaHpBcjhIQndVZ29ZbmFzZDl4d2I2aHdLUWNOMkJEQ2lDMGhCa1VkRW1WM0ZvN2o4UjJVN1JSaVF0NFdOUm9yUlhNR1ZpNm5Eck1hRE5KVU5DaDdmaTRJTnp2em9BZ0ZOcU9EbzRJakVVME1rTGNlSlE3QWdxbVJNamd4bUR3d3ZuQU1VNk1obWg4OTd5WTRTWXViZWR0eS9GckRsZ2FqcXNzMkFMK3R5NjRpc2JSZERIZUwvUjE5SVFJVVNiT3UzWkFBSzMzM0dHSDltcU4zb2tLdndXdG5CZ2VNT053NXpBNWNuQ2d3Z3JrRUpPQkk0eENpNk5YbG9IbUhLSGt5cmxFZ0xwTU9lSzBRTFRDMFNoSkVqbGdHSTB5eTFGekRScjR3dUU0aVpVUzdXZWk1bTVKUTZYSVFKcWI2QVh3NGZ1aUVmQUVjcStPNlBJNEdjQjdrUk9qV212SFFWV0RlYlF1T0RaeWxKeWR1NjBQNFZwRGk2dm5YaFhnQXplaTYvdWxMcWl2R3c2Z1JuK1lKdXQ3RWE4WXM4Qmp0TWdXUmp1N0hOYkdWQlVnbjNUbW9tYU9ydTA4UTExWWtPWlJ3OGc2S05nWTNjbTBiNzU5ZTQxNW5GeHpSVG56WXA2eTV2UUdKOENwOFBlK2MwVFBFUU01cXZoMVVnVjM5VHBRVElEeXBYc2E1MmtsQjlxT3lEWlk2QXR5eXdJR0szMkJsVHJoNFN4UmVIWTFFTUVncE4rZ1FzcTFhelE5UW9YcERLREJPYVN1TnA3SUd0NTJQS21yVmlDeXVhZDJkc3JBaXdHU0hYTUlXSVJSNlM4eDRIaU94bVhMQ09tYjAxa0NGbGwvVDJEdW14STAxbWI1bzV4QzZ1cHljN2R4SURWTlU0QmJKN1UzanBvVElOd1gzQ2JycnNjL1REbjJzeVNxcGExVEhRY1VCaU5RUHFqSGMwY0dja0pWd1VQazFIak5LU1NMdFg3SlNRTFJ6bVJHK1hQRUxtYzBlK0tNSXNtWURFbGNGaXJkTU0wNzZ3ZG9UTkk4VEYxOXErTkpLbG5aRTZkQmxjd2pDVXBxNmNwR0V0blFIU2pRd0lvczNkcTU4VEt3alJsSnp0ZU9FcTlPbHhBNE1yanBGUXB5aU41T0V2aWpYVFVCUW5LWHpUeEVVK2IyeE9sMjlGRHpUVzIvUklrQ3kwOW4reUNxSzVkWGRpWlRBTHlYWk0xQ1NIa2llM3c1ZDFqdExVUE9IS2FSb2MvUitIQTI3dVVnNFg0NlBuSE14VnFJakNoRE9mN0FlVjRPWUxidWF5ZURYeWhDYVNYN1FkNDVjMndpV2R2aXA4T1VheEszVCsvckZyRFYxeGlIT2RDT3JpbWt1UHZUcS9RcVFwMjhEMGloL013MDFQUTVHdThzUTExaGZZMzFEREk2VUdMM2FPdWc1SEsxOUhTdFZiaG43UnhSSzVwQ3pKclBLNzZEK3V1RVh4WGtTSzhMUU5yblNBb1ZGc1NaaTNTTzBaclAvdXlNTWsvUWlqNm5NT0YvcUVmSmVvY3JONWxWemVkYXY2azl2STFsRmNTRlpBMG9LRk0xTldyLzlxcHhYeVZCbnVpeVUvMTN3WmxCbnJuQ0FScGhlcXNTbVBDemw1d1piVnVDZmd2THcvdFBncjVRanJXeEE4UmJWZE5DcEU5L08wUC9iYzVRYTIvTzZkQVNhR2dUd25HTFRwSUJ1TVk1K2tPY2lCY1NPamUrbThheG4zaFgyY2NuQ1I2UWxrTXpQb0JPTXduaGFoNklUc1pEQlNXa3NLUkV1Z2ZLZDlTYzdLSjlWNUtnUDdHbjBINmZQRXRYMTFIQ1FxZXBUWlBNdG5KRnlEc1NQUldvcU5PWWhKUEs2UU9yMkhNcHUxQlVXV0drRS83dVRmcnBUVFNwTUM1eUtpWVhBbk1kSjI3elRML2pyOFk3YjlLeEs0eldiem1PTGptb3BFaSs1SndDSHJSQnhKL29OR1JhTXM3b2U4OEIycDZYK0IzS051SnNncnhUT1doSGw5WUR4NldnUGVHSTdNNFNHc2NxdEZzbkF4S3M2TmxIVjNodGZUOTBIamp3TjJCMzBCNjYyaG5JN1lNcWNFNzBKL3JORXFCc1ZvRnhkWEw0TnZQczRpbzU0aEViNnBKZnJVcEFnbktFSkExQm5FdDV4alJZa0dzMitxQUVLVm9RMzVDekVVNFV4LzQ0Zm0xeFVDOVZUYUFiRzd2eFhYMytDeWNPZC94cUpTcmkxRkZ5REVwa3d6NHFWSXhDNURWS1hzY2ZKVWkwTFVwMmk3V0JKRlJKTW14a0dialJqNm5mQlE1eldGZEY2VGdBQXpHMGVrUUZMTVMzMXkwUWgzS2xrMENHQXlVUlNpdzZDWmJJbFE3cCtOQ2F2YjhvVTQ4OU1yVVpLNmg4UkdRdjVoSXVDSjRqMlJwYW9ySWdaeFdSWXRzZjRYL3I5VW05Z291S2Ezd3VYLy84ai9ISFhNQ1hKN2l1c2tWNjlUL1JJNTBBVXNkKytUcFpxakhXQlpseEpodjQycjhMdkJpc1NISDgxVHEvUzMrWE1hOWxXSms1cUpxWS9IUU0ydzJTenE1Tml1cnV3ZHVZOXMwZzJLNjE3aDZkUm5oT3U2RDNTeWw2VmMvanBKQzFXNDZnWHNuOFdEdC94NEN0Z2xLVkxZVGxvZEFFVmlXQkZQT0phb3JrY0kxQldWUzRTajdvZ3hKeWlTeXZtdjhtYnN4dmthOEUzVGZNL1RsS0FzNnJwbE9OcnhjbGlPN2RlSVFhaHJVQ3paY1NVMXBOOTBQU0FMb3BxSEpMU0VPZGhnN1JTUkVHb1QrSVJjMmR4L0NaSjA0TGxQU09DcG1yZVVsWmYwUElTM3B4WjRNSWFzWkxpaEYzaUdtcUk1STZXN29Gc0tzT01sOFhyRHJwQW9lYzUxVVFxV0ZFSE9tdnY1Snd1WW9neDg1MHZLbm9DMGVJbUZBblZDQUpjbWd5ZWVEcHc1VXRvQWp1dW5iZzl5ajhMN29WNGdwU2RlZVVPT3Z5bWpWOU1aQlNpUzUzZm1rcXhsRUZMMmc1aFR1R1FRdDgvSmg5clNxME80WTlaQkNIc2VKcUx5NGFVUTgwNVNZYUZMU29FeHMwUUZESHp3NW93ZGtienhIYkRqaXViVU5CWTJBZ2RMbkN6OVpObkJueXRVRlBMZ1R1dk01MmI0QmNFNWhCMlg5UGN4eDB1N0EvWjBFams4R2RWeVJCQnRKRE1GUWU4TmNETEVNR1RZQ3lCblZCRjlSVlZjS2txcVZ4OHY0aENRcDh6eEUrRDhlM0lYQVJTY0R1VmJvNTRjVjJZSExkNFlVMmIxNTEvMGtua2lxNytxMkFhaVk5UE82bnErWCsyL1lVUDFzNVFGODU2NVBxOW4zZ010QUlyZWdQVlM3bmtINlI0U1pvVy9MbHNkSmE1SUhKaER0bm9LQ3FDMmVncHBZaEJWWEE4SHBuUlBXdHU1OFFxSy9wOUx4alVpTjM2eUJ0bXlaNkF5MFEzQ01RS1BZOEE1VWwzdzFrb280TTZNdG5IZ3IyZDRQdnc2TU1GU2R6RjFSS0dzb3RYSUdOcTJkUkIwalVvZXF3UXlCWVVIYWVmbGlUTDJkRXhFQXFQYmh1Z1U5TUhXeFBEUWVISVY4K0lkM0dXN3k3TStNTW1BUDFZa2VXczQ3czhMMlBJOW85QVg2dFFIMFY0TjFhZ3NaTUdBd2VFTWdmc0tnTEMrNjhJVDg2akhaY3hDTktOY0xNSGN5aVMxV21jdlZsS25FS0RSY0VVbFFqM0VPZ2cvZ05LL1RRRlRGZlAzRnF0YTdqcFAvK2JoZFJuSldEdXVzNkEvV0xod0xTZTZqUE1wZFVYRndWU0wwYVBJYlhHSEd2R0xVZEFJMUFjd3Vra0d1TndUSUJOUmpEWHowam1iSUV6QnhkUVZ2aHFzano0S1Zwc1B2bjZNM0VrcWZ6TFBCMkVBNEhjaWJrbnVkb1RDa1AwMXdTMWRDTlBlRHgzWURQaGNCYmY3QzVOYWY2aXdDdkEzN0ZNeEFRM0ZwMHhjUEZnOE1NWTF2MzZPclphNTNhVHo4Z3lhWEtmaVlHZHl0aEF0TmVmYmFEMnJpb2dqaklHS3djZlFUUXQraG1PSWRHaFdWNGRlVUpCdnJtb1RZV0dMQzJsbHBzWWY3NkpEME9kMDVNcWppYlFGL1RMUXNIVEJ2ZEU1L2QwK3A4YzU2VVVYMEJDdXErbGd6ZDltU2pOK01JU203cjJ0WjdoR05ZbWRVS0t0WGR6aGJ0UUZObmZ4cmVhQWVwWHZ2cTJ3VitPUTN1VlZuMnlzUHMyUG5xV2RVWnFwR3pyVUJOcC90Vjc1ZWtXaDJLTG5hTnV0QTE4MXllcjg2NjQ5V3lzZlZjTzV1MENySmRObUR4SG5jcW1rN3A2cktoV3psczhmOHJuVkNQUVNsemRja3ZWYTN6cnFQSmpQYnduS1Fvalpybit6STdPOVhpWjA1d2ZQYnQ3TjNoV1hiaXQyZkl2ckdtK1Q3UU5QWnhwcWw4OTEzS0NqN3pISTJqcDBqcXdVei8zN3ZiblEyMlB2bkdNRWx4NU9vTVIvaXpuOWdPOEwzYisyS3o5ZC9kaG1sZUtINnhUemZyMi9zWEcrVCt1OXVObjRISXRmUGJlL3J2ZDdldER4NmpjVUgwNGhjUlFtYWYvL2hFVWVIdDMrOXVvOWdPZkhnMTJ3THdKUVdSVzk3ZTMwb3ZTbHA4MmZpNW54UzNjTndneW9zTnZGTDk4OFA2Yy80aFN1RVFyVWhUenp5N2N5S2U1RGZ2STRBUmZlemFqc0IyNHpkekM1SjA0OSsrdTgzU1RYRjcvNW1pcUhlM0p4K2h2aC8rL2ZlNzI5d04vUmdCVFNRWXBMWExLS21sMDZHMFNnTXBoc3BvL0dsU2p2NkNqRE14bEpVdGFJVTVIKzdjMk4xWm9oeGF5YXlZUHJpNytybFN5bkhXSVNwTmkrQ0JWdUJMaXZZb0NtVUoydEVjeUprcm9tZ2p1Z2UxTXFyYnQ2SHlhR1NRUTBYbkNXQmw2bnZVbmtaNmJIdjlwVzAxSmdSZE5tNWpGem84V3lJQ1RGQWI1cWh1NXp6SDk3cWl2SE1GTkM1d1N5aGc4aW9Mcm1ycjBQcnQxYlhnNjlDZ1pwVFNObGhFOEdqdmdJYy85WWJXcGFadXJMVmJOZUZQK016dm9rbVRMZkkxYXlEek9ydm5qMDYyUU5MNi9BNFVncVcwZG1NdFJ2T0xwanRTQXA0Umo5Q3U5VG1oNktYOUhvNjBtTGhpREhSZlF1WGRlYUEya0pWeVJQT1VJclcwZEJQdHFWU09TT3RYUUx4Vm8rN25iSkpHRUZiS29wbWYzTjlxOG9xNTlyYWhMT1ZSZlNhWFdrVmVzNWNYV3NLMDVyM0MwU3dMbHh5VDgzdGpYODZlYVkxM0dqWCtmaHBlSXhCSFk2Tk5CdGpicUcwdG9XNGpTVDdWclIwaFhVOGlxWFh1eUt1WVZXMkJsNmM4SjJBSFdKditML01sdnQ0NEhkQzFDSDN1QlBJcUowY09NOHJSNXlXaS9VVit0QXhzbkpQTTlIYjdsOUxUaDhkSjFEcjdjM2tRb1RKMXVLK2N0Sm93dU56SHJqN2h5NUMyTG1lMDM1UlFYOG1EVmRud0dROTJXbmhjTjFaei8rbTh1bTFYcmxoZisvNnpmZG82ak5vR2JkZlFjdFdpdUVmV2pITExrR3RQOVJWam5iUTNQWnRmcXhYaU5XdHR0V1k4Tzg4M1c1TmVOOSszMnBPZXk5Q2ZLSXNJZmJWYldWOHhybFBkZXo3WDg3YlNWNHgzR3FGb3RUT3RRSHBMTnRlQmdoTzlKNlAyeVJpL1ZKL3o3c2lsdFdVb0t6Y0dlOUk2RThvUEhrV3l4Q2x1ZnhCcjZCTmhib25MZnlUUlM1R0RyOXNtcXlUdEZiWmRPY3F2TFFHZnM2a2ZabTQ4Mm1PWmpYbVd0SHBvejJkL2VvL2Z5U1NVRzZjZTJzUDIrdVFkcEh0VHY0c21sM0FWRXdLVVhWdTFHbWxISkVXWmRwTHA5bHcyRUZsMnRRNWQ5c21xV281ZHdRK3RqUFV6M3UyMEZicHVyT2IrMDNtMTIyVmNzNzdPL1dmN2RQWlppaXRrUzlWZTkyeWRKekxzaXJFRzNmYk41L05yeWJHcitLOXUxZHduazZ2Mnh3c1hsOEE5d0hkQ25ZQXlicTZjNzF1eTg0eU9Mc2l1YXpCa2Y2dTlzMzJIUEY1VkpueVgzaUt0ZlRzeTdJcnhjTHNXb2RGZFRRWno1VVNxei9XMUtyQWZZYk5BL1FKSXRrK0ZKYXUxb0VvVHAyUzNsdUVTWi8xUHRsOWliWXRhaHVvenZJK3ROWm54Q05KKzZFUlNma0dtRzdhZ2tlRFgyU2RpVVlZU25QL3BHVmJ5N0lwekk5aXdUMTVWc3V3YW5tamh3ejdzMkh5eThMcXg2dnZQNXRYK1RQbzE2K3ZjZjdwUHAyM3V2dzh2bk1peHErek1Ma1k4blY5YmxsM0RndzArN0pITGIyRzE2K2I3aHZ3OGwwdjk4dXNhT3JpQUZYdHhXdDN1L1h0MEY1U2hiRmVPWFlXenV4anhUSCtkZk5iaUcvRFBFbVVpanFxS1gyU240RFpyVGJBWHQzWjhiQUxzSEx0M0JINkxzM0o0cXRWU3F5U2Y4OGRsNGRIcnNyb1ZrUG9CdG5pNDg4cmV6M3V0VFAyUVg1SEE4ck54S203SGV2WjdkNzJvdFkzdVFYMlZuMVMydk9JWHhNRjkwZ0x2clhXMmcvUTdKK3JvS0xKMkd2SjY0ZWtVZk1kaCtpQlJQZmVFdmxEZmd6L3QwbkZZbjhtdzgrcmJNM29GVzAvUUVtaXpYS0xYdVRBYVNNSmhoMXJEOTdTRUo1bFpoR2I1TGZ5L2l6NXBpSG5BMGNIVzFtbmFnWExpNFRISG4zVUlNOGZRQ2ppSDZaRTk1ZDJ6cXVLemVTZFZoZmRydWhabDhPSUFkRElOUE9GellGYnQwcGtRMU8ycm13eTN0Y05vUnhMRUQ1MUVHUkFhUlhvZjd6dnJTR3VRT1BHb3RPYm8zUUpLL0FEMG1mK2hQN2gwdlV4cit5N09kQjNoMFcveWIvQXRIZG5ueDBSSkxZU1c0dTdjT3J4MGl1VWJIbXY3d1VoZ2E5YkJaYS94bFNWT0UwbG94djdaUGp5RUc1WVgxM0tkZkx4c3g4OUpTNS9RakVlMHgyRjVmNEpUdjFIK1hiVytCcmNaV3ViRzJsb1ZOZFFDY29uaUl5cU5NdVlwUXRQTnB6NTRIOUtJVVozUENRNytxbjM1Uml6KytoclA4SjRtYUtWVDJlTnRYRzdJcFdtc2tTeUN0b1J6bmMxKzRqK1VsNVloRjFKQ2ozb3FYMGRuWjRubkRLeFlLMy9tbnRkck8zOC84aFdqYXM5TE5IR1ZiK3FIbmVFVitycjdMby9STW9zSnFiZDAxcHY2WlRIZXYxeWNFN2I1TE4wQ0xyVHRyck96THRBRzFmOE9zZS8zbmdyNTAvczZmN085K1BhcmZNZ0Q1QU45eFkrTWZhU2VBTDUzM05kaVk4M254bitBemxoV24zNUdjbUVmbU1tNjNUYnBaK05MVktWNEJiMGNQQjN0YTU4dFYxYzJmdWM0d0JWQzRPaGFhZXI3QXJWeWphK01FdzFhbjk5KzYrek83YW52dENHNjl0YUVZeU4vem00c1k5MDl1OFl2TXlTdEFYdGl5MnpvaVNwd1kwd2JSaFE2NXB6K05PV29vVEVQblluK1dQaXJjZkdzVVgvcFRQM3Y3RXNadWdZM3ZQTGU5VitUY3YxUnB4NExQYTUvVC9XU1ppZGFGazZNZEQ5WmdKY0pvUCtZY250bWF0RE9iRTdiemRqcmozTGQ0YWE5dDIvVFp6LytsYy9qRUhHM3c5VVBPU2VBL1ZVbnNkN0svdW5ydHZXemVTKzNkUXVnQkxWNW4zN3J0eFd1c2U5TzdSMS96dVltcnRETW5JaE5KeHhib01JTGNZcXFEbjFkQzkySXpkeHlmS2NjemIxTlBvUGx6OW5ReFczMHQ1YmhBWXRqa2EzbzRlNGltWXU3SWNXU0FLaEpqKzNwQ2p6bFFVeURjYVQveElVT3BxRThOZmo5Vmo4aTJ0czhMVDZudG5nb1hzUnA5alJQc3ljK2h6VG9QWUg4QVA5TDd2dnJpVCs0RTBDdWxldVBMdy9qVFd1Y3YvVGpZL0dzMGVRZGFmWWtoSjhkNDNCOG1sLzEzclVVcEwyNnEwZU9yRzFvYncvT2ZhaHUxWjc4WXN3YzBTSHhjM3BIOUFrN1JrT1Z5Nll4RFZ3bURLZXJKZk84RG5tZHcvYm4yVDZLU21vdUpGcFpaV2hkNXB5T0RTTm5GQkh5OTZ5ZHYzRG1uL3pPbUo2QXU1WmhQVVVxNWxBQmlUUEFuLzZ5eUtjVzBCNElhdWd5SWJRVktucmFlUWhQZ25WVm5XVXlZZWdtczhURkNldFh5Y3d6T1FtS3R1enl1ckx0ODNhaVVYL0pYRWZmdklVRFcyZktPaWUyK3RiVDZRaGlOMk4rOFl6UjU4OVJBZEtjcmU3ZlNqejUxQ21wWXNVdFZZbTlGL1hKd1ZiTThFZllwcWZ0WGtudTFNKzJUMUhjY3FCa3FFUFcvRnIvL2Vob0crcnVoK2ROeFJXL1hlUEhxTzU5M1NmWm4vTjBXV2YxMkR6OTJMQWVxL21zQlk0UnVaM0VYdklKUE5vUjl0Vm5nSS8xcHdrN09neFFsazczNmFLM2JhaHZzZTE3WWxGVmdjR3Jjdk9jdjJ2ZWZ1THpvc0VpbWRQR0pWZy9YSGt2bFBjSi9lcTVrdGdLK2pUdFJkblpxNXQ3WlNmNnBBMHFhRUU2OHpIQTQrOXpTVlJva3dtUS9QY0VMWFRtcUdBUCtBSmZ1TUlCb0VydStZaXlkTDQ0NGRXOWFhaVVaY2hFN3R5bExhd0hNVjJ6RisxOVdYekdldkM2ZTdPbjZIUDJoZTdLV0xpM0hWeFlEajMvT002VkZUODZ3WlpJSjUzTHRuTWY0US9RVDJ6MStmWjIwY2xQOTc5MU8vRjlWN3liak1YN0l1clVjZXkxVTg3Mmh5L2RtQjllNjgrekRKNjJEUm1nejNXSU5RWXVQRU9wV25halR3cjBZYnEyLytuY3gzS3RMK2FyeitEcmZJVlY0ZGoxOFZQRTR4ZDhMSjBDczlmeFhzZkhqdjN1NitIT2U2eityZDNaK1BOZmVWK2htbUZRL1g2cjVsTnhwem1hb1p2SW9ZLzkrRzFmV2Z1ZUkvcmtXK3hHWjUwVVc5aTI5Ky9YTVhEZXB2ZnY1TnVLZDNKSmtJY1MraFJRTncraVBuY1I0RzVZZlRqakZDZnpQMFZ2N0o0V294T2JPSFFteXk3bU5JeDhQM2t3RHkvYWlkeGNmRzdaR2V3M1l0S3I3WXpxRTBrN0syTERTalkrUnl6dGNpemxsR05tV3JLNWhYWEljWUkrQitWbHBEMDV3ZTc3d0JKR0VJUGdUL21oSW5QNWFES2prdGpJdlg2TDc5Z2ZiTU9jMHh2MldkYWY5TVp0MDEvQnhqVnZ0R2p2a2ovNUxVejlqVExyQ244eCtqVGo5VEUxOUxuNjVFeE8vTnRrRkxSSFZmTGZoZGdyczVyUEg1NzV2V3M5MWNXaUYveENYeUdMK3YzWlA4SS9lMHB2d29oMFlScXRtMXdHbW5ZSDZMT0NPZTY0TlB2eHZxTlNKcCtBMHU1Y1VRYWtFUE82bkdJVVo2cmpaNmhiTXNvM2FmQ0dnRDZGS1g1RlhPbDBYMm9zM2M0blB2R3IvNGp6d04xd0FsT1hjV2VZcGpuQXo4K2Qrd0V4eUI4UTErdkdUVFFvZHltbzI4OXNMeFFUU21SZ1BhbzA0aWthMVpxdFBWVEU2TWtXTTl5MTE2SWFJVEFIV3ExRFhvc2hYNHpiWGJReHI1V3ozeG1uZStzTTYvczhZT3RlNnAzWHZXUk9vZ0tMMFVvc3A3cDVMWVJuN2xyeHV2MVV2SVRidXZTUDRydmZFSS9DejhsZkhXOTd6YmJGZWJWVlBoLzRZZkp5UnBvck9JeFpONTlBZmk0UjErN2hqdkFvMS84b0NVTmdrdG9oNTJmWDdWMndONzhoMytRMFg3MHArUDYyM00xV2JvMzhXZzdPOSt2VHkvbm50WS9qcXYxNGhKamxQQTdZL2tRaHhDay93RjQ1MldzNmN4bmNlR05SMjIzZ0IrS012cHFZVjJxRStubWxudjkxUGxua0QwUDhZczdaMldsKzZ2K012NmNWNDJ2TERGSExIWjdkT1FKWVZaaTFkOTJ2MU0xVWZreDdvTUh6QXg3SG9yclVLdGVTNUlyMzVLeFZYVE1SN2NnV3hLdzg4cEdneGlZSWo4WWFnL3p5Um12T1ZYeGR2T3pEMDh2dTNKMUVLOHhZS3lWQXZlMXZFcHZZODRSamo1NnVwRWkyUWIwZ1VDZ0dNT1h1YU9UemUxUm0yaHczNDVtdWxzeENYK04vTDcwTSt3UnA0T2lqOHN6MlBiTnJxeGdZanZ0VzhhNHZnMFByN3p4NzRvdkpZdWt0bDQrYVp4c0h4OUVMUmFYVm1hclJuM1ZHNHcwdEw1NW82bU1ySHJidTR0YU83dHVmODhaSkxmUjM4c05zemhhMklaZHdUMno5TG5DaHZjcGczbWpWVWRmTkZ6cjdMZENabThnN054cWUrazAzejlDZVJmN3dFR0ZHVzFRcFY1eCttcFNmcXhnTmlvOUtJdUs1OUMyZWUrSmZpVGZOaHk4VGpmcnJoVCs0T28zT2laMHNyWENpbTUrTWVlRWFQSlU5UFdUMUdYMHBnMTNEbDNUdGE1aUF6d1dLWVVhZlA3WjlCcDNhNUpPYWlNc1k1bUx1YzJIcXd5SEpXVVQxR3hOYysxRkFQVlhuSDZFNFZ5ZDM5ekI5Nk5KQk8xN3p3M3psV0JZa2JzbkdIckt0a0t6c25LV0pQdFh1Ym5GMzNSRmpHWEpwNnlxbzVFbWJiazVpaXljK2l5RHQrcTI3ZVEvNFBMTFBCbjl3RUw4c0h3czFmaXlzVmVZOTBRZlhtSy9UcnpyWGN2M0t1WFpyODc3VHQ3WWtOWXIxVjFEa3dUUm9kUzBuY1VqeXFienlMcGpOVzAyczZ2ck1XV0F4QURYSGczSVl4Wnp3cC9jSEpEKzhzSTJmWXZlV2xzSFRGdlpKWEZQL1VKQXZZa1F2aUc2cmRYM2xzMFpQN1VFVmQvd2hlaC9IWHVGWndIRW5FWXZPcWZWcGR2SkpUTy9ZODJVMXBtcVE4eVkrNk5EMHFDYzJqdko4RHRPVk43cEFqMzAxbE44VjE4UjUwaXFwMFNFK0ZMeEdVaHRjMXk2ZHhxWi9aZi9kMDJ0NXJpMGZYSi9OZWk2TGZzazRYamYzcTdkbTQxdDlrVmp2OEw0QTBKY1VrSi9SZ05ocVgvc2FLOS9qWlovakszSGxIcCtwcFZzeHloMTd2VFlEUUR5SWNhSkVjT1pvWVRJaHNFUXRKelVVTTJqbldZYjg3RFErRmxENVZpdS9paldYdmZNWVU1ZS82aThQdmFiVGsrdnQvQ3Ryakw4dlR3SFZwZk9yNWd1VmRhUEhISFcxSjNua2xqNWNXWE0yaHBqTEVrQk1mcU1rQWRWOEh5Y1IrOFdKbDdqUm1ZQnFEZXFZUmN0dXJ6K1BUeHFHSGl1NThldkxDanIwZVdWakdlNFpuYlpydU03d1Z4KzkvMURiSGZuRFVrc2ZhazZDUG8xN3RHS0FHd0JmelJ2eW8wTkJtK3lFL2tIejkwd2ZEaEYyT0tzMStvbitHWkpmcndxand0VEI5bTJzM1BYMzlmQXI4biszZkdmZEhreFh4VjNDbllPNmdFUDVVTlZpOWNvRzlDNU53RFd4VjlhU3RjOUVjcGpoanRBVThmY3VlK1ZuSjRjQjBzalgxS0gweXR0dVU4TStId3Y4Nzhzc3c1M08zOTIrUk1EUGIrK1RMUUIvdjd0MTArUWxDbTd2Ly91MDBWdVdldU1rU1F1N2lOSUVkWmdyMHJXZjNON2Y1Z04zTXlodS8rNDJjanZ0MGZZSHZCN2JTZlRpNThYdC9lMzc5Ky8vVE93czB2eE5IcVhKL2MyTy9qTlpSNGwzZnpQM043dkk5Y2V1bTI2VDRzOGs5Z3Zic3d2Ny9zL2s1c1p1Sm9IK3ZybUJseitFUG9nLzVPSEhqUTk4Ty9mZkozYnMzOS9ZbnBjbWJnSGU3ekw3alp2enpIYjkrNXYxMXZIZjUyVmUrREY4QU5pT0Q2b1hWYU45OFB6ZFIvVEgvVTA5c0oxbEgrRERtOFF2L1B4RGxINTAwemhMRXo4cDREek92Mk44NmJFb3lRczdjWHRuZjM1M2JDZDI0SHZ2bmZMK1J2UkJmT2srdkI5a29QcVA5NWNtZG1sSC9sR24xdUtBWCtLd1R1YnorNHlLK3h2U1l2S1hPSi9XWEs0K200MWp1eC9zYlJHbW0raUlOcC8wMnZ6WW5Cb0h0bm5oYjlRVStMK0Y0VTg2di9id0Y2VGlaZ3Q4dVByM04zWVdDWnQwbStHOWVIOWpiNHMwZDIwUUpRRTVQZmo3eHMvVDdjYjFxN3QyL3FhSVhCdGtxVmM5NEc5eWVHM25iNXpxcnNBdjhEOUFsSk4vN2UzQ0RmdmUrK2Z0bjdkOWI4cFNMNjhHaWFOaVl5ZUJUMzRnalZjaHlUUnIrNjVKMkZtVzkwM0NzLzA0VFhLL0lHLzIvQXlrWmV3blJYY3F6UjE1WVJmK3l4WlV2M3pyakJ4ODRYeEs3aVpOVnFsRFhsZjk2MXRmODEvLzU3LzZYdkpmLytjak90ci82aDM3dHdENGRXUjJoK2Y5WGVTaWZYeU4wVjlqdUkvVkNLZm43bTU4dS9DL2pYL1J3QnMvajQ3KzZiQVpvY3ZmQlBWTEFiVU9VWFVtOWx0Ly9OWWYzNjgvem9hSi9XSVR1ZmtyaEZNZDV5c1R2WjQyL0YxMUFqK2E2bW94Y1RiNnBUbCtEOTk4aE5TeXpTOUoxUi81TGpmMDNYV1dSbCsxYjIzTjBab1k1Z1RnSTRYeVcvVC9tbGlpbnRSdmtmOWI1UDhFa2Y5MXNybEhpbnl2NUdDanhJdVM0TGMzNG4vUUc1RUNYL1ZmOE1ZVCtuamxIT0Z0UFFyZ0sxNlliNTJWN3haWW5QVzdFMytvWi9tZlM1TC9JZWJNenlQQXpudStrdTYrMVVuK3p5VzNYeHhDL1R3eXE5L3hsU1Qycy96OHZ4MzgvN01xOWZKeFhzYnhicHB1dkNnNUpjRlRaSVoyUHIvZU0vakdzQXFjWjJVanZMS2U2NlpSSTFoTTJQOXc2djNQMEw3L3ViVGFXc1o3OUtyZmhQcS9VVy8vNXhKb2F3bmZTcGEvZ0R6L1p0YjRiZHYveWtEa1c5SHcvd3B6LzdlZC8yc2hqWjlBakwrcTZmL2I1djgxc01OUElMbC9weHZnTEJYenQ1cjlpUW1aSkIzOXRSUEtNOTlGRzVDbG02SWRpYjYvQ1lzQ2g2bnd4ZnVidTdzQitYT1RGcW1iZ3Z1YkJmY0YvMVRZbThBdnZxRDc2Z2R6SC9odWtXN3U2M20vcGl6UGlNWE9zcndsZ2g3cWFOaHZvdm1GVXVKckNxcUNrL2MzTlA1ekY4Rmh4Q2d2MGswNWllS291TDloZXVnaXRnczNuTFMzOVUxYXVibkppNDFkK0VGSm5vQVhvaVJZSXBsVWp4TGJoL2wyRS9oa1N1U25aV0x2N0FqWUR2RHZieWhDdjJYbUl5blpqQUl2Rkg2Y2dXYkVEdG1oYVo2UjNobFZ1UDZtaUY0aUY0NXlRL3N1UlgreWg2NTNaNDllL2hoVno0RHU2dDhncktzMnFMN3RXMmp3Nitud0NocTd1YWxwQmY0UHZ0T09Fbi9UclB2OWpiMEoydHZ3L3ViOWV5aDgvdldab3FqdXp4cy9pUExDMzFSUzdsOHZOc0RPbFBZOUlMVzk5L0FJL2xWc3RpZFhDNUNqUys5Zkl1RC82Nk5mdUIrcm4zTDRydy91cGpoL0l0dEVPN3Z3MzYvOXN1K1p0Vjgyei9qSnJyTVl2QjNLZVBvNC96TG1IcHRMTnpjN0cyeDlmcFBHOSsxZmIyNWVJaDk0bGNwdi8rOVVyWGF2b3NlKzJFVjRYeFB0aDVxRG01dWoySWJjZ2ZkeVUxYTRyNVdkOGZFU2pkM1RIejU5b0U2RytySUY0RXNLSXJlOHY1RmVsTFQ0c3ZGelAybHRJNGhlZkxkMGdkOVpVTGJ4NTBXYW5Td3lCNzZmblMwOHh5VlY5emZEOXFnN1AvSHovTXNtZGJvanY5Z1IyRzc4UmJqeDh6QUYzdjNOcC9abHFLc0V2emg1U1lZMjdtUG8yNkFJMzZQOHBaTWJrS0lqcVdmdFM5MnlyODRjSy8zekdzODFXcmdpbVpwTHNHN3Q4c0hOdWFxdTl2Tk1RL2NQTjdxN094K3VaMTBYQnR6NHRoZjFiM3poWnZQVVhaL3ZiUmNqWExGeFhhOVA4K3RmV3o4djhwUGgzV3g3ZnpPazR1NnZzUitubS9MK2hxYW9hZFJjeW4xM3U0bUtra3VUd2o5MFoyb0RrTzYvYktKZEJQekFmNFRzZ0FUOS9jMkpvTG01Y2UzTWRpSVFGWkYvT2gxdmMwYlY3Mi9HazBsM0piYjNuSUJTVGRPQ2o0Q1BOZXY5VFZkaTVZVzlLYmJaVlJUZXBaSE0zMFNwVis4cy9jMm5WUGlibURqeHBuNmVRMzRudk03YkFEaTJ1MTZra3pUSW41UEh6U1p0a2ZVdUJkdlluMElib2t2ZE1md0ppNm11TEQwbnlnTGtmWnZXM2FZazlmeDVGMTNBLzNXVlVwcmYzNEFvMlI2cUd5NlR3V2FiakhOaVpYMGFEZ2QzSjVlVU5JR25kbnBXNk5veTl6ZG5UK1crQ3hYd2wwMEtsVTZYWVRBRTJTYVFGUjc4RjNzTGltYUdiVHRNZVJPc29mSFNMQVZwVU00enVGZGNta0RJRkxWUDREM0dIVDBiMWcvS3ZncDVRT3kxOXZjZGVxdW05T1NYOXllSEVxWjVBUSs2dVhrZitza3l5ZTBpeWw4aUROYm1idWg3VytDUGszSnYxM29XVTFkN1dUMFVrL3Z1NW9US284S1B1NHQ3ZjdPR016dlQvWTFPNkxuVWVxaWovTHNQblZ6QzAya09za1g0L3l3NzZEKzB5UFFuV3owbnMvaVZqUjFVQm45L2c2dmdmNEE5YzBZUVgwOUN2NUwxQW56Yjh6ZnYwZG4zbVNqdDYrOHJwSVBZN2w4WG84WFhQSTJJOWw4blBQdS95eXBwN2MwM0d5UC9LV1pETDQyL2JTMk03cGlmQk8vL2pUdndBL0UvODAvRS96LzZxQzdiRTk5b0lQelRVSHNQTS85MHNONHJRUDRkR1AyZkJXZi93L3B4L0dRWTI1ckJDWVFsYk9NM3hUbHZvYy92Z0pTZFEvbTZJL3hmQkNYUDF2V1BCNUJrUi83WGc4ZXprNzhHT0E1K0E4ZC91dVA0TjNEOHhZRGpDU1AvZE5CNEpqaitad0JqNVdjbTh2eENpdHAwQzlGaUV1ZzRIc3loVG81YmZQZnZqSkYvUjVvUitRZEpicSttcS9xN3lOK1QwNnl6dkJFQnVTRHlrd0tmRk5rZjEyYTNpUWZwWWpLbmlzbWM1dFNsSnk4aTlrSFY1T1Y4YWNremlsK3E2QnBWY0d0YW5pL2wxRjRyRHpOTm9TMktIOHlYTW10UlFOT01NYVdMbHIzZ3pidkZZNWFvNjB6eGw5UGo0cEU2THBiV25UV1k3VDFLU2ZRbG1EaDBKdnR4dWxlWC9HQnV1RTl6TWVPdFI1cHpLWStkYWhvL00wSkYwNEN4akl0b3V0TCtzaDY5Z1VVLzdsWGRXenE4YkdocjlVbWo1ZVhDOENSYlVKNFhlbWI1ai9SZjg0V21hSTlnc0VneWRocGtCcnBtVk5ka2VPME9YUVBlWHpQZFVwWXJkcUFPUEV2bExYVzVWSG1mbDFOOTdjMjlXQzRXS3phYVVmTGpVbE80QlcwSk90QVVoODhFYmsxL21vRk1tYTFwY1phQWcwb3JpdklBV0l2U3hCbWwxSDk3bENiTkZxdzhXOG9QOWxMTGxrZjJvRDN3QjEyMHBrdGErY3RlZTRvQ3JLVzVrSFZ2T1h1YTBNcVQ5d2lFK2NvVFZWRWRtZ0NrYytaeG9EOE9OZFZnczRXaGJqMDZmUFNZVEhRZmVIR1pLTEZyOExwSEs3dXBwaVh1SU9SVU1WUmQzYUpuYStXdkpWQTVkWndwczRVcXpoYThaajJxQTNVcDdUeWE1MmVHSjhPMXpUU0ZzNmloUHVkbFpiYm00K2RIN1VGOTVNV1p4a3NUaWsvVUphL01WbXoxZkxMVVBHNEdsSmhiZVJNTnNObnpJMFZac2NhYXlmSk8wOEluV3ovSU15TTRhakc5bkMwTHptSzhneTBVZnkxb0Z1NHZhMUhEcDlsUzVWU0t6OVFsZjF5Q1diazRlb0tlc05sQ3Yzc3lqMkM2Rk1EYVdXdXBibGppZEIwY2w0SkZlZnBJOGtTZ1dBdldYUExCenFJVWVibFUxd3ZlK21Ldnc1MGxxbE5MWXpmejlYNHpZYlNIdVpaSkMrWXpZK3A4WVFiWndscXhqemF3SHN5QlBIZlhvUFNPMUlpTE1FMnJ5K0dqOUtqd1M2REs2aG84ekRTVng3eEFQUkhyQWF1SFdtcjNadnhWRi9wbDBsbFdId0VETmVRTmtuVGpkL2k4bFZPYW9rVFJlWThsK0hqSU5uNmV0eVFyQ1krZHk3MXFHbW5tYjJ3NHpNMUQ2dWRLV2p3ZVNDZUpxbElHOTh4b1Y1UzB1MEMwYllibWFtVTc0TkU3bHpqMWNid2dWc29wUkd3NmdkemM1RzRLVlRScFd0RTNoZjR1SnYwVElzTzhPYVAzTjhzdkQ2L003M0pQbE5NWjU1SG5QNzY4b0pUZUd5Vk5zSmw5QXBmLytETzVmWGU3dzdPOXZXZmUzZFpFYzN0LzI2S2EyNy8vL3dBQUFQLy8rdzc5M3FraEFRQT0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-29T12:17:29Z"
    labels:
      addonctl.dev/addon: vpa
      addonctl.dev/stamp: 4da476cc5140def9-2
      modifiedAt: "1798546631"
      name: addonctl-vpa
      owner: helm
      status: deployed
      version: "2"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:addonctl.dev/addon: {}
            f:addonctl.dev/stamp: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:version: {}
        f:type: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:29Z"
    name: sh.helm.release.v1.addonctl-vpa.v2
    namespace: kube-system
    resourceVersion: "393"
    uid: c7f06843-3117-4ffa-92a8-d052525dae55
  type: helm.sh/release.v1
kind: List
metadata:
  resourceVersion: ""
---
apiVersion: v1
items:
- apiVersion: v1
  data:
    part: H4sIAAAAAAAA/8xSTWsbMRC991eYOQbZtRtjwt5KakqhDSHpx6H4MJbG66m1mq0+1gSz/71od+2atIFSSslNehrNe/PmHYANFNDUOL4ierVYLBbzKShAY8T1D6BAWwwBCvCSIjsCBZ4wdAX7LcYRhxEaqSMZNdJbdCWZkfiRIUuRDCiQ9TfSMUDx9QBY82fygbvvaCoO+eyp5BA9RhY32V2FCcvLZgYKduyywg8pYmRXfqH1VmR3LW7DZerrQUFFEQ1GhOIADisaZtr31dAqGI6DhiPtHTVM+0FPfoNmBqs8MZOLPUvuGcg3rOmJ9qoDQ425AnZpTePwECJVoKAWH6GYzy/bVsEG2SZPt2JZP0AB70onPvtZYdTbE7z8nrhBSy4OrXu+wZdzunuypKN4KA7t0eYzrO/7HtdkQ75aKrFjiD4RZEWe2DWiOx9P/DfUkM9bTpZOS3vrJdWdRdmgn1s8c01q6jfSYdd3y9cflxn3FCR53fWCWkzIYNBS58EuoFWPCDBFCRotu/I486+UF08yKvh0++Z31A35yBptLeZIQf6xmHxjQ8vNpo8s3EgX+cgVSYr3pMWZAMXltNP9T5M0Fmv+S5rEmslfJeq5ROZPtzSbtqt21b74EQAA//+/wuCX6QQAAA==
  kind: Secret
  metadata:
    annotations:
      addonctl.dev/format: "1"
      addonctl.dev/parts: "1"
      addonctl.dev/time: "2026-12-29T12:17:07.20525834Z"
    creationTimestamp: "2026-12-29T12:17:07Z"
    labels:
      addonctl.dev/backup: vpa-8ee2666640
      addonctl.dev/backup-class: routine
      addonctl.dev/backup-of: vpa
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:part: {}
        f:metadata:
          f:annotations:
            .: {}
            f:addonctl.dev/format: {}
            f:addonctl.dev/parts: {}
            f:addonctl.dev/time: {}
          f:labels:
            .: {}
            f:addonctl.dev/backup: {}
            f:addonctl.dev/backup-class: {}
            f:addonctl.dev/backup-of: {}
        f:type: {}
      manager: addonctl
      operation: Update
      time: "2026-12-29T12:17:07Z"
    name: addonctl-backup-vpa-8ee2666640-0
    namespace: kube-system
    resourceVersion: "236"
    uid: fabf2bd6-6461-402a-9b8b-8a35c512d82d
  type: addonctl.dev/backup
kind: List
metadata:
  resourceVersion: ""
