apiVersion: v2
name: vpa
description: The Vertical Pod Autoscaler. addonctl supplies its CRDs and its certificate.
version: 1.0.0
# addonctl replaces this with the version that fits the cluster.
appVersion: "1.8.1"
kubeVersion: ">=1.29.0-0"
