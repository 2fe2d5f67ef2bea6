# One configuration holds a dead VPA entry under an odd name, and another product's.
# expect: ready. Only the VPA entry goes.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration # survives
metadata: {name: platform}
webhooks:
  - name: rightsizer.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig: {url: "https://rightsizer.platform.svc/"}
    rules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
      - {apiGroups: [autoscaling.k8s.io], apiVersions: ["*"], operations: [CREATE], resources: [verticalpodautoscalers]}
  - name: ingress.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: platform, name: gateway}}
    rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [ingresses]}]
