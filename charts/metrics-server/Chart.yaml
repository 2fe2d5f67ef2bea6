apiVersion: v2
name: metrics-server
description: The provider of metrics.k8s.io. addonctl supplies its certificate.
version: 1.0.0
# addonctl replaces this with the version that fits the cluster.
appVersion: "0.8.1"
kubeVersion: ">=1.29.0-0"
