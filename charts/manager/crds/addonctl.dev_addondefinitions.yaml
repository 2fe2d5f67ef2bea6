---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: addondefinitions.addonctl.dev
spec:
  group: addonctl.dev
  names:
    kind: AddonDefinition
    listKind: AddonDefinitionList
    plural: addondefinitions
    singular: addondefinition
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.namespace
      name: Namespace
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: AddonDefinition makes a Helm chart an add-on. It is named after
          the add-on. Deleting it removes nothing.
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
            description: AddonDefinitionSpec says where the charts of an add-on are,
              and how to tell that it works.
            properties:
              namespace:
                description: Namespace is the default of the Addon's namespace. Without
                  it that is kube-system.
                type: string
              needs:
                description: Needs must be met before the add-on is installed or changed.
                items:
                  description: Need is another add-on, or an API.
                  properties:
                    addon:
                      description: Addon names an add-on.
                      type: string
                    api:
                      description: API is a group and version, such as monitoring.coreos.com/v1.
                      type: string
                    version:
                      description: Version is a semver constraint on that add-on.
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - message: name either an addon or an api
                    rule: has(self.addon) != has(self.api)
                type: array
                x-kubernetes-list-type: atomic
              proofs:
                description: Proofs must pass before the add-on is Ready. None stores
                  anything.
                items:
                  description: Proof is one functional test. It has exactly one of
                    denied, admitted and get.
                  properties:
                    admitted:
                      description: AdmittedProof passes when the dry run of a create
                        is admitted, and its answer is as expected.
                      properties:
                        expect:
                          description: Expect is CEL over the answer, which is named
                            self.
                          type: string
                        object:
                          description: Object gets the add-on's namespace if it names
                            none.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - object
                      type: object
                    denied:
                      description: DeniedProof passes when a webhook or a policy denies
                        the dry run of a create.
                      properties:
                        by:
                          description: By names the webhook or the policy.
                          type: string
                        object:
                          description: Object gets the add-on's namespace if it names
                            none.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - by
                      - object
                      type: object
                    get:
                      description: GetProof passes when the API server answers a read
                        as expected.
                      properties:
                        expect:
                          description: Expect is CEL over the answer, which is named
                            self.
                          type: string
                        path:
                          description: Path is a path of the API server, such as /apis/cert-manager.io/v1/clusterissuers.
                          type: string
                      required:
                      - path
                      type: object
                    name:
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              pullSecret:
                description: PullSecret holds the login for the charts' registry or
                  repository.
                properties:
                  name:
                    type: string
                  namespace:
                    type: string
                required:
                - name
                - namespace
                type: object
              releaseName:
                description: ReleaseName is the name of the Helm release. The default
                  is the add-on's name.
                maxLength: 53
                type: string
              values:
                description: Values are defaults, under the Addon's values.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              versions:
                description: Versions are the charts. "auto" takes the newest whose
                  range holds the cluster.
                items:
                  description: ChartVersion is one row of the version table.
                  properties:
                    chart:
                      description: Chart is an oci:// reference, the URL of an archive,
                        a chart's name in Repo, or for the CLI a path.
                      type: string
                    digest:
                      description: Digest is the sha256 of the chart's archive, or
                        of its OCI manifest.
                      pattern: ^sha256:[0-9a-f]{64}$
                      type: string
                    kubernetes:
                      description: Kubernetes is a semver range, such as ">=1.29 <1.34".
                        Without it every cluster fits.
                      type: string
                    repo:
                      description: Repo is the URL of an HTTP repository.
                      type: string
                    version:
                      description: Version is the chart's version.
                      type: string
                  required:
                  - chart
                  - version
                  type: object
                maxItems: 100
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
            required:
            - versions
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
