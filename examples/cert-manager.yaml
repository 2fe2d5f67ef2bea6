# cert-manager as an add-on whose version follows the cluster. Point the charts at your own mirror, then:
#   addonctl apply -f cert-manager.yaml
apiVersion: addonctl.dev/v1alpha1
kind: AddonDefinition
metadata: {name: cert-manager}
spec:
  namespace: cert-manager
  versions:
    - {version: v1.18.2, kubernetes: ">=1.29 <1.34", chart: "oci://mirror.example.com/charts/cert-manager"}
    - {version: v1.19.1, kubernetes: ">=1.31", chart: "oci://mirror.example.com/charts/cert-manager"}
  values:
    crds: {enabled: true}
  proofs:
    # Only a webhook that works refuses a Certificate without any name in it.
    - name: webhook
      denied:
        by: webhook.cert-manager.io
        object:
          apiVersion: cert-manager.io/v1
          kind: Certificate
          spec: {secretName: addonctl-proof, issuerRef: {name: addonctl-proof}}
    - name: api
      get: {path: /apis/cert-manager.io/v1/clusterissuers, expect: "has(self.items)"}
---
apiVersion: addonctl.dev/v1alpha1
kind: Addon
metadata: {name: cert-manager}
spec:
  enabled: true
  timeout: 10m
  values:
    replicaCount: 2
  patches:
    - target: {kind: Deployment}
      patch: '[{"op": "add", "path": "/spec/revisionHistoryLimit", "value": 3}]'
