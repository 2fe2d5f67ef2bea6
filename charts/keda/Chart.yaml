apiVersion: v2
name: keda
description: KEDA, which scales workloads on events, and to zero. addonctl supplies its CRDs and its certificate.
version: 1.0.0
# addonctl replaces this with the version that fits the cluster.
appVersion: "2.20.2"
kubeVersion: ">=1.29.0-0"
